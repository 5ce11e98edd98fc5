"""brat's standoff: each post is a .txt file, and its spans are in the .ann file of the same name."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import Numbered
from annotate.formats.limits import MAX_ROW
from annotate.formats.packing import Member
from annotate.formats.readers.base import Sheet
from annotate.formats.source import Options, Source
from annotate.wording import gettext as _
from learning.wording import gettext_noop

_SPAN = re.compile(r"T\S*\t(\S+) (\d{1,9}) (?:(?:\d+;\d+ )*)(\d{1,9})(?:\t(.*))?")

Pair = tuple[Member, Member]


def pairs_among(members: Sequence[Member]) -> list[Pair]:
    by_name = {member.name: member for member in members}
    texts = (member for member in members if member.name.endswith(".txt"))
    return [(text, by_name[name]) for text in texts if (name := f"{text.name.removesuffix('.txt')}.ann") in by_name]


def pair_beside(path: Path) -> list[Pair]:
    """Either of a document's two files stands for both."""
    if path.suffix not in (".txt", ".ann"):
        return []
    files = [path.with_suffix(suffix) for suffix in (".txt", ".ann")]
    return pairs_among([Member.of(file, file.name) for file in files if file.is_file()])


def sheet(pairs: Sequence[Pair], options: Options) -> Sheet:
    read = 0

    def rows() -> Numbered:
        nonlocal read
        for read, (text, marks) in enumerate(pairs, 1):
            try:
                row = _post(_whole(text, options), _whole(marks, options))
            except Refused as refusal:
                yield read, Refused(f"{text.name}: {refusal}")
            else:
                yield read, {"id": PurePosixPath(text.name).stem, **row}

    return Sheet(title="brat", unit=gettext_noop("document"), rows=rows, share_read=lambda: read / len(pairs))


def _whole(member: Member, options: Options) -> str:
    with Source(member, options).text() as stream:
        if len(text := stream.read(MAX_ROW + 1)) > MAX_ROW:
            raise Refused(_("It is longer than {most:,} characters.").format(most=MAX_ROW))
    return text


def _post(text: str, marks: str) -> dict[str, Any]:
    """A span in pieces is taken from its first start to its last end. brat gives every text an .ann file, so one
    with no span is no label."""
    spans = []
    for line in re.split(r"\r\n|\r|\n", marks):
        if line.startswith("T"):
            if not (found := _SPAN.fullmatch(line)):
                raise Refused(_("“{line}” in its .ann file is not a span.").format(line=line))
            quoted = None if ";" in line.split("\t")[1] else found[4]
            spans.append({"type": found[1], "start_offset": found[2], "end_offset": found[3], "text": quoted})
    return {"text": text, "location_mentions": spans or None}
