"""Finds the format of a file of places."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from annotate.errors import Refused
from annotate.formats.packing import check_size
from annotate.formats.places import geojson, geonames, table
from annotate.formats.places.entries import Entries
from annotate.formats.source import Options, Source
from annotate.wording import gettext as _


class Reading(NamedTuple):
    title: str
    unit: str  # What a fault's `line` counts.
    entries: Entries
    share_read: Callable[[], float | None]  # None where the format cannot tell.


@contextmanager
def open_places(path: Path, encoding: str = "") -> Iterator[Reading]:
    """Goes by the content, since an upload's name says little."""
    start = b""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(32)
    if b"\x0a\x09OSMHeader" in start:
        # Imported here, so that a web process does not load libosmium.
        from annotate.formats.places import osm

        yield Reading(osm.TITLE, "object", osm.read(path), lambda: None)
    elif start.startswith(b"PK\x03\x04"):
        with tempfile.TemporaryDirectory() as folder:
            yield _read_text(_unpack(path, Path(folder) / "places"), encoding)
    else:
        yield _read_text(path, encoding)


def _read_text(path: Path, encoding: str) -> Reading:
    source = Source(path, Options(encoding=encoding))
    if not source.head.strip():
        raise Refused(_("It is empty."))
    reader = next(reader for reader in (geonames, geojson, table) if reader.recognises(source))
    unit = "feature" if reader is geojson else "line"
    return Reading(reader.TITLE, unit, reader.read(source), lambda: source.position / source.size)


def _unpack(path: Path, target: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not member.filename.lower().startswith(("readme", "__macosx"))
            ]
            if len(members) != 1:
                raise Refused(
                    _(
                        "A zip archive must hold one file of places, as those of GeoNames do. "
                        "Save a workbook as CSV, and a shapefile as GeoJSON."
                    )
                )
            check_size(members[0].file_size)
            with archive.open(members[0]) as packed, target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Refused(_("The zip archive cannot be unpacked ({error}).").format(error=error)) from None
    return target
