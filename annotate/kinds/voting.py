"""Counts votes on the units of any kind's answers. A kind's merge rule adds what only it knows, such as overlap."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotate.kinds.base import Answer, Kind, Opinion, Unit
from learning.reliability import Question, Vote, fit, posterior

SURE = 0.75  # Under this chance of being right, the weighted rule declines.
_MARKED, _LEFT = "marked", "left"


@dataclass(frozen=True)
class Poll:
    """How everyone who answered an item voted on one unit."""

    key: str
    name: str
    labels: Sequence[str | None]  # One for each answer; None where it lacks the unit.

    @property
    def votes(self) -> int:
        return len(self.labels) - self.labels.count(None)

    @property
    def unanimous(self) -> bool:
        return len(set(self.labels)) == 1

    @property
    def label_votes(self) -> Counter[str]:
        return Counter(label for label in self.labels if label is not None)

    @property
    def presence(self) -> list[str]:
        return [_LEFT if label is None else _MARKED for label in self.labels]


def aligned(kind: Kind, answers: Sequence[Answer]) -> list[list[Unit]]:
    """Each answer's units. Answers that mean the same, such as two entries for a town, vote alike."""
    return [kind.units(next(first for first in answers if kind.compare(first, one).identical)) for one in answers]


def polls(answers: Sequence[Sequence[Unit]]) -> list[Poll]:
    """One for each unit that any of the answers has."""
    labels = [{unit.key: unit.label for unit in units} for units in answers]
    names = {unit.key: unit.name for units in answers for unit in units}
    return [Poll(key, name, [given.get(key) for given in labels]) for key, name in names.items()]


def leaders(scores: Mapping[str, float]) -> list[str]:
    """Those with the highest score: more than one in a tie."""
    return sorted(name for name, score in scores.items() if score == max(scores.values()))


def agreement(answers: Sequence[Sequence[Unit]], trusts: Sequence[float]) -> float:
    """The share of trust behind the leading vote, on the unit where that share is lowest."""
    weights = [max(trust, 0.01) for trust in trusts]
    shares = (
        max(sum(w for w, vote in zip(weights, poll.labels, strict=True) if vote == side) for side in set(poll.labels))
        for poll in polls(answers)
    )
    return min(shares, default=sum(weights)) / sum(weights)


def chance_marked(marked: Sequence[bool], opinions: Sequence[Opinion]) -> float:
    """The chance that a thing belongs in the answer, given who marked it."""
    votes = [_vote(_MARKED if it else _LEFT, each, "presence") for it, each in zip(marked, opinions, strict=True)]
    return posterior(votes, 2).get(_MARKED, 0.0)


def label_chances(poll: Poll, opinions: Sequence[Opinion], label_count: int) -> dict[str, float]:
    given = zip(poll.labels, opinions, strict=True)
    return posterior([_vote(label, each, "labels") for label, each in given if label is not None], label_count)


def fit_reliabilities(
    items: Iterable[Mapping[int, Sequence[Unit]]], trusts: Mapping[int, float], label_count: int
) -> dict[int, dict[str, Any]]:
    """Each person's `Opinion.reliability`, from every item's answers by person."""
    presence: list[Question] = []
    labels: list[Question] = []
    for answers in items:
        # Polls cover only what someone marked. Without credit for the rest of the post, every stray mark would
        # look like a habit.
        presence.append(tuple((person, _LEFT) for person in answers))
        for poll in polls(list(answers.values())):
            presence.append(tuple(zip(answers, poll.presence, strict=True)))
            given = zip(answers, poll.labels, strict=True)
            labels.append(tuple((person, label) for person, label in given if label is not None))
    of_presence, of_labels = fit(presence, trusts, 2), fit(labels, trusts, label_count)
    return {person: {"presence": of_presence[person], "labels": of_labels[person]} for person in trusts}


def _vote(given: str, opinion: Opinion, about: str) -> Vote:
    return Vote(given, opinion.trust, opinion.reliability.get(about, {}))
