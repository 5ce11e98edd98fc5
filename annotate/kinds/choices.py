"""What kinds share whose answer picks one of the project's labels for the whole item."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from random import Random

from django.utils.text import format_lazy

from annotate.kinds.base import Answer, Ballot, Comparison, Merged, Unit
from annotate.kinds.nouns import Noun
from annotate.kinds.scoreboard import GOOD, Measure, Pairs, Scoreboard
from annotate.kinds.teams import SINGLE, TeamPreset, lean, single
from annotate.kinds.voting import SURE, label_chances, polls
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.agreement import alpha, alpha_counts, cohen, cohen_counts, fleiss, fleiss_counts, share_counts
from learning.agreement_intervals import Counts, Estimate
from learning.wording import gettext_noop

MERGE_RULES = {
    "majority": gettext_lazy("Majority; without one, review"),
    "weighted": gettext_lazy("Weighted by reliability (Dawid–Skene)"),
}


def team_presets(noun: Noun) -> dict[str, TeamPreset]:
    return {
        "single": single(noun),
        "vote": TeamPreset(
            gettext_lazy("Vote"),
            format_lazy(
                gettext_lazy(
                    "Two people answer each {noun}, and a third if they differ. Without a majority it goes to review."
                ),
                noun=noun.one,
            ),
            SINGLE | {"overlap": 2, "max_overlap": 3},
        ),
        "lean": lean(noun, "weighted"),
    }


@dataclass(frozen=True)
class Choice:
    """Its methods are a `Kind`'s fields, for answers that hold a label's code under `field`."""

    field: str
    ranks: Mapping[str, float] | None = None  # By code, if the labels have an order.

    def codes(self, answer: Answer) -> list[str]:
        return [answer[self.field]]

    def with_codes(self, answer: Answer, codes: Sequence[str]) -> Answer:
        return {**answer, self.field: codes[0]}

    def units(self, answer: Answer) -> list[Unit]:
        return [Unit("choice", "", code, "") for code in self.codes(answer)[:1]]

    def compare(self, first: Answer, second: Answer) -> Comparison:
        """Half right: the neighbouring label, where labels have an order."""
        one, other = self.verdict(first), self.verdict(second)
        order = sorted(self.ranks, key=self.ranks.__getitem__) if self.ranks else []
        near = one == other or (bool(order) and abs(order.index(one) - order.index(other)) == 1)
        return Comparison(units=2, exact=2 * near, overlapping=2 * near, same=2 * (one == other))

    def merge(self, ballot: Ballot) -> Merged:
        """The answer is that of the most trusted person who gave the winning label."""
        (poll,) = polls([self.units(opinion.answer) for opinion in ballot.opinions])
        votes = poll.label_votes
        tally = ", ".join(
            gettext_noop("{count} for {label}").format(count=count, label=ballot.label_names.get(code, code))
            for code, count in votes.most_common()
        )
        if ballot.rule == "weighted":
            chances = label_chances(poll, ballot.opinions, len(ballot.label_names))
            winner = max(chances, key=chances.__getitem__)
            settled = chances[winner] >= SURE
            name = ballot.label_names.get(winner, winner)
            why = gettext_noop("Votes: {tally}. Weighted by reliability, {name} has a chance of {chance:.0%}.").format(
                tally=tally, name=name, chance=chances[winner]
            )
        else:
            winner, count = votes.most_common(1)[0]
            settled = 2 * count > len(ballot.opinions)
            why = (
                gettext_noop("Votes: {tally}.").format(tally=tally)
                if settled
                else gettext_noop("No label has a majority: {tally}.").format(tally=tally)
            )
        if not settled:
            return Merged(None, [why])
        side = [opinion for opinion, code in zip(ballot.opinions, poll.labels, strict=True) if code == winner]
        return Merged(max(side, key=lambda opinion: opinion.trust).answer, [] if poll.unanimous else [why])

    def render(self, text: str, answer: Answer, label_names: Mapping[str, str], differing: Collection[str]) -> str:
        chips = [
            f'<bdi class="chip{" differs" * (unit.key in differing)}">'
            f"{escape(label_names.get(unit.label, unit.label))}</bdi>"
            for unit in self.units(answer)
        ]
        shown = "".join(chips) or f"<i>{escape(_('No label applies'))}</i>"
        return f'{escape(text)}<span class="chips">{shown}</span>'

    def spoil(
        self, answer: Answer, text: str, codes: Sequence[str], random: Random, options: object = ()
    ) -> Answer | None:
        """Where labels have an order it takes the farthest, since careful people differ on neighbours."""
        (right,) = self.codes(answer)
        others = [code for code in codes if code != right]
        if ranks := self.ranks:
            farthest = max(abs(ranks[code] - ranks[right]) for code in codes)
            others = [code for code in others if abs(ranks[code] - ranks[right]) == farthest]
        return self.with_codes(answer, [random.choice(others)]) if others else None

    def verdict(self, answer: Answer) -> str:
        """The answer as one class, for chance-corrected agreement."""
        return "+".join(sorted(self.codes(answer)))

    def scoreboard(self, noun: Noun) -> Scoreboard:
        alpha_name = "ordinal_alpha" if self.ranks else "alpha"
        about_alpha = (
            Measure(
                gettext_lazy("Ordinal alpha"),
                gettext_lazy("Krippendorff’s, where a near miss counts less than a far one"),
                of_group=True,
                formula=partial(alpha, level="ordinal"),
            )
            if self.ranks
            else Measure(
                gettext_lazy("Krippendorff’s alpha"),
                gettext_lazy("Beyond chance, any group size"),
                of_group=True,
                formula=alpha,
            )
        )
        return Scoreboard(
            measures={
                "identical": Measure(
                    gettext_lazy("Observed agreement"),
                    gettext_lazy("The same answer"),
                    percent=True,
                    short=gettext_lazy("Same answer"),
                ),
                "cohen": Measure(
                    gettext_lazy("Cohen’s kappa"), gettext_lazy("Beyond chance, pair by pair"), formula=cohen
                ),
                "fleiss": Measure(
                    gettext_lazy("Fleiss’ kappa"),
                    gettext_lazy("Beyond chance, as one group"),
                    of_group=True,
                    formula=fleiss,
                ),
                alpha_name: about_alpha,
            },
            count=self._count_pairs,
            count_group=self._count_group,
            columns=("identical", "cohen"),
            wide_columns=("identical", "cohen", "fleiss", alpha_name),
            audit_columns={"identical": gettext_lazy("Answer right"), "cohen": gettext_lazy("Cohen’s kappa")},
            charted=("identical", alpha_name),
            ranking="identical",
            graded=("identical", alpha_name),
            findings={"identical": gettext_lazy("{who} give the same answer {often}.")},
            sample=format_lazy(gettext_lazy("{nouns} that two people answered"), nouns=noun.many),
            unmeasured=format_lazy(gettext_lazy("No {noun} has answers from two people yet."), noun=noun.one),
            kappa=(
                "cohen",
                gettext_lazy(
                    "Kappa and alpha are undefined while only one label is in use: chance alone would give full "
                    "agreement."
                ),
            ),
            advise=_advise,
        )

    def _count_pairs(self, pairs: Pairs) -> dict[str, Counts]:
        verdicts = [(self.verdict(one), self.verdict(other)) for one, other in pairs]
        compared = [self.compare(*pair) for pair in pairs]
        return {
            "identical": share_counts(sum(one == other for one, other in verdicts), len(pairs)),
            "typed_f1": share_counts(sum(each.same for each in compared), sum(each.units for each in compared)),
            "cohen": cohen_counts(verdicts),
        }

    def _count_group(self, answers: Sequence[Answer]) -> dict[str, Counts]:
        verdicts = [self.verdict(answer) for answer in answers]
        counts = {"fleiss": fleiss_counts([verdicts])}
        if ranks := self.ranks:
            return counts | {"ordinal_alpha": alpha_counts([[str(ranks[code]) for code in verdicts]], "ordinal")}
        return counts | {"alpha": alpha_counts([verdicts])}


def _advise(figures: Mapping[str, Estimate]) -> list[str]:
    kappa = figures["cohen"].value
    if kappa is None or kappa >= GOOD:
        return []
    return [
        _(
            "Beyond chance, they agree only {kappa:.2f} (kappa). "
            "See below which labels are confused, and say in their descriptions where one ends and the other "
            "begins."
        ).format(kappa=kappa)
    ]
