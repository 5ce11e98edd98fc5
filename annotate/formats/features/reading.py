"""Reads shapes from GeoJSON, a zipped shapefile or a table of points. One bad shape refuses the whole file."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from annotate.errors import Refused
from annotate.formats.features.checking import Feature, Raw, checked, time_field
from annotate.formats.features.limits import MAX_BYTES, MAX_FEATURES, TOO_LARGE, TOO_MANY
from annotate.formats.json_rows import is_json, json_rows, parse
from annotate.formats.places.rows import columns_of, read_point
from annotate.formats.records import printable
from annotate.formats.source import Options, Source
from annotate.formats.table import find_header, named_rows
from annotate.formats.times import Times
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

_ADVICE = gettext_lazy("Give GeoJSON, a zipped shapefile, or a CSV with the columns “lat” and “lon”.")
_EPSG = re.compile(r"EPSG\b.*?(\d{4,6})$", re.IGNORECASE)


def read_features(path: Path, options: Options, *, sites: bool) -> list[Feature]:
    """Sites, or else zones. A missing one would misplace people in silence, so none is left out."""
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise Refused(TOO_LARGE)
    raws: list[Raw] = []
    for raw in _raws(path, options):
        raws.append(raw)
        if len(raws) > MAX_FEATURES:
            raise Refused(TOO_MANY)
    times = Times(options, lambda: (time_field(raw.properties) for raw in raws)) if sites else None
    features = []
    for raw in raws:
        try:
            if raw.geometry is not None:
                features.append(checked(raw, times))
        except Refused as refusal:
            raise Refused(printable(f"{raw.where}: {refusal}")) from None
    if not features:
        raise Refused(_("The file holds no shape. {advice}").format(advice=_ADVICE))
    return features


def _raws(path: Path, options: Options) -> Iterator[Raw]:
    if path.is_file() and zipfile.is_zipfile(path):
        # Imported here, so that a web process loads PROJ only when it needs to.
        from annotate.formats.features.shapefiles import read_archive

        return read_archive(path, options.encoding)
    source = Source(path, options)
    if "\0" in source.head:
        raise Refused(
            _("The file is not text. A shapefile must be zipped with its .dbf and .prj files. {advice}").format(
                advice=_ADVICE
            )
        )
    return _geojson(source) if is_json(source) else _table(source)


def _geojson(source: Source) -> Iterator[Raw]:
    with source.text() as stream:
        whole = parse(stream.read().lstrip("\ufeff"))
    to_degrees = None
    if isinstance(whole, dict) and (code := _epsg_code(whole.get("crs"))):
        from annotate.formats.features.projections import from_epsg

        to_degrees = from_epsg(code)
    entries = whole.get("features", [whole]) if isinstance(whole, dict) else whole
    # Not one JSON value, but perhaps one on each line.
    rows = enumerate(entries, 1) if isinstance(entries, list) else json_rows(source)
    for number, entry in rows:
        if isinstance(entry, Refused):
            raise Refused(printable(str(whole if number == 1 and isinstance(whole, Refused) else entry)))
        fields = entry if isinstance(entry, dict) else {}
        properties = fields.get("properties")
        geometry = fields.get("geometry", entry)
        yield Raw(
            _("Feature {number}").format(number=number),
            geometry,
            properties if isinstance(properties, dict) else {},
            to_degrees,
        )


def _epsg_code(crs: object) -> int | None:
    """GeoJSON before 2016 could name another system, and QGIS and ArcGIS still write it so."""
    named = crs.get("properties") if isinstance(crs, dict) else None
    found = _EPSG.search(str(named.get("name"))[:100]) if isinstance(named, dict) else None
    return int(found[1]) if found else None


def _table(source: Source) -> Iterator[Raw]:
    header = find_header(source, columns_of, "lat", _ADVICE)
    columns = columns_of(tuple(header.names))
    if "lon" not in columns:
        raise Refused(_("Its header has no column of longitudes. {advice}").format(advice=_ADVICE))
    for line, row in named_rows(source, header):
        try:
            if isinstance(row, Refused):
                raise row
            point = read_point(row[columns["lat"]], row[columns["lon"]])
        except Refused as refusal:
            raise Refused(printable(_("Line {line}: {refusal}").format(line=line, refusal=refusal))) from None
        yield Raw(
            _("Line {line}").format(line=line), {"type": "Point", "coordinates": [point["lon"], point["lat"]]}, row
        )
