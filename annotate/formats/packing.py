"""The files inside a path: itself, a folder's, or a zip archive's, each gunzipped if need be. Nothing is extracted."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from annotate.errors import Refused
from annotate.formats.limits import MAX_FILE_BYTES, MAX_MEMBERS, MAX_PACKING, MAX_UNPACKED_BYTES, TOO_LARGE
from annotate.wording import gettext as _

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_SMALL = 32 * 1024**2  # Unpacked bytes that may be packed however tightly.
_BUFFER = 64 * 1024
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


class Member:
    """A file's bytes, which can be read from their start any number of times."""

    def __init__(self, name: str, size: int, opener: Callable[[], AbstractContextManager[IO[bytes]]]) -> None:
        self.name, self.size, self._opener = name, size, opener
        self._streams: list[IO[bytes]] = []

    @classmethod
    def of(cls, path: Path, name: str = "") -> "Member":
        if not path.is_file():
            raise Refused(_("That is not a file.") if path.exists() else _("There is no such file."))
        check_size(size := path.stat().st_size)
        return cls(name, size, lambda: path.open("rb"))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self._opener() as stream:
                self._streams.append(stream)
                try:
                    yield stream
                finally:
                    self._streams.remove(stream)
        except _DAMAGE as error:
            raise Refused(_("The archive is damaged or cut short ({error}).").format(error=error)) from None
        except OSError as error:
            raise Refused(_("The file cannot be read ({error}).").format(error=error.strerror or error)) from None

    def start(self, length: int) -> bytes:
        with self.open() as stream:
            return stream.read(length)

    @property
    def position(self) -> int:
        """How many bytes the outermost reading has passed."""
        return self._streams[0].tell() if self._streams else 0

    @property
    def share_read(self) -> float:
        return self.position / self.size if self._streams and self.size else 1


class _Gunzipped(Member):
    def __init__(self, packed: Member) -> None:
        super().__init__(packed.name, packed.size, self._unpacking)
        self._packed = packed

    @contextmanager
    def _unpacking(self) -> Iterator[IO[bytes]]:
        with self._packed.open() as packed, io.BufferedReader(_Inflating(packed), _BUFFER) as stream:
            yield stream

    @property
    def share_read(self) -> float:
        return self._packed.share_read


class _Inflating(io.RawIOBase):
    """A gzip file does not say how large it unpacks, so that is checked as it is read."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._packed, self._file = packed, gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._file.tell()

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto1(buffer)
        check_unpacked(self._file.tell(), self._packed.tell())
        return count


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refused(TOO_LARGE)


def check_unpacked(unpacked: int, packed: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if unpacked > limit:
        raise Refused(
            _("It unpacks to more than {limit} GB. Split it into several files.").format(limit=limit // 1024**3)
        )
    if unpacked > max(_SMALL, MAX_PACKING * packed):
        raise Refused(
            _("It unpacks to more than {most} times its size, which no file of posts does.").format(most=MAX_PACKING)
        )


def gunzipped(member: Member) -> Member:
    if member.start(len(_GZIP)) != _GZIP:
        return member
    unpacked = _Gunzipped(member)
    if member.size * 1000 > _SMALL:  # Deflate packs no tighter than about that.
        # Unpacking is far quicker than reading rows, so a bomb is refused before any is read.
        try:
            with member.open() as packed:
                probe, buffer = _Inflating(packed), bytearray(_BUFFER)
                while probe.tell() <= _SMALL and probe.readinto(buffer):
                    pass
        except Refused as refusal:
            if not isinstance(refusal.__context__, _DAMAGE):  # The rows before the damage can still be read.
                raise
    return unpacked


def is_archive(path: Path) -> bool:
    """A workbook is a zip archive too, but it is one file to the person who saved it."""
    if not path.is_file() or (member := Member.of(path)).start(len(ZIP)) != ZIP:
        return False
    with member.open() as stream, zipfile.ZipFile(stream) as archive:
        return not {"[Content_Types].xml", "mimetype"} & set(archive.namelist())


@contextmanager
def members_of(path: Path) -> Iterator[list[Member]]:
    """In the order of their names. Only the files of a folder or an archive have a name."""
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
        yield [Member.of(files[name], name) for name in _listed(list(files))]
    elif is_archive(path):
        with zipfile.ZipFile(path) as archive:
            entries = {entry.filename: entry for entry in archive.infolist() if not entry.is_dir()}
            check_unpacked(sum(entry.file_size for entry in entries.values()), path.stat().st_size)
            names = _listed(list(entries))
            yield [Member(name, entries[name].file_size, partial(_open, archive, entries[name])) for name in names]
    else:
        yield [Member.of(path)]


def _listed(names: list[str]) -> list[str]:
    """Without what operating systems leave in folders."""
    if len(names) > MAX_MEMBERS:
        raise Refused(_("It holds more than {most:,} files. Split it into several.").format(most=MAX_MEMBERS))
    litter = (".", "__MACOSX", "~$", "Thumbs.db", "desktop.ini")
    return sorted(
        name for name in names if not any(part.startswith(litter) for part in name.split("/") if part.strip("."))
    )


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise Refused(_("It is locked with a password. Zip it again without one."))
    # zipfile sets no bound on how much the other methods unpack in one read.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused(_("It is packed by a method other than Deflate. Zip it again with the usual settings."))
    check_unpacked(entry.file_size, entry.compress_size)
    return archive.open(entry)
