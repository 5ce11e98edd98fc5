"""Lessons as rows of tokens, in batches of about equal length."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from inference.pieces import Cutter, windows
from learning.lessons import Lesson

SIZE = 16
_SORTED_TOGETHER = 40  # Batches. More would waste less on padding, and mix the lessons less.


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


def batches(rows: Sequence[Row], epochs: int, dice: Random) -> list[list[Row]]:
    planned = []
    for _ in range(epochs):
        order, epoch = dice.sample(rows, len(rows)), []
        for start in range(0, len(order), SIZE * _SORTED_TOGETHER):
            alike = sorted(order[start : start + SIZE * _SORTED_TOGETHER], key=lambda row: len(row.ids))
            epoch += [alike[first : first + SIZE] for first in range(0, len(alike), SIZE)]
        planned += dice.sample(epoch, len(epoch))
    return planned
