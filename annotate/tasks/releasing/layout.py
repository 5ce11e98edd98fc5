"""A release's files, in IDRISI's folders: data/LANGUAGE/VERSION-SETUP-FORMAT/EVENT/SPLIT."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import count
from math import inf

from more_itertools import chunked

from annotate.formats.archives import Files
from annotate.tasks.releasing.dividing import RANDOM, TIME_BASED, Division
from annotate.tasks.releasing.gathering import BILOU, IDS, JSON, MANIFEST, TABLE, Gathered
from learning.splits import SPLITS, UNSPLIT

_HUB_SPLITS = ("train", "validation", "test")
_LONGEST_FOLDER = 60  # Characters, which stay within a file system's 255 bytes.
_PIECES = 200


class Layout:
    def __init__(self, posts: Gathered, division: Division) -> None:
        self._posts, self._division = posts, division
        self._data = f"data/{posts.project.language.upper()}"
        self._folders = folders_of(each.event for each in posts.facts)
        times = [inf if each.time is None else each.time for each in posts.facts]
        orders = {RANDOM: division.draws, TIME_BASED: times}
        self._orders = {setup: sorted(range(posts.gold), key=orders[setup].__getitem__) for setup in division.splits}

    def manifest(self) -> Iterator[bytes]:
        timed = self._division.splits.get(TIME_BASED, [])
        for post in (*range(self._posts.gold), *self._division.silver):
            yield (
                f"{SPLITS[timed[post] if post < len(timed) else UNSPLIT]} ".encode()
                + self._posts.spools[MANIFEST][post]
            )

    def files(self, folder: str, card: str, *, ids_only: bool) -> Files:
        """The checksums come last, as `sha256sum --check` reads them."""
        sums: list[str] = []

        def summed(name: str, content: Iterable[bytes]) -> Iterator[bytes]:
            digest = sha256()
            for piece in content:
                digest.update(piece)
                yield piece
            sums.append(f"{digest.hexdigest()}  {name}\n")

        for name, content in self._ids_only(card) if ids_only else self._whole(card):
            yield f"{folder}/{name}", summed(name, content)
        yield f"{folder}/SHA256SUMS", ["".join(sums).encode()]

    def _ids_only(self, card: str) -> Files:
        notice = "> The ids-only variant: JSON Lines without any post's text or author, and no other files.\n\n"
        yield "README.md", [(notice + card).encode()]
        yield from self._gold(IDS, "json", "jsonl")
        yield from self._silver(IDS)

    def _whole(self, card: str) -> Files:
        tables: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for setup, order in self._orders.items():
            for split, name in enumerate(_HUB_SPLITS):
                if posts := [post for post in order if self._division.splits[setup][post] == split]:
                    tables[setup][name] = posts
        if self._division.silver:
            tables["silver"]["train"] = self._division.silver
        paths = {config: {name: f"huggingface/{config}/{name}.jsonl" for name in own} for config, own in tables.items()}
        yield "README.md", [f"{self._posts.table.header(paths)}\n{card}".encode()]
        yield from self._gold(JSON, "json", "jsonl")
        if self._posts.bilou:
            yield from self._gold(BILOU, "bilou", "txt")
        yield from self._silver(JSON)
        for config, own in tables.items():
            yield from ((paths[config][name], self._lines(TABLE, posts)) for name, posts in own.items())

    def _gold(self, spool: str, format: str, extension: str) -> Files:
        """An event has its three files even if one is empty."""
        for setup, order in self._orders.items():
            events: defaultdict[str, list[list[int]]] = defaultdict(lambda: [[] for _ in SPLITS])
            for post in order:
                events[self._folders[self._posts.facts[post].event]][self._division.splits[setup][post]].append(post)
            for event, splits in sorted(events.items()):
                for split, posts in enumerate(splits):
                    if posts or split != UNSPLIT:
                        name = f"{self._data}/gold-{setup}-{format}/{event}/{SPLITS[split]}.{extension}"
                        yield name, self._lines(spool, posts)

    def _silver(self, spool: str) -> Files:
        events = defaultdict(list)
        for post in sorted(self._division.silver, key=self._division.draws.__getitem__):
            events[self._folders[self._posts.facts[post].event]].append(post)
        for event, posts in sorted(events.items()):
            yield f"{self._data}/silver-random-json/{event}.jsonl", self._lines(spool, posts)

    def _lines(self, spool: str, posts: list[int]) -> Iterator[bytes]:
        for batch in chunked(posts, _PIECES):
            yield b"".join(map(self._posts.spools[spool].__getitem__, batch))


def folders_of(events: Iterable[str]) -> dict[str, str]:
    """As IDRISI's kerala_floods_2018. Names that come to the same are numbered."""
    folders: dict[str, str] = {}
    for event in dict.fromkeys(events):
        plain = "_".join(re.findall(r"[^\W_]+", event.casefold()))[:_LONGEST_FOLDER] or "event"
        numbered = (plain if number == 1 else f"{plain}_{number}" for number in count(1))
        folders[event] = next(name for name in numbered if name not in folders.values())
    return folders
