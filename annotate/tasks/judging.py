"""Puts many of a project's items to one learner, in a job that shows how far it is."""

from collections.abc import Iterator, Sequence
from typing import Any

from annotate.jobs.running import Attempt
from annotate.queries.asking import questions_of
from learning.protocol import Learner, Prediction

_BATCH = 200


class Judge:
    def __init__(self, attempt: Attempt, learner: Learner[Any, Any]) -> None:
        self._attempt, self._learner = attempt, learner

    def batches(self, ids: Sequence[int], activity: str) -> Iterator[Sequence[int]]:
        for start in range(0, len(ids), _BATCH):
            self._attempt.report(activity, start, len(ids))
            yield ids[start : start + _BATCH]

    def features(self, batch: Sequence[int]) -> dict[int, Any]:
        """Without any item that has since been removed."""
        return {pk: self._learner.encode(asked) for pk, asked in questions_of(self._attempt.project, batch).items()}

    def predictions(self, batch: Sequence[int]) -> dict[int, Prediction]:
        return {pk: self._learner.predict(features) for pk, features in self.features(batch).items()}

    def predict(self, ids: Sequence[int], activity: str) -> dict[int, Prediction]:
        return {pk: one for batch in self.batches(ids, activity) for pk, one in self.predictions(batch).items()}
