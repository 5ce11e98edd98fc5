"""A file as text, which can be read from its start any number of times."""

import codecs
import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from annotate.errors import Refused
from annotate.formats.limits import MAX_ROW
from annotate.formats.packing import ZIP, Member
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

# Bytes that are not text become a lone surrogate. `fields.check_storable` refuses it, so they cost only their row.
UNDECODABLE = "\udcff"
codecs.register_error("undecodable", lambda error: (UNDECODABLE, error.end))

_HEAD = 64 * 1024
_NOT_TEXT = {
    ZIP: gettext_lazy("The file is a zip archive. Unpack it."),
    b"\x1f\x8b": gettext_lazy("The file is a gzip archive. Unpack it."),
    b"\xd0\xcf\x11\xe0": gettext_lazy(
        "The file is an old Excel workbook (.xls), or one with a password. Save it as .xlsx or CSV."
    ),
    b"%PDF-": gettext_lazy("The file is a PDF. Save its posts as CSV."),
    b"PAR1": gettext_lazy("The file is a Parquet file. Save it as CSV or JSON Lines."),
    **dict.fromkeys(
        [b"\x89PNG", b"\xff\xd8\xff"],
        gettext_lazy("The file is a picture. Give it with --media, or on the Media page."),
    ),
    **dict.fromkeys(
        [b"BZh91AY", b"\xfd7zXZ", b"(\xb5/\xfd", b"7z\xbc\xaf", b"Rar!\x1a"],
        gettext_lazy("The file is an archive that is neither zip nor gzip. Unpack it."),
    ),
}
_TAR = slice(257, 262)


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a file cannot say about itself."""

    encoding: str = ""  # Needed only for a file that is not in a Unicode encoding.
    date_order: str = ""  # "dmy" or "mdy"; needed only when no date in the file shows it.
    time_zone: str = "UTC"  # Of times that name none.
    label_column: str = ""
    # A part of a post (`columns.PARTS`) -> the column that holds it, or "" for none. Other parts are found by name.
    columns: Mapping[str, str] = field(default_factory=dict)
    plain_text: bool = False  # Each line is a post, whatever it looks like.
    timelines: bool = False  # A row needs an author and a time, and need not have text.
    pictorial: bool = False  # A row with a picture or a video need not have text.
    settings: Mapping[str, Any] = field(default_factory=dict)  # The project's, which may change what a label is.


class Source:
    def __init__(self, file: Path | Member, options: Options) -> None:
        self.member = Member.of(file) if isinstance(file, Path) else file
        self.options, self.size = options, self.member.size
        start = self.member.start(_TAR.stop)
        if other := next((cause for magic, cause in _NOT_TEXT.items() if start.startswith(magic)), None):
            raise Refused(other)
        if start[_TAR] == b"ustar" and b"\0" in start:
            raise Refused(_("The file is a tar archive. Unpack it, or zip its files."))
        marked = json.detect_encoding(start)
        self.encoding = options.encoding if options.encoding and marked == "utf-8" else marked
        try:
            with self.text() as stream:
                self.head = stream.read(_HEAD)
        except (LookupError, ValueError):
            raise Refused(
                _("The file cannot be read in the encoding “{encoding}”.").format(encoding=self.encoding)
            ) from None

    @property
    def position(self) -> int:
        """How many bytes the outermost reading has passed."""
        return round(self.member.share_read * self.size)

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        with self.member.open() as stream, io.TextIOWrapper(stream, self.encoding, "undecodable", "") as text:
            yield text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines with their ends. One that is too long is cut just past `MAX_ROW`."""
        with self.text() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_ROW + 1), ""), 1):
                rest = line
                while len(rest) > MAX_ROW and rest[-1] not in "\r\n":
                    rest = stream.readline(MAX_ROW + 1)
                yield number, line

    def first_lines(self) -> list[str]:
        """Those of `head`, with their ends."""
        return list(io.StringIO(self.head, newline=""))
