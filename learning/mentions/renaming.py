"""A labelled post as it might have been written about some other place."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from learning.mentions.place_names import fold, plain_names
from learning.mentions.reading import Reading
from learning.mentions.words import Role, Word
from learning.protocol import Answer


class Moved(NamedTuple):
    text: str
    answer: Answer  # A span that is just the new name has no type.
    places: list[tuple[int, int]]  # Where the new name stands, marked or not.


def moved_elsewhere(text: str, answer: Answer, dice: Random) -> Moved | None:
    """Replaces one marked name in Latin letters wherever it stands, so `#KeralaFloods` changes with `Kerala`."""
    spans = [(span["start"], span["end"], span["type"]) for span in answer["spans"]]
    keys = [key for start, end, _ in spans if (key := fold(text[start:end])).isascii() and key]
    if not keys:
        return None
    old, new = dice.choice(keys), dice.choice(plain_names())
    places: list[tuple[int, int]] = []
    # From the end, so that the offsets still to come stay right.
    for first, last in reversed(list(_occurrences(Reading.of(text).words, old))):
        start, end = first.start, last.end
        if any(start < edge < end for span in spans for edge in span[:2]):
            continue
        name = _written_like(new if first.role == Role.PLAIN else new.replace(" ", ""), text[start:end])
        text, longer = text[:start] + name + text[end:], len(name) - (end - start)
        spans = [
            (
                left + longer * (left >= end),
                right + longer * (right >= end),
                "" if (left, right) == (start, end) else code,
            )
            for left, right, code in spans
        ]
        places = [(start, end + longer), *((left + longer, right + longer) for left, right in places)]
    moved = [{"start": start, "end": end, "text": text[start:end], "type": code} for start, end, code in spans]
    return Moved(text, {"spans": moved}, places) if places else None


def _occurrences(words: Sequence[Word], key: str) -> Iterator[tuple[Word, Word]]:
    """The first and last word of each."""
    done = 0
    for first in range(len(words)):
        spelt = ""
        for last in range(first, len(words) if first >= done else 0):
            spelt += fold(words[last].text)
            if spelt == key:
                done = last + 1
                yield words[first], words[last]
            if not spelt or spelt == key or not key.startswith(spelt):
                break


def _written_like(name: str, old: str) -> str:
    if old.islower():
        return name.lower()
    return name.upper() if old.isupper() and len(old) > len("NASA") else name
