"""Weighs each mention of a decision, and each that it may lack, by the model and by the event's other decisions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from annotate.folding import fold
from annotate.kinds.mentions.comparison import overlaps
from annotate.kinds.mentions.spans import tidy
from annotate.kinds.quoting import worded
from annotate.kinds.scrutiny import Case, Doubt, Usage, Wording, log_odds, outvoted, percent
from learning.mentions.features import PostFeatures
from learning.mentions.tagger import MentionLearner
from learning.mentions.words import Role, split_words
from learning.metrics import Span, outcome_of, paired
from learning.protocol import Prediction
from learning.wording import gettext_noop

UNMARKED, PARTLY = "", " "  # Treatments of a name. The others are its types.
_LONGEST_NAME = 12  # In words, or Chinese characters.


class Weight(NamedTuple):
    model: float
    votes: float
    start: float


# Chosen on IDRISI's California, Florence and Kerala events. See benchmarks/wrong_labels.py.
WEIGHTS = {
    "lacking": Weight(0.625, 0.5, 0),
    "needless": Weight(0.625, 0.25, -1),
    "edges": Weight(0.5, 0.25, 0.5),
    "type": Weight(0.375, 1, -1.5),
}


class Doubter:
    def __init__(self, cases: Sequence[Case], label_names: Mapping[str, str]) -> None:
        self._labels = label_names
        self._usage = Usage()
        self._names: dict[str, set[str]] = defaultdict(set)  # By event.
        for case in cases:
            post = _Post(case)
            self._names[case.event].update(filter(None, map(post.name, post.spans)))
        for case in cases:
            post = _Post(case)
            for span, treatment in post.occurrences(self._names[case.event]):
                self._usage.add(case, post.name(span), treatment)

    def doubts(
        self, case: Case, learner: MentionLearner, features: PostFeatures, prediction: Prediction
    ) -> Iterator[Doubt]:
        post, model = _Post(case), _Model(learner, features)
        lacking = [span for span, treatment in post.occurrences(self._names[case.event]) if treatment == UNMARKED]
        for ours, theirs in paired(prediction.answer, {"spans": post.spans}):
            if ours and not theirs and post.treatment(ours) == UNMARKED:
                lacking.append(ours)
            elif ours and theirs and outcome_of(ours, theirs) not in ("right", "wrong_type"):
                yield self._edges(post, model, ours, theirs)
        told: list[Span] = []
        weighed = [(self._lacking(post, model, span), span) for span in lacking]
        for doubt, span in sorted(weighed, key=lambda pair: -pair[0].strength):
            if not any(overlaps(span, other) for other in told):
                told.append(span)
                yield doubt
        for span in post.spans:
            yield self._needless(post, model, span)
            yield from self._type(post, model, span)

    def _lacking(self, post: "_Post", model: "_Model", span: Span) -> Doubt:
        marked, unmarked, chance = *self._votes(post, span), model.chance(span)
        said = gettext_noop("“{quote}” is not marked. The model gives it {chance} as a place.")
        wording = worded(said, quote=_quote(span), chance=percent(chance))
        wording += _tally(
            gettext_noop("It is marked {count} of {total} other times in the event."), marked, marked + unmarked
        )
        return Doubt(_weighed("lacking", log_odds(chance), outvoted(marked, unmarked)), wording)

    def _needless(self, post: "_Post", model: "_Model", span: Span) -> Doubt:
        marked, unmarked, chance = *self._votes(post, span), model.chance(span)
        said = gettext_noop("“{quote}” is marked. The model gives it {chance} as a place.")
        wording = worded(said, quote=_quote(span), chance=percent(chance))
        wording += _tally(
            gettext_noop("It is left unmarked {count} of {total} other times in the event."),
            unmarked,
            marked + unmarked,
        )
        return Doubt(_weighed("needless", -log_odds(chance), outvoted(unmarked, marked)), wording)

    def _edges(self, post: "_Post", model: "_Model", ours: Span, theirs: Span) -> Doubt:
        odds = model.preference(ours, theirs)
        # Only where the longer one's words stand did people have the choice.
        longer = max(ours, theirs, key=lambda span: span["end"] - span["start"])
        others = self._usage.elsewhere(post.case, post.name(longer))
        whole, partly = self._votes(post, longer)[0], others[PARTLY]
        against, alike = (whole, partly) if longer is ours else (partly, whole)
        said = gettext_noop("The model marks “{ours}”, and the decision “{theirs}”.")
        wording = worded(said, ours=_quote(ours), theirs=_quote(theirs))
        if post.name(ours) != post.name(theirs):  # Names hold no punctuation.
            tally = (
                gettext_noop("“{quote}” is marked whole {count} of {total} other times in the event.")
                if longer is ours
                else gettext_noop("“{quote}” is marked with other edges {count} of {total} other times in the event.")
            )
            wording += _tally(tally, against, against + alike, quote=_quote(longer))
        return Doubt(_weighed("edges", odds, outvoted(against, alike)), wording)

    def _type(self, post: "_Post", model: "_Model", span: Span) -> Iterator[Doubt]:
        given, others = span["type"], self._usage.elsewhere(post.case, post.name(span))
        chances = dict(zip(self._labels, model.types(span), strict=False))
        if given not in chances or len(chances) < 2:
            return

        def strength(code: str) -> float:
            odds = log_odds(chances[code] / (chances[code] + chances[given]))
            return _weighed("type", odds, outvoted(others[code], others[given]))

        rival = max((code for code in chances if code != given), key=strength)
        name, typed = self._labels[rival], sum(others[code] for code in chances)
        said = gettext_noop("“{quote}” is marked as {given}. The model gives {name} {chance}.")
        wording = worded(said, quote=_quote(span), given=self._labels[given], name=name, chance=percent(chances[rival]))
        tally = gettext_noop("It is marked as {name} {count} of {total} other times in the event.")
        yield Doubt(strength(rival), wording + _tally(tally, others[rival], typed, name=name))

    def _votes(self, post: "_Post", span: Span) -> tuple[int, int]:
        """How many other posts have these words marked, and how many unmarked."""
        others = self._usage.elsewhere(post.case, post.name(span))
        return others.total() - others[UNMARKED] - others[PARTLY], others[UNMARKED]


class _Post:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.spans: list[Span] = tidy(case.answer)["spans"]
        words = (word for word in split_words(case.question) if word.role not in (Role.PUNCTUATION, Role.ADDRESS))
        self._words = [(word.start, word.end, fold(word.text)) for word in words]

    def name(self, span: Span) -> str:
        return " ".join(text for start, end, text in self._words if start < span["end"] and span["start"] < end)

    def treatment(self, span: Span) -> str:
        over = [other for other in self.spans if overlaps(span, other)]
        whole = (other["type"] for other in over if self.name(other) == self.name(span))
        return next(whole, PARTLY if over else UNMARKED)

    def occurrences(self, names: set[str]) -> Iterator[tuple[Span, str]]:
        """Where any of these names stands, and how the decision treats it there."""
        for first, (start, _, _) in enumerate(self._words):
            name = ""
            for _, end, text in self._words[first : first + _LONGEST_NAME]:
                name = f"{name} {text}".lstrip()
                if name in names:
                    span = {"start": start, "end": end}
                    yield span, self.treatment(span)


class _Model:
    def __init__(self, learner: MentionLearner, features: PostFeatures) -> None:
        self._learner, self._features = learner, features
        self._inside, self._joined = learner.word_chances(features)

    def chance(self, span: Span) -> float:
        inside = self._inside[slice(*self._covered(span))]
        return float(inside.mean()) if len(inside) else 0

    def types(self, span: Span) -> list[float]:
        first, stop = self._covered(span)
        return self._learner.type_chances(self._features, first, stop).clip(1e-9).tolist() if first < stop else []

    def preference(self, one: Span, other: Span) -> float:
        """Log-odds for the first's edges, from the words that only one of the two has."""
        (first, stop), (other_first, other_stop) = self._covered(one), self._covered(other)
        odds = 0.0
        for word in {*range(first, stop)} ^ {*range(other_first, other_stop)}:
            # A word before the shared ones is held by the next one's join, and a word after them by its own.
            join = min(word + (word < max(first, other_first)), len(self._joined) - 1)
            odds += log_odds(self._inside[word] * self._joined[join]) * (1 if first <= word < stop else -1)
        return float(np.clip(odds, log_odds(0), log_odds(1)))

    def _covered(self, span: Span) -> tuple[int, int]:
        starts, ends = self._features.offsets.T
        return int((ends <= span["start"]).sum()), int((starts < span["end"]).sum())


def _weighed(fault: str, model: float, votes: float) -> float:
    weight = WEIGHTS[fault]
    return weight.model * model + weight.votes * votes + weight.start


def _quote(span: Span) -> tuple[int, int]:
    return span["start"], span["end"]


def _tally(sentence: str, count: int, total: int, **parts: str | tuple[int, int]) -> Wording:
    return worded(f" {sentence}", count=f"{count:,}", total=f"{total:,}", **parts) if count else []
