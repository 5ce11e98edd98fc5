"""Streams the posts of a file, a folder or an archive, whatever their format."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

from annotate.errors import Refused
from annotate.formats.labels import checker, drop_model_labels
from annotate.formats.limits import MAX_LEADING_FAULTS
from annotate.formats.media.finding import EXTENSION
from annotate.formats.packing import Member, gunzipped, members_of
from annotate.formats.readers import brat, plain
from annotate.formats.readers.base import Sheet
from annotate.formats.readers.finding import sheets_of
from annotate.formats.readers.posts import SheetPosts, Unmapped
from annotate.formats.records import Fault, Record, Rows, printable
from annotate.formats.source import Options
from annotate.kinds import get_kind
from annotate.kinds.base import Label
from annotate.wording import gettext as _

_MEDIA = re.compile(rf"{EXTENSION}\Z", re.IGNORECASE)
_PAPERWORK = re.compile(r"(?:\A|/)(?:readme|licen[cs]e|copying)[^/]*\Z|\.conf\Z", re.IGNORECASE)
_RELEASED = re.compile(r"(.*?)data/[A-Z]+/gold-random-json/")
_RESHAPED = re.compile(r"(.*?)(?:data/[A-Z]+/gold-\w+-bilou/|huggingface/|SHA256SUMS\Z)")
_QUOTATION = re.compile(r"(?<!The date )“.{2,}?”")


class Reading:
    """The rows in order, repeats included. Labels are read only if a `kind` and its `labels` are given.

    Its attributes describe what has been read so far, so they are empty until the first row.
    """

    def __init__(
        self,
        path: Path,
        kind: str = "",
        labels: Sequence[Label] = (),
        options: Options | None = None,
        *,
        posts_only: bool = False,
    ) -> None:
        options = options or Options()
        self._path = path
        asked = get_kind(kind).under(options.settings) if kind else None
        if asked:
            options = replace(options, timelines=asked.by_author, pictorial=asked.from_cell is not None)
        self._options = options
        self._takes_answers = bool(asked and not posts_only and not asked.fed_by)
        self._checker = partial(checker, asked, labels, posts_only=posts_only)
        self.title = ""  # Of the format.
        self.unit = "line"  # What rows are counted in.
        self.file = ""  # The one inside an archive, or the sheet of a workbook, that the last row came from.
        self.layout: SheetPosts | None = None  # The columns of the first file that gave a post, or else of the first.
        self.passed_over: list[tuple[str, Refused]] = []  # Files that gave no row.
        self.has_media = False
        self.size = 0
        self._member: Member | None = None
        self._sheet: Sheet | None = None
        self._passed = 0  # Bytes of the files before `_member`.
        self._titles: dict[str, None] = {}  # Of the files that gave posts.

    @property
    def done(self) -> int:
        """How much of `size` has been read."""
        member, measure = self._member, self._sheet and self._sheet.share_read
        share = measure() if measure else member.share_read if member else 0
        return self._passed + round(share * (member.size if member else 0))

    @property
    def position(self) -> int:
        """Unpacked bytes that have been read of the present file."""
        return self._member.position if self._member else 0

    def __iter__(self) -> Rows:
        """Refuses a file that gives no post."""
        first_fault = ""
        for row in self._rows():
            if not first_fault and isinstance(row, Fault):
                first_fault = self.describe(row)
            yield row
        if self._titles:
            return
        if first_fault:
            unmapped = self.layout and self.layout.lacks_columns
            raise (Unmapped if unmapped else Refused)(_("No row can be used. {cause}").format(cause=first_fault))
        for file, refusal in self.passed_over[:1]:
            raise type(refusal)(f"{file}: {refusal}" if file else str(refusal))
        raise Refused(
            _("It holds only media. Upload it on the Media page.") if self.has_media else _("The file holds no posts.")
        )

    def describe(self, fault: Fault) -> str:
        where = f"{self.file}, {self.unit}" if self.file else self.unit.capitalize()
        return f"{where} {fault.line}: {fault.cause}"

    def sayable(self, message: str) -> str:
        """A report on timelines quotes nothing, since ids, handles and positions lead to where people live."""
        return printable(_QUOTATION.sub("“…”", message) if self._options.timelines else message)

    def _rows(self) -> Rows:
        with members_of(self._path) as listed:
            self.has_media = any(_MEDIA.search(member.name) for member in listed)
            pairs = brat.pairs_among(listed) or brat.pair_beside(self._path)
            paired = {member.name for pair in pairs for member in pair}
            members = [each for each in listed if not (_MEDIA.search(each.name) or _PAPERWORK.search(each.name))]
            members = _once([each for each in members if each.name not in paired and (each.name or not pairs)])
            standoff = Member("", sum(member.size for pair in pairs for member in pair), BytesIO)
            self.size = standoff.size + sum(member.size for member in members)
            if pairs:
                self._member = standoff
                yield from self._read(brat.sheet(pairs, self._options), "")
            # Plain text comes last, since beside files of another format it is somebody's notes.
            for member in sorted(members, key=lambda member: member.name.endswith(".txt")):
                self._passed += self._member.size if self._member else 0
                self._member, self._sheet = member, None
                try:
                    self._member = gunzipped(member)
                    with closing(sheets_of(self._member, self._options)) as sheets:
                        for sheet in sheets:
                            yield from self._read(sheet, member.name)
                except Refused as refusal:
                    self.passed_over.append((printable(member.name), refusal))

    def _read(self, sheet: Sheet, file: str) -> Rows:
        self._sheet, self.file = sheet, printable(": ".join(filter(None, [file, sheet.name])))
        line, usable = 0, False
        try:
            is_prose = bool(file) and sheet.title == plain.TITLE and not self._options.plain_text
            if is_prose and (self._titles.keys() - {plain.TITLE} or not file.endswith((".txt", ".txt.gz"))):
                raise Refused(_("It is in no format of posts."))
            posts = SheetPosts(sheet, self._options)
            self.layout = self.layout or posts
            if not self._titles:
                self.title, self.unit = posts.title, sheet.unit
            posts.check_columns()
            check = self._checker(label_column=posts.columns.get("label", ""), rows=posts)
            for count, row in enumerate(posts):
                line = row.line
                if isinstance(row, Record):
                    if not usable:
                        usable = True
                        self._note_usable(posts)
                    signed, noted = self._takes_answers and row.signed, len(row.notes)
                    check(row)
                    if signed and not row.signed and row.answer is None and len(row.notes) == noted:
                        row.notes.append(_("Its answers are not of this project's kind, so they were left out."))
                    drop_model_labels(row)
                    if row.notes:
                        row.notes = [self.sayable(note) for note in row.notes]
                    yield row
                elif usable or count < MAX_LEADING_FAULTS:
                    yield row._replace(cause=self.sayable(row.cause))
                else:
                    raise Refused(
                        _("It begins with {most:,} bad rows, so it was read no further.").format(
                            most=MAX_LEADING_FAULTS
                        )
                    )
        except Refused as refusal:
            if usable:
                yield Fault(line + 1, printable(_("{refusal} Nothing from here on was read.").format(refusal=refusal)))
            else:
                self.passed_over.append((self.file, refusal))

    def _note_usable(self, posts: SheetPosts) -> None:
        if not self._titles:
            self.layout = posts
        self._titles[posts.title] = None
        self.title = ", ".join(self._titles)


def _once(members: list[Member]) -> list[Member]:
    """A release, like IDRISI, has its posts in several shapes. BILOU has lost their ids, so it would add each again."""
    roots = {found[1] for member in members if (found := _RELEASED.match(member.name))}
    return [each for each in members if not ((found := _RESHAPED.match(each.name)) and found[1] in roots)]


def read_posts(
    path: Path,
    kind: str = "",
    labels: Sequence[Label] = (),
    on_fault: Callable[[str], object] | None = None,
    *,
    posts_only: bool = False,
    options: Options | None = None,
) -> Iterator[Record]:
    """Every post of a file, for commands that store nothing. A bad row is refused, unless `on_fault` takes it."""
    try:
        reading = Reading(path, kind, labels, options, posts_only=posts_only)
        for row in reading:
            if isinstance(row, Record):
                yield row
            elif on_fault:
                on_fault(f"{path}: {reading.describe(row)}")
            else:
                raise Refused(reading.describe(row))
    except Refused as refusal:
        raise Refused(f"{path}: {printable(str(refusal))}") from None
    if on_fault:
        for file, cause in reading.passed_over:
            on_fault(
                _("{path}: {file} was passed over. {cause}").format(path=path, file=file, cause=printable(str(cause)))
            )
