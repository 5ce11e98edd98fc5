"""Captions the media of a file's posts, for `predict` and `simulate`. Only the captions are kept."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from annotate.errors import Refused
from annotate.formats.media.finding import Listing, Places, is_address
from annotate.formats.media.reading import clean, copy_of
from annotate.formats.records import Record, printable
from annotate.queries.captions import Recipe, read_together, written
from annotate.queries.media import MOST_SHOWN
from annotate.tasks.caption import BATCH, release, write_captions

Seen = tuple[bool, Sequence[str]]  # Whether it is a clip, and its frames' digests.


def captioned(
    read: Callable[[], Iterable[Record]], places: Places, recipes: Sequence[Recipe], warn: Callable[[str], object]
) -> Iterator[Record]:
    """The posts that `read` gives, each with the captions of all the media that rows with its id name."""
    names: dict[str, dict[str, None]] = {}
    for record in read() if recipes else ():
        if record.media:
            names.setdefault(record.external_id, {}).update(dict.fromkeys(record.media))
    seen = _look_at(dict.fromkeys(name for own in names.values() for name in own), places, recipes, warn)
    for record in read():
        found = dict(seen[name] for name in names.get(record.external_id, ()) if name in seen)
        if media := list(found.values())[:MOST_SHOWN]:
            captions, clips = read_together(media, written([each for _, own in media for each in own], recipes))
            record = replace(record, captions=captions, clips=clips)
        yield record


def _look_at(
    names: dict[str, None], places: Places, recipes: Sequence[Recipe], warn: Callable[[str], object]
) -> dict[str, tuple[str, Seen]]:
    """Captions each name's file. Gives the file's digest, and what was seen in it."""
    seen: dict[str, tuple[str, Seen]] = {}
    waiting: dict[str, bytes] = {}
    missing = 0
    try:
        with Listing(places, names) as listing:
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
                    warn(f"{printable(name)}: {refusal}")
                _caption(waiting, recipes, leave=BATCH - 1)
        _caption(waiting, recipes, leave=0)
    finally:
        release()
    if missing:
        warn(
            f"{missing:,} of the pictures and clips that the file names were not found. If you have them, give --media."
        )
    return seen


def _caption(waiting: dict[str, bytes], recipes: Sequence[Recipe], leave: int) -> None:
    while len(waiting) > leave:
        write_captions({digest: waiting.pop(digest) for digest in list(waiting)[:BATCH]}, recipes)
