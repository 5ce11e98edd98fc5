"""Streams a zip, whose bytes depend on its files alone."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

MEDIA_TYPE = "application/zip"
_CHUNK = 1 << 16

Files = Iterable[tuple[str, Iterable[bytes]]]  # Each file's path and content.


def zipped(files: Files) -> Iterator[bytes]:
    """A file's content is read to its end before the next file is asked for."""
    outlet = _Outlet()
    with ZipFile(outlet, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            with archive.open(name, "w", force_zip64=True) as member:  # Opened by name, it is dated 1980.
                for piece in content:
                    member.write(piece)
                    if outlet.waiting.tell() > _CHUNK:
                        yield outlet.take()
    yield outlet.take()


class _Outlet:
    """It cannot seek, so `ZipFile` writes each size after its file."""

    def __init__(self) -> None:
        self.waiting = BytesIO()

    def write(self, piece: bytes) -> int:
        return self.waiting.write(piece)

    def take(self) -> bytes:
        taken, self.waiting = self.waiting.getvalue(), BytesIO()
        return taken

    def flush(self) -> None:
        """Nothing leaves until it is taken."""

    close = flush
