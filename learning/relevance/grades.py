"""The three grades, and the score that each stands for."""

from collections.abc import Mapping
from typing import Any

VALUES = {"not_related": 0.0, "related": 0.5, "relevant": 1.0}
NOT_RELATED, RELATED, RELEVANT = VALUES
DECIMALS = 6  # Of a suggestion's score.
TUNED_TAG = "score"  # The one output of an encoder that is fine-tuned on grades.


def score_of(answer: Mapping[str, Any]) -> float:
    """A suggestion has a score of its own. A person's answer has its grade's."""
    return answer.get("score", VALUES[answer["grade"]])


def nearest_grade(score: float) -> str:
    return min(VALUES, key=lambda grade: abs(VALUES[grade] - score))
