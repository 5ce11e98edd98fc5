"""Ready-made settings for how a team shares its work."""

from dataclasses import dataclass
from typing import Any

from annotate.models import Project


@dataclass(frozen=True)
class TeamPreset:
    title: str
    description: str
    settings: dict[str, Any]  # Fields of `Project`, for `projects.configure`.


# Every preset sets the same fields, so that choosing one leaves nothing behind of another.
_SINGLE = {
    "overlap": 1,
    "overlap_share": 1.0,
    "max_overlap": 1,
    "min_agreement": 0.8,
    "lean": False,
    "merge_rule": Project.MergeRule.MAJORITY,
    "quiz_length": 0,
    "gold_share": 0.05,
    "min_trust": 0.7,
}

TEAM_PRESETS: dict[str, TeamPreset] = {
    "single": TeamPreset("One answer each", "Each post goes to one person, whose answer is the decision.", _SINGLE),
    "idrisi": TeamPreset(
        "IDRISI",
        "Three people answer each post, and up to eight while they agree under 80%. Two votes keep a span. "
        "Annotators pass a quiz, and are paused when their trust falls under 70%.",
        _SINGLE | {"overlap": 3, "max_overlap": 8, "merge_rule": Project.MergeRule.IDRISI, "quiz_length": 10},
    ),
    "lean": TeamPreset(
        "Lean",
        "One answer is enough when someone with proven trust agrees with the model. Other posts go to two people, "
        "and to more while they disagree. It needs gold questions.",
        _SINGLE
        | {"overlap": 2, "max_overlap": 5, "lean": True, "merge_rule": Project.MergeRule.WEIGHTED, "quiz_length": 10}
        # Two of three is agreement. A pause at 70% would stop too many careful people, for an unlucky quiz.
        | {"min_agreement": 0.6, "min_trust": 0.65},
    ),
}
