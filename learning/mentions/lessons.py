"""What a mentions project fine-tunes: a tagger of edges and types."""

from collections.abc import Sequence

from learning.lessons import FIRST, LATER, OUTSIDE, Lesson, Objective, Syllabus, span_tags
from learning.mentions.reading import Reading, covered
from learning.protocol import Answer


def mention_syllabus(codes: Sequence[str]) -> Syllabus:
    return Syllabus(Objective.SPANS, span_tags(codes), _lesson)


def _lesson(text: str, answer: Answer) -> Lesson | None:
    reading = Reading.of(text)
    tags = [OUTSIDE] * len(reading.words)
    # The longest comes last, so that of nested spans the outer one is taught.
    for span in sorted(answer["spans"], key=lambda span: span["end"] - span["start"]):
        words = covered(reading.words, span["start"], span["end"])
        for index in words:
            tags[index] = f"{FIRST if index == words[0] else LATER}-{span['type']}"
    return Lesson(reading.recased(), reading.hints(), tags) if tags else None
