"""An evaluation's figures: overall, by event and by label."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, TypedDict

from django.utils.translation import gettext_lazy, gettext_noop

from annotate.kinds.base import Answer
from annotate.kinds.scrutiny import Mark, Scrutiny, scrutiny_of
from annotate.models import Project
from learning.metrics import Matches

_OUTCOME_TITLES = {
    "right": gettext_lazy("Right"),
    "missed": gettext_lazy("Missed"),
    "spurious": gettext_lazy("Spurious"),
    "too_long": gettext_lazy("Too long"),
    "too_short": gettext_lazy("Too short"),
    "shifted": gettext_lazy("Shifted"),
    "wrong_type": gettext_lazy("Wrong type"),
    "confused": gettext_lazy("Confused"),
    "abstained": gettext_lazy("Abstained"),
    "wrong_place": gettext_lazy("Wrong place"),
}


class Tested(NamedTuple):
    key: int  # The item, or the place in a file.
    event: str
    predicted: Answer
    expected: Answer


class SheetRow(TypedDict):
    key: str  # An event's name or a label's code. Empty for the whole.
    title: str
    size: int  # Items, or for a label the times that people gave it.
    scores: dict[str, float | None]  # PostgreSQL does not keep their order, so the sheet lists it.
    counts: dict[str, int]  # By outcome.


class Sheet(TypedDict):
    scores: list[str]
    label_scores: list[str]
    outcomes: list[str]
    overall: SheetRow
    mean_of_events: dict[str, float | None]
    events: list[SheetRow]
    labels: list[SheetRow]


def sheet_of(project: Project, tested: Sequence[Tested]) -> Sheet:
    """Of at least one item."""
    scrutiny = scrutiny_of(project.kind_name)
    marked = [(one, scrutiny.marks(one.predicted, one.expected)) for one in tested]
    by_event, by_label = defaultdict(list), defaultdict(list)
    for one, marks in marked:
        by_event[one.event].append((one, marks))
        for mark in marks:
            for code in {mark.predicted, mark.expected} - {""}:
                by_label[code].append(mark)
    overall = _row(scrutiny, "", marked)
    events = [_row(scrutiny, event, by_event[event]) for event in sorted(by_event)]
    labels = [_label_row(scrutiny, code, project.label_names.get(code, code), by_label[code]) for code in by_label]
    means = {
        name: [score for row in events if (score := row["scores"][name]) is not None] for name in overall["scores"]
    }
    return Sheet(
        scores=list(overall["scores"]),
        label_scores=[gettext_noop("Precision"), gettext_noop("Recall"), "F1"],
        outcomes=list(scrutiny.outcomes),
        overall=overall,
        mean_of_events={name: fmean(scores) if scores else None for name, scores in means.items()},
        events=events,
        labels=sorted(labels, key=lambda row: (-row["size"], row["key"])),
    )


def tag(outcome: str = "", label: str = "") -> str:
    """What `tags_of` holds for an example of this outcome, or this label, or both."""
    return f"\n{outcome}\t{label}\n"


def tags_of(marks: Sequence[Mark]) -> str:
    found = {tag(mark.outcome, label) for mark in marks for label in ("", _filed_under(mark))}
    return "".join(sorted(found | {tag("", code) for mark in marks for code in (mark.predicted, mark.expected)}))


def title_of(outcome: str) -> str:
    return str(_OUTCOME_TITLES.get(outcome) or outcome.replace("_", " ").capitalize())


def _filed_under(mark: Mark) -> str:
    return mark.expected or mark.predicted


def _row(scrutiny: Scrutiny, event: str, marked: Sequence[tuple[Tested, list[Mark]]]) -> SheetRow:
    counts = Counter(mark.outcome for _, marks in marked for mark in marks)
    return SheetRow(
        key=event,
        title=event or gettext_noop("All"),
        size=len(marked),
        scores=scrutiny.scores([(one.predicted, one.expected) for one, _ in marked]),
        counts={outcome: counts[outcome] for outcome in scrutiny.outcomes},
    )


def _label_row(scrutiny: Scrutiny, code: str, title: str, marks: Sequence[Mark]) -> SheetRow:
    counts = Counter(mark.outcome for mark in marks if _filed_under(mark) == code)
    predicted, expected = sum(mark.predicted == code for mark in marks), sum(mark.expected == code for mark in marks)
    right = counts["right"]
    scores = {
        "Precision": right / predicted if predicted else None,
        "Recall": right / expected if expected else None,
        "F1": Matches(right, predicted, expected).f1,
    }
    return SheetRow(
        key=code, title=title, size=expected, scores=scores, counts={name: counts[name] for name in scrutiny.outcomes}
    )
