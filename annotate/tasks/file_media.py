"""Captions the media of a file's posts, for `predict` and `simulate`. Only the captions are kept."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from annotate.errors import Refused
from annotate.formats.media.finding import Listing, Places, is_address
from annotate.formats.media.reading import clean, copy_of
from annotate.formats.records import Record, printable
from annotate.queries.captions import Recipe, read_together, written
from annotate.queries.media import MOST_SHOWN
from annotate.tasks.caption import BATCH, release, write_captions

Seen = tuple[bool, Sequence[str]]  # Whether it is a clip, and its frames' digests.


class FileMedia(NamedTuple):
    path: Path  # Of the posts.
    given: Sequence[Path]
    recipes: Sequence[Recipe]
    warn: Callable[[str], object]

    def captioned(self, read: Callable[[], Iterable[Record]]) -> Iterator[Record]:
        """The posts that `read` gives, each with the captions of all the media that rows with its id name."""
        names: defaultdict[str, list[str]] = defaultdict(list)
        for record in read() if self.recipes else ():
            if record.media:
                names[record.external_id] += record.media
        places = Places([*self.given, *[self.path] * (self.path.suffix.lower() == ".zip")], self.path.parent)
        places.check()
        named = [name for own in names.values() for name in own]
        with Listing(places, named) as listing:
            if self.recipes and listing.given and all(map(is_address, named)):
                for name, post in listing.called_after((each.external_id, each.external_id) for each in read()).items():
                    names[post].append(name)
            seen = self._look_at(listing, dict.fromkeys(name for own in names.values() for name in own))
        for record in read():
            found = dict(seen[name] for name in names.get(record.external_id, ()) if name in seen)
            if media := list(found.values())[:MOST_SHOWN]:
                texts = written([digest for _, digests in media for digest in digests], self.recipes)
                captions, clips = read_together(media, texts)
                record = replace(record, captions=captions, clips=clips)
            yield record

    def _look_at(self, listing: Listing, names: Iterable[str]) -> dict[str, tuple[str, Seen]]:
        """Captions each name's file. Gives the file's digest, and what was seen in it."""
        seen: dict[str, tuple[str, Seen]] = {}
        waiting: dict[str, bytes] = {}
        missing = 0
        try:
            for name in names:
                try:
                    if entry := listing.find(name):
                        with copy_of(entry) as (digest, copy):
                            made = clean(copy)
                        waiting |= {still.digest: still.jpeg for still in made.stills}
                        seen[name] = digest, (made.seconds is not None, [still.digest for still in made.stills])
                    else:
                        missing += not is_address(name)
                except Refused as refusal:
                    self.warn(f"{printable(name)}: {refusal}")
                self._caption(waiting, leave=BATCH - 1)
            self._caption(waiting, leave=0)
        finally:
            release()
        if missing:
            self.warn(f"{self.path}: {missing:,} of the media that it names were not found. Give them with --media.")
        return seen

    def _caption(self, waiting: dict[str, bytes], leave: int) -> None:
        while len(waiting) > leave:
            write_captions({digest: waiting.pop(digest) for digest in list(waiting)[:BATCH]}, self.recipes)
