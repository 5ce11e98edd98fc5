"""Makes places of a file's rows, so that a bad one costs only itself."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from annotate.errors import Refused
from annotate.formats.columns import plain_name
from annotate.formats.fields import check_storable
from annotate.formats.places.entries import MAX_NAME, Entries, Entry, one_line, prominence
from annotate.formats.positions import read_degrees
from annotate.formats.records import Fault, printable
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.wording import gettext as _
from learning.links.place import make_place

# What each part of a place may be called, best first, without letter case, spaces or punctuation.
_NAMES = {
    "name": "name placename place title label sitename facilityname locationname nameen location الاسم اسم 名称 地名",
    "lat": "lat latitude y خطالعرض 纬度",
    "lon": "lon lng long longitude x خطالطول 经度",
    "point": "coordinates coords latlon latlng latlong gps",
    "type": "type placetype kind category",
    "address": "address fulladdress displayname العنوان 地址",
    "country": "countrycode iso2 country",
    "population": "population pop",
}
_OTHER_NAMES = re.compile(r"(alt|alternate|alternative|other|local|short|old|arabic|chinese)names?|alias(es)?|name\w+")
_TYPES = {word.lower(): label["code"] for label in IDRISI_TYPES for word in (label["code"], *label["name"].split("/"))}
_TYPES |= {label["name"].lower(): label["code"] for label in IDRISI_TYPES}
_TYPES |= {"village": "CITY", "hamlet": "CITY", "neighbourhood": "NBHD", "suburb": "NBHD", "governorate": "PROV"}
_TYPES |= dict.fromkeys(["river", "lake", "mountain", "beach", "forest"], "NPOI")
_GROUPING = re.compile(r"[,.'\s](?=\d{3}(?!\d))|[,.]00?$")  # People are whole, so a point before three digits groups.
_LISTED = 0.3  # A team's own places are the ones that it expects to meet.


def each_row(rows: Iterable[tuple[int, Any]], make: Callable[[Any], Entry]) -> Entries:
    for number, row in rows:
        try:
            if isinstance(row, Refused):
                raise row
            entry = make(row)
            check_name(entry.place["name"])
        except Refused as refusal:
            yield Fault(number, printable(str(refusal)))
        else:
            yield entry


def check_name(name: str) -> None:
    if not any(letter.isalnum() for letter in name):
        raise Refused(_("It has no name."))
    if len(name) > MAX_NAME:
        raise Refused(_("Its name is longer than {most} characters.").format(most=MAX_NAME))


def read_point(lat: object, lon: object) -> dict[str, Any]:
    point = {"lat": read_degrees(lat, 90, "NS"), "lon": read_degrees(lon, 180, "EW")}
    if point["lat"] is None:
        raise Refused(_("“{lat}” is not a latitude. Give decimal degrees, from -90 to 90.").format(lat=lat))
    if point["lon"] is None:
        raise Refused(_("“{lon}” is not a longitude. Give decimal degrees, from -180 to 180.").format(lon=lon))
    return point


@lru_cache(maxsize=64)
def columns_of(names: tuple[str, ...]) -> dict[str, str]:
    """Which of these names holds each part of a place."""
    plain = {plain_name(name): name for name in reversed(names)}
    found = {part: [plain[name] for name in known.split() if name in plain] for part, known in _NAMES.items()}
    return {part: names[0] for part, names in found.items() if names}


def own_entry(fields: Mapping[str, Any], usual_type: str, **where: Any) -> Entry:
    """A place from a team's own list. `where` has its lat and lon, and perhaps its bbox."""
    check_storable([dict(fields)])
    given = {part: _tidy(fields[name]) for part, name in columns_of(tuple(fields)).items()}
    name, address, country = given.get("name", ""), given.get("address", ""), given.get("country", "")
    kind = _TYPES.get(given.get("type", "").lower(), usual_type)
    people = _GROUPING.sub("", given.get("population", ""))
    # Row numbers and ids change from one version of a list to the next; a name and a point seldom do.
    digest = hashlib.blake2b(f"{name}\0{where['lat']:.5f}\0{where['lon']:.5f}".encode(), digest_size=8).hexdigest()
    place = make_place(
        id=f"own:{digest}",
        name=name,
        address=(address if address.startswith(name) else one_line(name, address))[: 3 * MAX_NAME],
        type=kind,
        country_code=country.lower() if re.fullmatch("[A-Za-z]{2}", country) else "",
        prominence=max(_LISTED, prominence(kind, float(people) if people.isdecimal() else 0)),
        source="own",
        **where,
    )
    lists = [value for column, value in fields.items() if value and _OTHER_NAMES.fullmatch(plain_name(column))]
    names = [name for value in lists for name in (value if isinstance(value, list) else re.split("[;|,،]", str(value)))]
    return Entry(place, [str(name) for name in names])


def _tidy(value: object) -> str:
    """A place's id comes from its name, which must not change with the program that saved the list."""
    return " ".join(unicodedata.normalize("NFC", str(value or "")).split())
