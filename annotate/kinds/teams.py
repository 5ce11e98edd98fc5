"""Ready-made settings for how a team shares its work. Each kind offers its own."""

from dataclasses import dataclass
from typing import Any

from django.utils.text import format_lazy
from django_stubs_ext import StrOrPromise

from annotate.kinds.nouns import Noun
from annotate.wording import gettext_lazy


@dataclass(frozen=True)
class TeamPreset:
    title: StrOrPromise
    description: StrOrPromise
    settings: dict[str, Any]  # Fields of `Project`, for `projects.configure`.


# Every preset sets the same fields, so that choosing one leaves nothing behind of another.
SINGLE = {
    "overlap": 1,
    "overlap_share": 1.0,
    "max_overlap": 1,
    "min_agreement": 0.8,
    "min_confidence": 1,
    "lean": False,
    "merge_rule": "majority",
    "quiz_length": 0,
    "gold_share": 0.05,
    "min_trust": 0.7,
}


def single(noun: Noun) -> TeamPreset:
    return TeamPreset(
        gettext_lazy("One answer each"),
        format_lazy(gettext_lazy("Each {noun} goes to one person, whose answer is the decision."), noun=noun.one),
        SINGLE,
    )


def lean(noun: Noun, merge_rule: str) -> TeamPreset:
    return TeamPreset(
        gettext_lazy("Lean"),
        format_lazy(
            gettext_lazy(
                "One answer is enough when someone with proven trust agrees with the model. "
                "Other {nouns} go to two people, and to more while they disagree. It needs gold questions."
            ),
            nouns=noun.many,
        ),
        SINGLE
        | {"overlap": 2, "max_overlap": 5, "lean": True, "merge_rule": merge_rule, "quiz_length": 10}
        # Two of three is agreement. A pause at 70% would stop too many careful people, for an unlucky quiz.
        | {"min_agreement": 0.6, "min_trust": 0.65},
    )
