"""The best members, weighted by their cross-validated F1, and how far to trust them against the movement rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learning.evacuation.features import Features, View
from learning.evacuation.members import Batch, Member, try_all
from learning.evacuation.rule import Verdict
from learning.evacuation.timeline import LABELS
from learning.protocol import Arrays, Floats, Integers

SIZE = 20  # The paper's ensemble was best at about this many.
_EVEN = 1 / len(LABELS)
_RULE_SHARE = 0.4  # Until the labels say otherwise.
_BLEND_PENALTY = 2.0
_FEW = (
    100  # With far fewer authors than this, the penalty is much greater: a chance run of labels would steer the blend.
)
_LEAST_CHANCE = 0.02


def macro_f1(predicted: Integers, expected: Integers) -> float:
    """Over the labels that are expected. It is the categories' measure, on arrays, for 48 members at every fit."""
    counts = np.bincount(expected * len(LABELS) + predicted, minlength=len(LABELS) ** 2).reshape(len(LABELS), -1)
    return float((2 * counts.diagonal() / np.maximum(counts.sum(0) + counts.sum(1), 1))[counts.any(axis=1)].mean())


def rule_chances(verdicts: Sequence[Verdict]) -> Floats:
    rows = [[one.chance if label == one.label else (1 - one.chance) / 2 for label in LABELS] for one in verdicts]
    return np.array(rows, np.float32)


@dataclass(frozen=True)
class Ensemble:
    members: list[Member]  # The best first.
    weights: Floats  # They add up to 1.
    centre: Floats  # The mean vector of the posts that it learned from.
    blend: Floats  # From `_blend_inputs` to labels.
    examples: int

    @classmethod
    def fit(cls, authors: Sequence[Features], labels: Integers, period_days: int) -> "Ensemble":
        """Members are chosen and weighted on these authors alone, each scored by a model that did not see them."""
        batch = Batch(authors)
        trials = list(try_all(batch, labels, period_days))
        f1 = np.array([macro_f1(trial.held_out.argmax(axis=1), labels) for trial in trials], np.float32) + 1e-3
        chosen = np.argsort(-f1, kind="stable")[:SIZE]
        weights = f1[chosen] / f1[chosen].sum()

        inputs = _blend_inputs(np.tensordot(weights, [trials[index].held_out for index in chosen], 1), authors)
        prior = np.zeros((inputs.shape[1], len(LABELS)), np.float32)
        prior[: 2 * len(LABELS)] = np.kron([[1 - _RULE_SHARE], [_RULE_SHARE]], np.eye(len(LABELS)))
        errors = np.eye(len(LABELS))[labels] - _EVEN - inputs @ prior
        penalty = _BLEND_PENALTY * (1 + _FEW / len(authors))
        shift = np.linalg.solve(inputs.T @ inputs + penalty * np.eye(len(prior)), inputs.T @ errors)
        members = [trials[index].member(batch) for index in chosen]
        return cls(members, weights, batch.centre, (prior + shift).astype(np.float32), len(authors))

    def member_scores(self, authors: Sequence[Features]) -> Floats:
        """By member, author and label."""
        batch = Batch(authors, self.centre)
        return np.array([member.scores(batch) for member in self.members])

    def vote(self, member_scores: Floats) -> Floats:
        """The paper's ensemble, which knows nothing of the rule."""
        return np.tensordot(self.weights, member_scores, 1)

    def chances(self, member_scores: Floats, authors: Sequence[Features]) -> Floats:
        """Least squares on labels of 0 and 1 estimates chances, but can overshoot."""
        chances = np.maximum(_blend_inputs(self.vote(member_scores), authors) @ self.blend + _EVEN, _LEAST_CHANCE)
        return chances / chances.sum(axis=1, keepdims=True)

    def telling_post(self, author: Features, label: int) -> int | None:
        """The key of the post whose wording speaks most for this label, if any does."""
        batch = Batch([author], self.centre)
        support = self.weights @ [member.post_scores(batch)[:, label] for member in self.members]
        return int(batch.keys[support.argmax()]) if support.max(initial=0) > 0 else None

    def state(self) -> Arrays:
        arrays = {"weights": self.weights, "centre": self.centre, "blend": self.blend}
        for number, member in enumerate(self.members):
            arrays |= {f"{name}{number}": getattr(member, name) for name in ("bias", "spatial", "text")}
        sorts, views = zip(*((member.sort, member.view) for member in self.members), strict=True)
        return arrays | {"sorts": np.array(sorts), "views": np.array(views), "examples": np.array(self.examples)}

    @classmethod
    def restored(cls, state: Arrays) -> "Ensemble":
        members = [
            Member(sort, View(*view), *(state[f"{name}{number}"] for name in ("bias", "spatial", "text")))
            for number, (sort, view) in enumerate(zip(state["sorts"].tolist(), state["views"].tolist(), strict=True))
        ]
        return cls(members, state["weights"], state["centre"], state["blend"], int(state["examples"]))


def _blend_inputs(vote: Floats, authors: Sequence[Features]) -> Floats:
    chances = rule_chances([author.verdict for author in authors])
    said = np.eye(len(LABELS))[chances.argmax(axis=1)]
    # The rule's word is worth less with no home, and "unclear" is less likely of an author who wrote a lot.
    plenty = [(author.housed - 0.5, np.log1p(len(author.hours)) / 2 - 1) for author in authors]
    return np.hstack([vote, chances - _EVEN, said / 2, plenty], dtype=np.float32)
