"""What examples that a head has not seen say of it: how sure it should be, and whether cleaning the text helps."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from learning.categories.features import PostFeatures, Rows
from learning.categories.head import Head, losses
from learning.protocol import Floats

FOLDS = 3
_USUAL = 1.3  # The sharpness that the head's penalty tends to call for.
_STEADINESS = 4.0  # How firmly it is held there until examples say otherwise.
_SHARPEST = 4.0
_CLEAR = 2.0  # Standard errors by which cleaning must win.


class Lesson(NamedTuple):
    features: PostFeatures
    target: Floats  # 1 for each of its labels.
    fold: int


def fitted(head: Head, anchor: Head, lessons: Sequence[Lesson], *, cleaned: bool) -> tuple[Head, bool]:
    rows = Rows.of([lesson.features for lesson in lessons], cleaned=cleaned)
    return head.refitted(anchor, rows, np.array([lesson.target for lesson in lessons]))


def log_odds(head: Head, lessons: Sequence[Lesson], *, cleaned: bool) -> Floats:
    rows = Rows.of([lesson.features for lesson in lessons], cleaned=cleaned)
    return rows.by_post(head.scores(rows)) - head.tilt


def cross_validate(
    start: Head, always: Sequence[Lesson], lessons: Sequence[Lesson], *, cleaned: bool
) -> Generator[None, None, Floats]:
    """Returns each lesson's log-odds from a head that was fitted without its fold. Pauses before each fit."""
    found = np.zeros((len(lessons), len(start.bias)), np.float32)
    folds = np.array([lesson.fold for lesson in lessons])
    for fold in np.unique(folds):
        yield
        rest = [lesson for lesson in lessons if lesson.fold != fold]
        head, _ = fitted(start, start, [*always, *rest], cleaned=cleaned)
        found[folds == fold] = log_odds(head, [lesson for lesson in lessons if lesson.fold == fold], cleaned=cleaned)
    return found


def sharpness(odds: Floats, targets: Floats, *, multiple: bool) -> float:
    """The factor, or inverse temperature, that makes held-out log-odds fit their answers best."""

    def loss(exponent: float) -> float:
        scaled = odds * np.float32(_USUAL * np.exp(exponent))
        return float(losses(scaled, targets, multiple=multiple).sum(dtype=np.float64)) + _STEADINESS * exponent**2

    bound = np.log(_SHARPEST)
    return _USUAL * float(
        np.exp(minimize_scalar(loss, bounds=(-bound, bound), method="bounded", options={"xatol": 0.01}).x)
    )


def cleaning_helps(whole: Floats, cleaned: Floats, targets: Floats, *, multiple: bool) -> bool:
    """Whether the held-out loss is clearly lower without place names, hashtags and stop words."""
    before, after = (
        losses(odds * np.float32(sharpness(odds, targets, multiple=multiple)), targets, multiple=multiple).sum(axis=1)
        for odds in (whole, cleaned)
    )
    gains = before - after
    return bool(gains.mean() > _CLEAR * gains.std() / len(gains) ** 0.5)
