"""Finds a lexicon's terms in a post, and gives the post one of four levels of impact."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from learning.impact.negation import carries, denied, joins
from learning.impact.tokens import tokens_of

Lexicon = Mapping[str, Sequence[str]]  # Terms by list.
LEVELS = ("1", "2", "3", "4")
IGNORED = "ignore"  # Phrases that hold a keyword and tell of no damage.
LISTS = (*LEVELS, IGNORED)
RULES = {"highest": max, "lowest": min}
# These bound the work at each token, so the time is linear in the post whatever the lexicon holds.
LONGEST_PHRASE = 16
MOST_PHRASES = 20_000
_LONGEST_TERM = 1000
_END = ""


class LexiconError(ValueError):
    """The message names the term."""


class Match(NamedTuple):
    start: int
    end: int
    level: int  # 1 if it is negated.
    negated: bool


class Matcher:
    def __init__(self, lexicons: Iterable[Lexicon]) -> None:
        """A phrase that two lists hold belongs to the higher level, unless one of them ignores it."""
        self._root: dict[str, Any] = {}
        for lexicon in lexicons:
            for name, phrase in phrases_of(lexicon):
                node = self._root
                for stem in phrase:
                    node = node.setdefault(stem, {})
                node[_END] = max(node.get(_END, name), name)

    def matches(self, text: str) -> list[Match]:
        """In order. Of two that overlap, the longer stands."""
        tokens = tokens_of(text)
        spans = self._longest([token.stem for token in tokens])
        if not spans:
            return []
        words = [token.word for token in tokens]
        ends, starts = [0, *(end for _, end, _ in spans)], [*(start for start, _, _ in spans), len(words)]
        gaps = [words[end:start] for end, start in zip(ends, starts, strict=True)]
        listed = [False] * len(gaps)  # Whether an "or" comes after the term, beyond any commas.
        for at in reversed(range(len(spans) - 1)):
            listed[at] = joins(gaps[at + 1]) or (gaps[at + 1] == [","] and listed[at + 1])
        found, denying = [], False
        for at, (start, end, name) in enumerate(spans):
            negated: bool = denying and carries(gaps[at], list_goes_on=listed[at])
            negated = negated or denied(gaps[at], gaps[at + 1], words[start])
            denying = negated or (name == "1" and denied(words[start : end - 1], [], words[end - 1]))
            if name != IGNORED and not (negated and name == "1"):  # "Not normal" says too little.
                found.append(Match(tokens[start].start, tokens[end - 1].end, 1 if negated else int(name), negated))
        return found

    def _longest(self, stems: Sequence[str]) -> list[tuple[int, int, str]]:
        by_length: dict[int, list[tuple[int, int, str]]] = {}
        for start, stem in enumerate(stems):
            node, end = self._root.get(stem), start + 1
            while node is not None:
                if _END in node:
                    by_length.setdefault(end - start, []).append((start, end, node[_END]))
                node, end = node.get(stems[end]) if end < len(stems) else None, end + 1
        taken: set[int] = set()
        kept = {}
        for length in sorted(by_length, reverse=True):
            for span in by_length[length]:
                if taken.isdisjoint(covered := range(span[0], span[1])):
                    taken.update(covered)
                    kept[span[0]] = span
        return [kept[start] for start in range(len(stems)) if start in kept]


def level_of(matches: Iterable[Match], rule: str = "highest") -> int | None:
    """None for a post with no keyword."""
    return RULES[rule]((match.level for match in matches), default=None)


def phrases_of(lexicon: Lexicon) -> Iterator[tuple[str, list[str]]]:
    """Each phrase's list and stems. The term "slight/fine crack" stands for two phrases."""
    count = 0
    for name, terms in lexicon.items():
        for term in terms:
            if len(term) > _LONGEST_TERM:
                raise LexiconError(f"“{term[:40]}…” is longer than {_LONGEST_TERM:,} characters.")
            choices = [[tokens_of(choice) for choice in part.split("/")] for part in term.split()]
            if (count := count + prod(map(len, choices))) > MOST_PHRASES:
                raise LexiconError(f"With “{term[:40]}” the lexicon has more than {MOST_PHRASES:,} phrases.")
            for parts in product(*choices):
                stems = [token.stem for part in parts for token in part]
                if not 0 < len(stems) <= LONGEST_PHRASE:
                    raise LexiconError(f"“{term[:40]}” must have 1 to {LONGEST_PHRASE} words or Chinese characters.")
                yield name, stems
