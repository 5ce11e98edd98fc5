"""Reads a GeoNames dump, such as LB.txt or LB.zip."""

import re
from collections.abc import Sequence

from annotate.errors import Refused
from annotate.formats.fields import check_storable
from annotate.formats.places.entries import Entries, Entry, prominence
from annotate.formats.places.rows import each_row, read_point
from annotate.formats.source import Source
from annotate.wording import gettext as _
from learning.links.place import make_place
from learning.wording import gettext_noop

TITLE = gettext_noop("GeoNames dump")
_COLUMNS = 19
_ROW = re.compile(r"^\ufeff?\d+\t(?:[^\t\n]*\t){5}[A-Z]?\t(?:[^\t\n]*\t){11}", re.MULTILINE)
_BY_CLASS = {"P": "CITY", "A": "DIST", "R": "ST", "S": "HPOI", "H": "NPOI", "T": "NPOI", "U": "NPOI", "V": "NPOI"}
_BY_CODE = {"CONT": "CONT", "ADM1": "PROV", "PPLX": "NBHD", "PRK": "HPOI", "PRT": "HPOI", "RES": "NPOI"}
_BY_CODE |= dict.fromkeys(["PCL", "PCLI", "PCLD", "PCLF", "PCLS", "PCLIX"], "CTRY")
_BY_CODE |= dict.fromkeys(["ISL", "ISLS", "ISLET", "ATOL"], "ISL")


def recognises(source: Source) -> bool:
    return _ROW.search(source.head) is not None


def read(source: Source) -> Entries:
    return each_row(((number, line) for number, line in source.lines() if line.strip()), _entry)


def split_names(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """GeoNames' other names, as names and codes. Its lower-case ones are machine romanisations that nobody writes."""
    kept = [name for name in names if name and not (name.isascii() and name.islower())]
    codes = [name for name in kept if len(name) <= 4 and name.isascii() and name.isupper()]
    return [name for name in kept if name not in codes], codes


def _entry(line: str) -> Entry:
    check_storable([line])
    cells = line.lstrip("\ufeff").rstrip("\r\n").split("\t")
    if len(cells) != _COLUMNS:
        raise Refused(
            _("A GeoNames row has {columns} columns, and this one has {count}.").format(
                columns=_COLUMNS, count=len(cells)
            )
        )
    number, name, plain, others, lat, lon, feature_class, code, country, __, first, second, __, __, people = cells[:15]
    if not re.fullmatch(r"[0-9]{1,15}", number):
        raise Refused(_("“{number}” is not a GeoNames id.").format(number=number))
    kind = _BY_CODE.get(code) or _BY_CLASS.get(feature_class, "OTHR")
    if name.endswith(" County") and kind == "DIST":
        kind = "CNTY"
    population = float(people) if people.isdecimal() else 0
    place = make_place(
        id=f"geonames:{number}",
        name=name,
        type=kind,
        country_code=country.lower(),
        # A code that ends in H is historical.
        prominence=0.1 if feature_class in "AP" and code.endswith("H") else prominence(kind, population),
        geonames_id=int(number),
        source="geonames",
        **read_point(lat, lon),
    )
    names, codes = split_names([plain, *others.split(",")])
    return Entry(place, names, codes, within=(f"{country}.{first}.{second}", f"{country}.{first}", country))
