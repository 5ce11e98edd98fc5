"""The words that drove a suggestion, by LIME (Ribeiro et al., 2016), with the post's and the captions' apart."""

import time
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypedDict

import numpy as np
from lime.lime_base import LimeBase
from numpy.typing import NDArray

from learning.categories.wording import LONGEST
from learning.mentions.words import Role, Word, split_words
from learning.protocol import Answer, Posting

SECONDS = 1.5  # Of the processor. The model's own job waits meanwhile.
MOST_SAMPLES = 300
MOST_WORDS = 10
_MOST_FRAMES = 4
_KERNEL_WIDTH = 0.25  # LIME's own for text.
_SLIGHT = 0.02

Source = Literal["post", "caption"]


class Explicable(Protocol):
    """The learner of a kind that `explains`."""

    def encode(self, question: Any, /) -> Any: ...

    def support(self, features: Any, answer: Answer) -> float:
        """Higher the more that the model believes this answer."""


class Driver(TypedDict):
    word: str
    source: Source
    share: float  # Of all the support that words give.
    spans: list[tuple[int, int]]  # Where it stands in the post. Empty for a caption's word.


class Explanation(TypedDict):
    words: list[Driver]  # The strongest first.
    shares: dict[Source, float]  # Without "caption" if the post has none.
    rough: bool  # The time allowed fewer trials than there are words.


class _Term(NamedTuple):
    source: Source
    spelling: str


def explain(posting: Posting, support: Callable[[Posting], float], seconds: float = SECONDS) -> Explanation:
    """Leaves words out at random, and fits a linear model to how `support` changes.

    Only words in favour are told, and only in proportion to each other. How strong the case is, or what speaks against
    it, would show up a suggestion that was made wrong on purpose.
    """
    frames = [frame for clip in posting.clips for frame in clip]
    frames = frames[:: max(1, -(-len(frames) // _MOST_FRAMES))]
    texts = [text[:LONGEST] for text in (posting.post, *posting.captions, *frames)]
    found = [
        [(_Term("caption" if n else "post", w.text.casefold()), w) for w in _words(text)]
        for n, text in enumerate(texts)
    ]
    terms = list(dict.fromkeys(term for words in found for term, _ in words))

    def trial(kept: NDArray[np.bool_]) -> float:
        dropped = {term for term, stays in zip(terms, kept, strict=True) if not stays}
        post, *seen = (
            _without(text, [word for term, word in words if term in dropped])
            for text, words in zip(texts, found, strict=True)
        )
        pictures = len(posting.captions)
        return support(Posting(post, seen[:pictures], [seen[pictures:]] if frames else []))

    shares, trials = _shares(len(terms), trial, seconds) if terms else (np.zeros(0), 0)
    drivers: list[Driver] = []
    for index in np.argsort(-shares, kind="stable")[:MOST_WORDS]:
        words = [word for each in found for term, word in each if term == terms[index]]
        source = terms[index].source
        spans = [(word.start, word.end) for word in words if source == "post"]
        if shares[index] >= _SLIGHT or (shares[index] and not drivers):
            drivers.append(Driver(word=words[0].text, source=source, share=round(float(shares[index]), 3), spans=spans))
    sources: list[Source] = ["post", "caption"] if len(texts) > 1 else ["post"]
    return Explanation(
        words=drivers,
        shares={each: round(float(shares @ [term.source == each for term in terms]), 3) for each in sources},
        rough=trials < len(terms),
    )


def _words(text: str) -> list[Word]:
    """Those worth naming: no link, handle or punctuation, no masked number, and not the `amp` of `&amp;`."""
    return [
        word
        for word in split_words(text)
        if word.role not in (Role.ADDRESS, Role.PUNCTUATION)
        and word.text.strip("0")
        and text[word.start - 1 : word.end + 1] != f"&{word.text};"
    ]


def _without(text: str, words: Sequence[Word]) -> str:
    starts, ends = [0, *(word.end for word in words)], [*(word.start for word in words), len(text)]
    return "".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _shares(count: int, trial: Callable[[NDArray[np.bool_]], float], seconds: float) -> tuple[NDArray[np.float64], int]:
    """Each term's share of the support, and the number of trials.

    The terms are sampled as `lime.lime_text` does it, which can neither stop at a deadline nor tell two texts apart.
    """
    rng, deadline = np.random.default_rng(0), time.thread_time() + seconds
    samples = [np.ones(count, bool)]
    supports = [trial(samples[0])]
    for _ in range(min(MOST_SAMPLES, 20 * count)):
        samples.append(rng.permutation(count) >= rng.integers(1, count, endpoint=True))
        supports.append(trial(samples[-1]))
        if time.thread_time() >= deadline:
            break
    data = np.array(samples, float)
    cosine_distances = 1 - np.sqrt(data.mean(axis=1))
    lime = LimeBase(lambda distances: np.exp(-((distances / _KERNEL_WIDTH) ** 2) / 2), random_state=0)
    _, fitted, *_ = lime.explain_instance_with_data(
        data, np.array(supports)[:, None], cosine_distances, 0, count, feature_selection="none"
    )
    weights = np.array([weight for _, weight in sorted(fitted)])
    # Where most words count against the suggestion, those that count least against it stand for it.
    weights = np.maximum(weights - min(float(np.median(weights)), 0), 0)
    return weights / (weights.sum() or 1), len(samples)
