"""What examples that a head has not seen say of it: how sure it should be, and whether cleaning the text helps."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from learning.categories.features import PostFeatures, Rows
from learning.categories.head import Head, class_weights, losses, several
from learning.protocol import Floats

FOLDS = 3
_USUAL = 1.3  # The sharpness that the head's penalty tends to call for.
_STEADINESS = 4.0  # How firmly it is held there until examples say otherwise.
_STALE = 0.25  # A round is due when this share of the examples has changed.
_EXAMPLES_A_STEP = 4000  # Summed over the fits of one step, of which there is at least one.
_TRICKLE = 50  # Examples between two fits. More than this, or than there were before, were imported.
_FEWEST_TO_CLEAN = 50
_USUAL_INDEPENDENCE = 0.6
_CLEAR = 2.0  # Standard errors by which cleaning must win.


class Lesson(NamedTuple):
    features: PostFeatures
    target: Floats  # 1 for each of its labels.
    fold: int


def fitted(head: Head, anchor: Head, lessons: Sequence[Lesson], *, cleaned: bool) -> tuple[Head, bool]:
    rows = Rows.of([lesson.features for lesson in lessons], cleaned=cleaned)
    return head.refitted(anchor, rows, np.array([lesson.target for lesson in lessons]))


class Validator:
    """Keeps `sharpness`, `cleaned` and `held_out` up to date, a bounded amount of work at a time.

    `cleaning` is "keep", "remove" or "auto".
    """

    def __init__(self, cleaning: str, *, multiple: bool) -> None:
        self.cleaning = cleaning
        self.cleaned = cleaning == "remove"
        self.sharpness = 1.0  # The inverse of a temperature: what log-odds are multiplied by.
        # With several labels, one that is wrongly given is often another one missed. So the product of their chances
        # understates the chance that all are right, until it is raised to this power.
        self.independence = _USUAL_INDEPENDENCE
        self.held_out: dict[int, Floats] = {}  # Each example's log-odds from a head that had not learned it.
        self.foreseen: dict[int, Floats] = {}  # The same from the head just before it, if it came in a trickle.
        self.changes = 0  # To the examples, since a round last began.
        self._multiple = multiple
        self._round: Iterator[None] | None = None

    def forget(self, key: int) -> None:
        self.held_out.pop(key, None)
        self.foreseen.pop(key, None)

    def foresee(self, head: Head, lessons: Mapping[int, Lesson], *, restored: bool) -> None:
        """Scores the examples that the head is about to learn. A `restored` one may have met them before."""
        if new := {key: lesson for key, lesson in lessons.items() if key not in self.held_out}:
            odds = dict(zip(new, _log_odds(head, list(new.values()), cleaned=self.cleaned), strict=True))
            self.held_out |= odds
            if len(new) <= min(_TRICKLE, len(lessons) / 2) and not restored:
                self.foreseen |= odds

    def advance(self, prior: Head, always: Sequence[Lesson], lessons: Mapping[int, Lesson]) -> bool:
        """Goes on with a round of cross-validation, or begins one that is due. Says whether none is left under way."""
        if self._round is None and lessons and self.changes > _STALE * len(lessons):
            self.changes, self._round = 0, self._validate(prior, always, lessons)
            next(self._round)
        fits = max(1, _EXAMPLES_A_STEP // max(1, len(lessons)))
        if self._round and len(list(islice(self._round, fits))) < fits:
            self._round = None
        return self._round is None

    def _validate(self, prior: Head, always: Sequence[Lesson], current: Mapping[int, Lesson]) -> Iterator[None]:
        keys, lessons = list(current), list(current.values())
        targets = np.array([lesson.target for lesson in lessons])
        cleaned = self.cleaning == "remove"
        odds = yield from _cross_validate(prior, always, lessons, cleaned=cleaned)
        if self.cleaning == "auto" and len(lessons) >= _FEWEST_TO_CLEAN:
            rival = yield from _cross_validate(prior, always, lessons, cleaned=True)
            gains = self._losses(odds, targets) - self._losses(rival, targets)
            if gains.mean() > _CLEAR * gains.std() / len(gains) ** 0.5:
                cleaned, odds = True, rival
        self.cleaned = cleaned
        self.held_out |= {
            key: row for key, lesson, row in zip(keys, lessons, odds, strict=True) if current.get(key) is lesson
        }

        # An example that the queue picked lies where the others leave most doubt, so its fold makes the model seem
        # worse than it is. What was foreseen of it has no such bias, though the earlier half of that is out of date.
        self.foreseen = {key: row for key, row in self.foreseen.items() if key in current}
        stale = set(islice(self.foreseen, len(self.foreseen) // 2))
        fair = np.array([self.foreseen.get(key, row) for key, row in zip(keys, odds, strict=True)])
        counted = np.array([key not in stale for key in keys])
        self.sharpness = self._best_sharpness(fair[counted], targets[counted])
        if prior.tags is not None:  # The encoder was fine-tuned on these very examples, so no fold is new to it.
            self.sharpness = min(self.sharpness, 1.0)
        elif self._multiple:
            self.independence = self._best_independence(fair[counted], targets[counted])

    def _losses(self, odds: Floats, targets: Floats) -> Floats:
        scaled = odds * np.float32(self._best_sharpness(odds, targets))
        return losses(scaled, targets, multiple=self._multiple).sum(axis=1)

    def _best_sharpness(self, odds: Floats, targets: Floats) -> float:
        def loss(exponent: float) -> float:
            each = losses(odds * np.float32(_USUAL * np.exp(exponent)), targets, multiple=self._multiple)
            return float(each.sum(dtype=np.float64)) + _STEADINESS * exponent**2

        best = minimize_scalar(loss, bounds=(-3, 1), method="bounded", options={"xatol": 0.01})
        return _USUAL * float(np.exp(best.x))

    def _best_independence(self, odds: Floats, targets: Floats) -> float:
        tilt = np.log(class_weights(targets, multiple=True))
        chosen = several(odds + tilt, never_empty=bool(targets.any(axis=1).all()))
        right = (chosen == (targets > 0)).all(axis=1)
        doubts = losses(odds * np.float32(self.sharpness), chosen.astype(np.float32), multiple=True).sum(axis=1) + 1e-6

        def loss(power: float) -> float:
            each = np.where(right, power * doubts, -np.log(-np.expm1(-power * doubts)))
            return float(each.sum(dtype=np.float64) + _STEADINESS * np.log(power / _USUAL_INDEPENDENCE) ** 2)

        return float(minimize_scalar(loss, bounds=(0.05, 1.5), method="bounded", options={"xatol": 0.01}).x)


def _cross_validate(
    prior: Head, always: Sequence[Lesson], lessons: Sequence[Lesson], *, cleaned: bool
) -> Generator[None, None, Floats]:
    """Returns each lesson's log-odds from a head that was fitted without its fold. Pauses before each fit."""
    found = np.zeros((len(lessons), len(prior.bias)), np.float32)
    folds = np.array([lesson.fold for lesson in lessons])
    for fold in np.unique(folds):
        yield
        rest = [lesson for lesson in lessons if lesson.fold != fold]
        head, _ = fitted(prior, prior, [*always, *rest], cleaned=cleaned)
        found[folds == fold] = _log_odds(head, [lesson for lesson in lessons if lesson.fold == fold], cleaned=cleaned)
    return found


def _log_odds(head: Head, lessons: Sequence[Lesson], *, cleaned: bool) -> Floats:
    rows = Rows.of([lesson.features for lesson in lessons], cleaned=cleaned)
    return rows.by_post(head.scores(rows)) - head.tilt
