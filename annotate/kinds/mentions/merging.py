"""Settles several mentions answers into one, by the rules in docs/reference/teams.md."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations

from annotate.kinds.base import Answer, Ballot, Merged
from annotate.kinds.mentions.comparison import name_of, overlaps, units
from annotate.kinds.mentions.spans import Span, tidy
from annotate.kinds.voting import SURE, Poll, chance_marked, label_chances, leaders, polls
from learning.wording import gettext_noop

IDRISI_VOTES = 2
SPAM_PERCENT = 70


@dataclass(frozen=True)
class _Candidate:
    span: Span
    poll: Poll
    quoted: str

    @property
    def length(self) -> int:
        return self.span["end"] - self.span["start"]

    @property
    def tally(self) -> str:
        return gettext_noop("{count} of {total} marked it").format(count=self.poll.votes, total=len(self.poll.labels))

    def meets(self, other: "_Candidate") -> bool:
        return overlaps(self.span, other.span)


@dataclass
class _Count:
    """A rule's work so far. One doubt makes it decline."""

    ballot: Ballot
    candidates: list[_Candidate]
    kept: list[_Candidate] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def keep(self, candidate: _Candidate, why: str) -> None:
        self.kept.append(candidate)
        if None in candidate.poll.labels:
            self.reasons.append(gettext_noop("{name} is kept: {why}.").format(name=candidate.quoted, why=why))

    def drop(self, candidate: _Candidate, why: str) -> None:
        self.reasons.append(gettext_noop("{name} is dropped: {why}.").format(name=candidate.quoted, why=why))

    def doubt(self, candidate: _Candidate, why: str) -> None:
        self.doubts.append(gettext_noop("{name} is in doubt: {why}.").format(name=candidate.quoted, why=why))

    def label_name(self, code: str) -> str:
        return self.ballot.label_names.get(code, code)


def merge(ballot: Ballot) -> Merged:
    count = _Count(ballot, _candidates(ballot))
    choose_spans, choose_type = _RULES[ballot.rule]
    choose_spans(count)
    spans = []
    for candidate in count.kept:
        types, why = choose_type(count, candidate)
        names = " or ".join(map(count.label_name, types))
        if len(types) > 1:
            count.doubt(candidate, gettext_noop("{either}, {why}").format(either=names, why=why))
        elif len(candidate.poll.label_votes) > 1:
            count.reasons.append(
                gettext_noop("{name} is {label}, {why}.").format(name=candidate.quoted, label=names, why=why)
            )
        spans.append({**candidate.span, "type": types[0]})
    return Merged(None, count.doubts) if count.doubts else Merged(tidy({"spans": spans}), count.reasons)


def relabel(answer: Answer, name: str, label: str) -> Answer:
    return {**answer, "spans": [{**span, "type": label} if name_of(span) == name else span for span in answer["spans"]]}


def _candidates(ballot: Ballot) -> list[_Candidate]:
    answers = [opinion.answer for opinion in ballot.opinions]
    by_key = {poll.key: poll for poll in polls([units(answer) for answer in answers])}
    every = tidy({"spans": [span for answer in answers for span in answer["spans"]]})
    return [
        # Isolated, so that an Arabic name does not reorder the sentence around it.
        _Candidate(span, by_key[unit.key], f"“\u2068{ballot.text[span['start'] : span['end']]}\u2069”")
        for span, unit in zip(every["spans"], units(every), strict=True)
    ]


def _spans_by_majority(count: _Count) -> None:
    def share(marked: list[bool]) -> float:
        return sum(marked) / len(marked)

    for candidate in count.candidates:
        support = share(_marked(candidate))
        if support > 0.5:
            count.keep(candidate, candidate.tally)
        elif support == 0.5:
            count.doubt(candidate, candidate.tally)
        else:
            count.drop(candidate, candidate.tally)
    _doubt_edges(count, lambda marked: share(marked) >= 0.5)


def _spans_by_weight(count: _Count) -> None:
    def chance(marked: list[bool]) -> float:
        return chance_marked(marked, count.ballot.opinions)

    for candidate in count.candidates:
        support = chance(_marked(candidate))
        why = gettext_noop("{why}, which by their reliability makes it {support:.0%} likely").format(
            why=candidate.tally, support=support
        )
        if support >= SURE:
            count.keep(candidate, why)
        elif support > 1 - SURE:
            count.doubt(candidate, why)
        else:
            count.drop(candidate, why)
    _doubt_edges(count, lambda marked: chance(marked) > 1 - SURE)
    for one, other in combinations(count.kept, 2):
        if one.meets(other) and not any(map(all, zip(_marked(one), _marked(other), strict=True))):
            count.doubt(one, gettext_noop("it overlaps {quoted}, and nobody marked both").format(quoted=other.quoted))


def _doubt_edges(count: _Count, may_be_a_place: Callable[[list[bool]], bool]) -> None:
    """People who see one place but differ on its edges split their votes, and must not lose the place by it."""
    if count.doubts:
        return
    accounted = list(count.kept)
    for candidate in count.candidates:
        if not any(map(candidate.meets, accounted)):
            rivals = [_marked(other) for other in count.candidates if candidate.meets(other)]
            if len(rivals) > 1 and may_be_a_place([any(marks) for marks in zip(*rivals, strict=True)]):
                count.doubt(candidate, gettext_noop("the answers differ on where it starts or ends"))
                accounted.append(candidate)


def _spans_by_idrisi(count: _Count) -> None:
    def standing(candidate: _Candidate) -> tuple[int, int]:
        return candidate.poll.votes, candidate.length

    for candidate in sorted(count.candidates, key=standing, reverse=True):
        rival = next(filter(candidate.meets, count.kept), None)
        if 100 * candidate.length >= SPAM_PERCENT * len(count.ballot.text):
            # xgettext:no-python-format
            count.drop(candidate, gettext_noop("it covers {share}% of the post or more").format(share=SPAM_PERCENT))
        elif candidate.poll.votes < IDRISI_VOTES:
            count.drop(candidate, gettext_noop("{why}, and a span needs two votes").format(why=candidate.tally))
        elif rival is None:
            count.keep(candidate, candidate.tally)
        elif standing(rival) == standing(candidate):
            count.doubt(
                candidate,
                gettext_noop("it overlaps {quoted}, which has as many votes and is as long").format(
                    quoted=rival.quoted
                ),
            )
        elif rival.poll.votes > candidate.poll.votes:
            count.drop(
                candidate, gettext_noop("it overlaps {quoted}, which has more votes").format(quoted=rival.quoted)
            )
        else:
            count.drop(
                candidate,
                gettext_noop("it overlaps {quoted}, which has as many votes and is longer").format(quoted=rival.quoted),
            )


def _type_by_majority(count: _Count, candidate: _Candidate) -> tuple[list[str], str]:
    votes = candidate.poll.label_votes
    types = leaders(votes)
    return types, gettext_noop("with equal votes") if len(types) > 1 else gettext_noop(
        "by {count} of {total} votes"
    ).format(count=votes[types[0]], total=votes.total())


def _type_by_idrisi(count: _Count, candidate: _Candidate) -> tuple[list[str], str]:
    tied, why = _type_by_majority(count, candidate)
    if len(tied) == 1:
        return tied, why
    usual = count.ballot.usual_labels(candidate.poll.name)
    types = leaders({code: usual.get(code, 0) for code in tied})
    if len(types) > 1:
        return types, gettext_noop("with equal votes here and across the event")
    return types, gettext_noop(
        "since the votes tie and the event's answers say so most often ({count:,} times)"
    ).format(count=usual[types[0]])


def _type_by_weight(count: _Count, candidate: _Candidate) -> tuple[list[str], str]:
    chances = label_chances(candidate.poll, count.ballot.opinions, len(count.ballot.label_names))
    best = leaders(chances)[0]
    if chances[best] < SURE:
        return sorted(chances), gettext_noop("and by the voters' reliability none is over {chance:.0%} likely").format(
            chance=chances[best]
        )
    return [best], gettext_noop("which by the voters' reliability is {chance:.0%} likely").format(chance=chances[best])


def _marked(candidate: _Candidate) -> list[bool]:
    return [label is not None for label in candidate.poll.labels]


# A type rule gives the types still in the running, and why.
_RULES = {
    "majority": (_spans_by_majority, _type_by_majority),
    "idrisi": (_spans_by_idrisi, _type_by_idrisi),
    "weighted": (_spans_by_weight, _type_by_weight),
}
