"""What a mentions project fine-tunes: a tagger of edges and types."""

from collections.abc import Sequence
from random import Random

from learning.lessons import FIRST, LATER, OUTSIDE, Lesson, Objective, Syllabus, span_tags
from learning.mentions.reading import Reading, covered
from learning.mentions.renaming import moved_elsewhere
from learning.protocol import Answer

_LAYERS = 6
_UNLISTED = 0.5  # Of the names that stand in. A disaster's own villages are mostly on no list.


def mention_syllabus(codes: Sequence[str]) -> Syllabus:
    return Syllabus(Objective.SPANS, span_tags(codes), _lesson, _variant, _LAYERS)


def _lesson(text: str, answer: Answer) -> Lesson | None:
    return _tagged(Reading.of(text), answer)


def _variant(text: str, answer: Answer, dice: Random) -> Lesson | None:
    """Past events name a few places again and again. Without this a model learns those, and misses the next event's."""
    if not (moved := moved_elsewhere(text, answer, dice)):
        return None
    reading = Reading.of(moved.text)
    if dice.random() < _UNLISTED:
        renamed = {index for place in moved.places for index in covered(reading.words, *place)}
        reading = reading._replace(names=[name for name in reading.names if name.first not in renamed])
    return _tagged(reading, moved.answer)


def _tagged(reading: Reading, answer: Answer) -> Lesson | None:
    tags = [OUTSIDE] * len(reading.words)
    # The longest comes last, so that of nested spans the outer one is taught.
    for span in sorted(answer["spans"], key=lambda span: span["end"] - span["start"]):
        words = covered(reading.words, span["start"], span["end"])
        for index in words:
            edge = FIRST if index == words[0] else LATER
            tags[index] = f"{edge}-{span['type']}" if span["type"] else edge
    return Lesson(reading.recased(), reading.hints(), tags) if tags else None
