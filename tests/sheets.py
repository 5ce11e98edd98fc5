"""Reads a file for any kind, and makes workbooks."""

import io

import openpyxl

from annotate.formats.reading import Reading
from annotate.formats.records import Fault, Record
from annotate.formats.source import Options
from annotate.kinds import get_kind
from tests.files import saved


def reading(folder, content, kind="mentions", **options):
    """The posts of a file with the kind's default labels, its faults as {line: cause}, and the finished reading."""
    labels = next(iter(get_kind(kind).presets.values())).labels
    whole = Reading(saved(folder, content), kind, labels, Options(**options))
    rows = list(whole)
    faults = {row.line: row.cause for row in rows if isinstance(row, Fault)}
    return [row for row in rows if isinstance(row, Record)], faults, whole


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()
