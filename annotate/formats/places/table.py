"""Reads a team's own places from CSV or TSV."""

import re

from annotate.errors import Refused
from annotate.formats.places.entries import Entries, Entry
from annotate.formats.places.rows import columns_of, each_row, own_entry, read_point
from annotate.formats.source import Source
from annotate.formats.table import find_header, named_rows
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.wording import gettext_noop

TITLE = gettext_noop("CSV or TSV")
_TOTALS = {"total", "totals", "grand total", "sum", "المجموع", "合计", "总计"}
_ADVICE = gettext_lazy("Name the columns “name”, “lat” and “lon”.")


def recognises(source: Source) -> bool:
    """Any text may be a table, so this reader is asked last."""
    return True


def read(source: Source) -> Entries:
    header = find_header(source, columns_of, "name", _ADVICE)
    columns = columns_of(tuple(header.names))
    if "point" not in columns and not {"lat", "lon"} <= set(columns):
        raise Refused(_("Its header has no columns of coordinates. {advice}").format(advice=_ADVICE))
    return each_row(named_rows(source, header), _entry)


def _entry(row: dict[str, str]) -> Entry:
    columns = columns_of(tuple(row))
    if row[columns["name"]].strip(" :").casefold() in _TOTALS and not row.get(columns.get("type", "")):
        raise Refused(_("It looks like a spreadsheet's total. If it is a place, give it a type or a fuller name."))
    if "lat" in columns and "lon" in columns:
        lat, lon = row[columns["lat"]], row[columns["lon"]]
    else:
        lat, lon, *__ = *re.split(r"\s*[,;]\s*|\s+", row[columns["point"]].strip("()[] "), maxsplit=1), ""
    if not lat.strip() or not lon.strip():
        raise Refused(_("It has no coordinates."))
    return own_entry(row, "HPOI", **read_point(lat, lon))
