"""A categories answer, `{"labels": [code, ...]}`: how it is checked, compared and merged."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from annotate.errors import Refused
from annotate.kinds.base import Answer, Ballot, Comparison, Merged, Unit
from annotate.kinds.choices import Choice
from annotate.kinds.nouns import Noun
from annotate.kinds.scoreboard import Measure, Scoreboard
from annotate.kinds.voting import SURE, chance_marked, polls
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.wording import gettext_noop


def validate(answer: object, text: str, codes: Collection[str], *, multiple: bool) -> Answer:
    given = answer.get("labels") if isinstance(answer, dict) else None
    if not isinstance(given, list):
        raise Refused(_('An answer is an object with a list of "labels".'))
    for code in given:
        if not isinstance(code, str) or code not in codes:
            raise Refused(
                _("Unknown label {code!r}. This project has: {codes}.").format(code=code, codes=", ".join(codes))
            )
    if not multiple and len(set(given)) != 1:
        raise Refused(
            _("A post takes exactly one label in this project, and this answer has {count}.").format(
                count=len(set(given))
            )
        )
    return {"labels": [code for code in codes if code in given]}


def tidy(answer: Answer) -> Answer:
    return {"labels": answer["labels"]}


def strength(answer: Answer, options: Sequence[Mapping[str, Any]] | None, codes: Collection[str]) -> float:
    """The chance that the post has any of these labels. A suggestion's `options` hold each label's."""
    if not options:
        return float(any(code in codes for code in answer["labels"]))
    return min(1.0, sum(option["chance"] for option in options if option["code"] in codes))


def strength_of_several(answer: Answer, options: Sequence[Mapping[str, Any]] | None, codes: Collection[str]) -> float:
    """The same where labels do not exclude one another, so that their chances do not add up."""
    return max((strength(answer, options, [code]) for code in codes), default=0.0)


class OneLabel(Choice):
    def codes(self, answer: Answer) -> list[str]:
        return list(answer[self.field])

    def with_codes(self, answer: Answer, codes: Sequence[str]) -> Answer:
        return {self.field: list(codes)}


class SeveralLabels(OneLabel):
    """Each label is a question of its own: does it apply?"""

    def units(self, answer: Answer) -> list[Unit]:
        return [Unit(code, "", code, "") for code in self.codes(answer)]

    def compare(self, first: Answer, second: Answer) -> Comparison:
        ours, theirs = set(self.codes(first)), set(self.codes(second))
        shared = 2 * len(ours & theirs)
        return Comparison(units=len(ours) + len(theirs), exact=shared, overlapping=shared, same=shared)

    def merge(self, ballot: Ballot) -> Merged:
        kept, reasons, doubts = set(), [], []
        for poll in polls([self.units(opinion.answer) for opinion in ballot.opinions]):
            name = ballot.label_names.get(poll.key, poll.key)
            why = gettext_noop("{count} of {total} chose it").format(count=poll.votes, total=len(poll.labels))
            support = poll.votes / len(poll.labels)
            doubtful = support == 0.5
            if ballot.rule == "weighted":
                support = chance_marked([label is not None for label in poll.labels], ballot.opinions)
                doubtful = max(support, 1 - support) < SURE
                why = gettext_noop("{why}, which weighted by reliability gives it a chance of {support:.0%}").format(
                    why=why, support=support
                )
            if doubtful:
                doubts.append(gettext_noop("{name} is in doubt: {why}.").format(name=name, why=why))
            elif not poll.unanimous:
                wording = (
                    gettext_noop("{name} is kept: {why}.")
                    if support > 0.5
                    else gettext_noop("{name} is dropped: {why}.")
                )
                reasons.append(wording.format(name=name, why=why))
            if support > 0.5:
                kept.add(poll.key)
        if doubts:
            return Merged(None, doubts)
        if not kept and all(self.codes(opinion.answer) for opinion in ballot.opinions):
            return Merged(None, [gettext_noop("Everyone gave a label, but no label has enough support.")])
        return Merged({self.field: [code for code in ballot.label_names if code in kept]}, reasons)

    def spoil(
        self, answer: Answer, text: str, codes: Sequence[str], random: Random, options: object = ()
    ) -> Answer | None:
        """Swaps one label for another, or adds one, or drops one."""
        right = self.codes(answer)
        others = [code for code in codes if code not in right]
        dropped = random.choice(right) if right and (not others or random.random() < 0.5) else None
        added = random.choice(others) if others else None
        return self.with_codes(answer, [code for code in codes if code == added or (code in right and code != dropped)])

    def scoreboard(self, noun: Noun) -> Scoreboard:
        """Kappa and alpha take each set of labels as one class. Label F1 gives credit for part of a set."""
        board = super().scoreboard(noun)
        return replace(
            board,
            measures={
                "typed_f1": Measure(
                    gettext_lazy("Label F1"), gettext_lazy("A label that one gives, the other gives too")
                ),
                **board.measures,
            },
            columns=("typed_f1", *board.columns),
            wide_columns=("typed_f1", *board.wide_columns),
            audit_columns={"typed_f1": gettext_lazy("Label F1"), **board.audit_columns},
            findings={
                "identical": gettext_lazy("{who} give the same set of labels {often}."),
                "typed_f1": gettext_lazy("A label that one gives, the other gives too {often}."),
            },
        )
