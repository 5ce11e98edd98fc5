"""Reads every shapefile in a zip archive, in memory."""

import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path, PurePosixPath

import shapefile

from annotate.errors import Refused
from annotate.formats.features.checking import Raw
from annotate.formats.features.limits import MAX_BYTES, MAX_FEATURES, TOO_LARGE
from annotate.formats.features.projections import from_prj
from annotate.formats.records import printable
from annotate.wording import gettext as _

_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_DAMAGE = (shapefile.ShapefileException, shapefile.GeoJSON_Error, shapefile.RingSamplingError, struct.error)


def read_archive(path: Path, encoding: str) -> Iterator[Raw]:
    layers = {name: parts for name, parts in _unpack(path).items() if ".shp" in parts}
    if not layers:
        raise Refused(_("The zip archive holds no .shp file. Unpack it, or save a workbook as CSV."))
    for name, parts in layers.items():
        yield from _read(printable(PurePosixPath(name).name), parts, encoding)


def _unpack(path: Path) -> dict[str, dict[str, bytes]]:
    """Each shapefile's parts, by their extensions."""
    layers: dict[str, dict[str, bytes]] = {}
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith(_PARTS) and not PurePosixPath(member.filename).name.startswith("._")
            ]
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise Refused(TOO_LARGE)
            for member in members:
                name = member.filename.lower()
                with archive.open(member) as packed:
                    layers.setdefault(name[:-4], {})[name[-4:]] = packed.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise Refused(printable(_("The zip archive cannot be unpacked ({error}).").format(error=error))) from None
    return layers


def _read(name: str, parts: dict[str, bytes], encoding: str) -> list[Raw]:
    to_degrees = from_prj(parts[".prj"].decode("utf-8-sig", "replace")) if ".prj" in parts else None
    files = {part[1:]: BytesIO(content) for part, content in parts.items() if part != ".prj"}
    try:
        with warnings.catch_warnings(action="ignore"), shapefile.Reader(encoding=encoding or None, **files) as reader:
            shapes = islice(reader.iterShapes(), MAX_FEATURES + 1)
            records = reader.iterRecords(deleted_as_None=True) if "dbf" in files else None
            raws = []
            for number, shape in enumerate(shapes, 1):
                record = next(records) if records else None
                if shape and shape.shapeType != shapefile.NULL and (record is not None or not records):
                    fields = record.as_dict() if record else {}
                    raws.append(
                        Raw(
                            _("Shape {number} of {name}.shp").format(number=number, name=name),
                            shape.__geo_interface__,
                            fields,
                            to_degrees,
                        )
                    )
            return raws
    except (*_DAMAGE, LookupError, MemoryError, OverflowError, StopIteration, ValueError) as error:
        raise Refused(
            printable(
                _(
                    "{name}.shp cannot be read ({error}). If its names are not in UTF-8, give their encoding. "
                    "Otherwise export it again."
                ).format(name=name, error=error)
            )
        ) from None
