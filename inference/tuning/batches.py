"""Lessons as rows of tokens, in batches of about equal length."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from random import Random
from typing import NamedTuple

import numpy as np

from inference.pieces import Cutter, windows
from inference.tuning.plan import Plan
from learning.lessons import Lesson

SIZE = 16
_SORTED_TOGETHER = 40  # Batches. More would waste less on padding, and mix the lessons less.
_VARIED = 0.45  # Of the lessons in the first pass. The last has none, and so ends on what people really marked.


class Row(NamedTuple):
    """One window of a lesson, with its opening and closing tokens."""

    lesson: Lesson
    ids: list[int]
    words: list[int]  # Each token's word, or -1.
    judged: list[int]  # The tokens that this window answers for.
    firsts: list[int]  # Those of them that start a word.


def rows_of(lessons: Iterable[Lesson], cutter: Cutter) -> Iterator[Row]:
    before, after = [-1] * len(cutter.opening), [-1] * len(cutter.closing)
    for lesson in lessons:
        ids, words = cutter.cut(lesson.words)
        starts = np.diff(words, prepend=-1) != 0
        for window, keep in windows(len(ids), cutter.window):
            kept = np.arange(keep.start, keep.stop)
            yield Row(
                lesson,
                [*cutter.opening, *ids[window], *cutter.closing],
                [*before, *words[window], *after],
                (kept + len(before)).tolist(),
                (kept[starts[window][keep]] + len(before)).tolist(),
            )


def passes(plan: Plan, cutter: Cutter, dice: Random) -> Iterator[list[Row]]:
    """The batches of every pass over the plan's lessons."""
    choices = [
        (list(rows_of([lesson], cutter)), variant and list(rows_of([variant], cutter)))
        for lesson, variant in zip_longest(plan.lessons, plan.variants)
    ]
    for to_come in reversed(range(plan.epochs)):
        share = _VARIED * to_come / max(1, plan.epochs - 1)
        shown = [varied if varied and dice.random() < share else real for real, varied in choices]
        yield from batches([row for rows in shown for row in rows], dice)


def batches(rows: Sequence[Row], dice: Random) -> list[list[Row]]:
    order, planned = dice.sample(rows, len(rows)), []
    for start in range(0, len(order), SIZE * _SORTED_TOGETHER):
        alike = sorted(order[start : start + SIZE * _SORTED_TOGETHER], key=lambda row: len(row.ids))
        planned += [alike[first : first + SIZE] for first in range(0, len(alike), SIZE)]
    return dice.sample(planned, len(planned))
