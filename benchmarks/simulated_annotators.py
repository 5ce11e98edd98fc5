"""Simulated people, who answer a mentions item by making mistakes in its published answer."""

from dataclasses import dataclass
from random import Random

import regex

from annotate.kinds.base import Answer
from annotate.kinds.mentions.comparison import overlaps
from annotate.kinds.mentions.spans import Span, tidy

_WORD = regex.compile(r"(?:@|https?://)\S+(*SKIP)(*FAIL)|\p{L}{2,}")
# Types that are taken for each other. Mistakes fall on neighbours, so two people can make the same one.
_NEIGHBOURS = ["CONT", "CTRY", "ISL", "STAT", "PROV", "CNTY", "DIST", "CITY", "NBHD", "ST", "HPOI", "NPOI", "OTHR"]


@dataclass(frozen=True)
class Simulated:
    name: str
    miss: float  # Per mention, as are the next two.
    edge: float
    type: float
    spurious: float  # Per post.
    anchoring: float  # The chance of accepting a suggestion unread.

    def answer(self, text: str, right: Answer, suggestion: Answer | None, seed: int) -> Answer:
        """The same whenever this person meets this post with this suggestion, so that trials differ only in rules."""
        random = Random(f"{seed} {self.name} {text}")
        if random.random() < self.anchoring and (suggestion is not None or self.anchoring == 1):
            return suggestion or {"spans": []}
        words = [_span(text, *found.span(), "CITY") for found in _WORD.finditer(text)]
        spans = []
        for span in tidy(right)["spans"]:
            if random.random() < self.miss:
                continue
            if random.random() < self.edge:
                span = _moved(text, span, words, random)
            if random.random() < self.type:
                at = _NEIGHBOURS.index(span["type"])
                near = [code for code in _NEIGHBOURS[max(0, at - 1) : at + 2] if code != span["type"]]
                span = {**span, "type": random.choice(near)}
            spans.append(span)
        unmarked = [word for word in words if not any(overlaps(word, span) for span in right["spans"])]
        if unmarked and random.random() < self.spurious:
            spans.append(random.choice([word for word in unmarked if word["text"].istitle()] or unmarked))
        return tidy({"spans": spans})


DECENT = [
    Simulated("decent-1", miss=0.04, edge=0.02, type=0.03, spurious=0.03, anchoring=0.10),
    Simulated("decent-2", miss=0.05, edge=0.03, type=0.04, spurious=0.04, anchoring=0.25),
    Simulated("decent-3", miss=0.06, edge=0.03, type=0.05, spurious=0.05, anchoring=0.20),
    Simulated("decent-4", miss=0.08, edge=0.04, type=0.06, spurious=0.05, anchoring=0.15),
    Simulated("decent-5", miss=0.10, edge=0.05, type=0.08, spurious=0.07, anchoring=0.20),
]
BAD = [
    Simulated("careless", miss=0.35, edge=0.20, type=0.30, spurious=0.30, anchoring=0.30),
    Simulated("accepts-all", miss=0, edge=0, type=0, spurious=0, anchoring=1),
]
# No oracle: as good as the best annotator, and shown no suggestion.
REVIEWER = Simulated("reviewer", miss=0.04, edge=0.02, type=0.03, spurious=0.03, anchoring=0)


def _moved(text: str, span: Span, words: list[Span], random: Random) -> Span:
    """With a word more at one end, or its last word left out."""
    before = [(word["start"], span["end"]) for word in words if word["end"] <= span["start"]][-1:]
    after = [(span["start"], word["end"]) for word in words if word["start"] >= span["end"]][:1]
    shorter = [(span["start"], word["end"]) for word in words if span["start"] < word["end"] < span["end"]][-1:]
    edges = before + after + shorter
    return _span(text, *random.choice(edges), span["type"]) if edges else span


def _span(text: str, start: int, end: int, type: str) -> Span:
    return Span(start=start, end=end, text=text[start:end], type=type)
