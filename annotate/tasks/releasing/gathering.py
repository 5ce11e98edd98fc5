"""Reads each of a release's posts once. Its lines wait on disk, and only what splitting needs stays in memory."""

import json
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from os import pread
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Self

import orjson
from more_itertools import chunked

from annotate import digests
from annotate.errors import Refused
from annotate.folding import fingerprint, fold
from annotate.formats.hugging_face import Table
from annotate.formats.idrisi_jsonl import json_line
from annotate.formats.records import SILVER, Record
from annotate.formats.writing import lines_writer, pseudonymised, writers_for
from annotate.models import Release
from annotate.queries.exported_posts import SILVER_TIER, gold_tier, records_of
from annotate.queries.releases import Entry
from learning.copies import Texts

JSON, BILOU, IDS, TABLE, MANIFEST = "json", "bilou", "ids", "table", "manifest"
_BATCH = 2000
_WORDLESS = fingerprint("")
_IN_WORDS = ("text", "keyword")


class Facts(NamedTuple):
    key: int  # `Post.pk`.
    place: int  # `digests.of_place`.
    fingerprint: int  # 0 for a post with no words.
    event: str
    time: float | None
    types: tuple[str, ...]


class Spool:
    """Numbered pieces, in a file that has no name."""

    def __init__(self) -> None:
        self.file, self._ends = TemporaryFile(), array("q", [0])  # noqa: SIM115

    def extend(self, pieces: Iterable[bytes]) -> None:
        for piece in pieces:
            self._ends.append(self._ends[-1] + self.file.write(piece))
        self.file.flush()

    def __getitem__(self, number: int) -> bytes:
        return pread(self.file.fileno(), self._ends[number + 1] - self._ends[number], self._ends[number])


class Gathered:
    """The first `gold` posts are gold, and the rest silver."""

    def __init__(self, release: Release) -> None:
        self.release, self.project, self._kind = release, release.project, release.project.kind
        self._json = lines_writer(self.project.kind_name, self.project.options)
        self.bilou = writers_for(self.project.kind_name, self.project.options).get("idrisi-bilou")
        self.table = Table(self._kind, self.project.labels)
        self.spools: defaultdict[str, Spool] = defaultdict(Spool)
        self.facts: list[Facts] = []
        self.texts = Texts()
        self.gold = 0
        self.lost: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        for spool in self.spools.values():
            spool.file.close()

    def read(self) -> Iterator[int]:
        """Yields how many it has read so far."""
        for tier in [gold_tier(self.project), *[SILVER_TIER] * self.release.silver]:
            records = records_of(self.project, tier, identified=self.release.identified)
            for batch in chunked(records, _BATCH):
                self._take(batch, silver=tier is SILVER_TIER)
                yield len(self.facts)
            if not self.facts:
                raise Refused(f"No {self._kind.noun} is decided any longer, so there is nothing to release.")

    def _take(self, whole: Sequence[Record], *, silver: bool) -> None:
        labels = self.project.labels
        safe = whole if self._kind.by_author else [pseudonymised(post, self._kind) for post in whole]
        for post in (*whole, *safe) if silver else ():
            post.extra[SILVER] = True
        posts = whole if self.release.identified else safe
        lines = list(self._json.write(posts, labels, self.lost))
        self.spools[JSON].extend(lines)
        self.spools[TABLE].extend(map(self.table.line, posts))
        if not self._kind.by_author:
            self.spools[IDS].extend(
                map(_wordless, lines if posts is safe else self._json.write(safe, labels, self.lost))
            )
        if self.bilou and not silver:
            self.spools[BILOU].extend(self.bilou.write(posts, labels, self.lost))
        self.spools[MANIFEST].extend(self._note(*pair, silver) for pair in zip(whole, safe, strict=True))
        self.gold += 0 if silver else len(whole)

    def _note(self, whole: Record, safe: Record, silver: bool) -> bytes:
        """Keeps a post's facts, and returns its line of the manifest."""
        mark, (types, wording) = fingerprint(fold(whole.text)), self._summary(safe)
        self.texts.add(whole.text)
        self.facts.append(
            Facts(
                whole.key,
                digests.of_place(whole.event, whole.external_id),
                0 if mark == _WORDLESS else mark,
                whole.event,
                whole.posted_at.timestamp() if whole.posted_at else None,
                tuple(map(sys.intern, types)),
            )
        )
        answers = [part.answer for part in whole.parts] or whole.answer
        traces = digests.traces(whole.author, whole.external_id, whole.text, mark)
        entry = Entry(
            whole.event, whole.external_id, silver, _digest(whole.text), _digest(answers), wording, types, traces
        )
        return orjson.dumps(tuple(entry)) + b"\n"

    def _summary(self, post: Record) -> tuple[list[str], str]:
        """The code of each label in it, and its answer in short."""
        if linked := [part.answer for part in post.parts if part.answer]:
            said = (
                f"{each['mention']['text']} → {each['place']['name'] if each['place'] else each['reason']}"
                for each in linked
            )
            return [each["mention"]["type"] for each in linked], "; ".join(said)
        units = self._kind.units(post.answer) if post.answer else []
        said = (f"{unit.wording} ({unit.label})" if unit.wording else unit.label for unit in units)
        return [unit.label for unit in units], "; ".join(said)


def _wordless(line: bytes) -> bytes:
    row = orjson.loads(line)
    for fields in (row, *(row.get("location_mentions") or ())):
        for name in _IN_WORDS:
            fields.pop(name, None)
    return json_line(row)


def _digest(value: Any) -> int:
    try:
        written = orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:  # As in `json_line`: an imported link may hold a number of over 64 bits.
        written = json.dumps(value, sort_keys=True).encode()
    return int.from_bytes(blake2b(written, digest_size=7).digest())
