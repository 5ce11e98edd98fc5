"""A file as text, which can be read from its start any number of times."""

import codecs
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from annotate.errors import Refused
from annotate.formats.limits import MAX_FILE_BYTES, MAX_ROW, TOO_LARGE

# Bytes that are not text become a lone surrogate. `fields.check_storable` refuses it, so they cost only their row.
UNDECODABLE = "\udcff"
codecs.register_error("undecodable", lambda error: (UNDECODABLE, error.end))

_HEAD = 64 * 1024
_PACKED = {
    b"PK\x03\x04": "a zip archive or an Excel workbook",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a file cannot say about itself."""

    encoding: str = ""  # Needed only for a file that is not in a Unicode encoding.
    date_order: str = ""  # "dmy" or "mdy"; needed only when no date in the file shows it.
    time_zone: str = "UTC"  # Of times that name none.


class Source:
    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.options = path, options
        if not path.is_file():
            raise Refused("That is not a file." if path.exists() else "There is no such file.")
        self.size = path.stat().st_size
        check_size(self.size)
        with path.open("rb") as file:
            start = file.read(8)
        if packed := next((name for magic, name in _PACKED.items() if start.startswith(magic)), None):
            raise Refused(f"The file is {packed}. Unpack it, or save it as CSV in UTF-8.")
        self.encoding = options.encoding or json.detect_encoding(start)
        self._streams: list[TextIO] = []
        try:
            with self.text() as stream:
                self.head = stream.read(_HEAD)
        except (LookupError, UnicodeError):
            raise Refused(f"The file cannot be read in the encoding “{self.encoding}”.") from None

    @property
    def position(self) -> int:
        """How many bytes the outermost reading has passed."""
        return self._streams[0].buffer.tell() if self._streams else self.size

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        with self.path.open(encoding=self.encoding, errors="undecodable", newline="") as stream:
            self._streams.append(stream)
            try:
                yield stream
            finally:
                self._streams.remove(stream)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines with their ends. One that is too long is cut just past `MAX_ROW`."""
        with self.text() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_ROW + 1), ""), 1):
                rest = line
                while len(rest) > MAX_ROW and rest[-1] not in "\r\n":
                    rest = stream.readline(MAX_ROW + 1)
                yield number, line


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refused(TOO_LARGE)
