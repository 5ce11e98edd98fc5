"""The mention learner: three small heads, for a word being in a mention, for joining words, and for types."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from learning.linear import LinearHead, Rows, Taught
from learning.mentions.features import BUCKETS, PostFeatures, WordEncoder, describe
from learning.mentions.place_types import TYPE_BUCKETS, type_rows
from learning.protocol import Answer, Arrays, Choices, Floats, Prediction, Restored

# Raise this when the features or priors change: a stored head means nothing on other ones.
LAYOUT = 1

_INITIALS = re.compile(r"(?:[A-Z]\.){2,}")  # The last stop of `U.S.` belongs to the name.
_STEPS = 30
_WORTH_JOINING = 0.25  # A doubtful word is carried by a sure neighbour, rather than cutting a name in two.
_WORTH_SUGGESTING = 0.5


class _Lesson(NamedTuple):
    inside: Taught
    joined: Taught
    types: list[Taught]


class MentionLearner:
    """A `learning.protocol.Learner` whose answers are `{"spans": [...]}`, typed from `codes`."""

    def __init__(self, encoder: WordEncoder, codes: Sequence[str]) -> None:
        self._encoder = encoder
        self._codes = list(codes)
        self._lessons: dict[int, _Lesson] = {}
        width = describe("", encoder).words.dense.shape[1]
        self._heads = {
            "inside": LinearHead(width, BUCKETS, 1, penalty=1.0),
            "joined": LinearHead(width, BUCKETS, 1, penalty=2.0),
            "types": LinearHead(width, TYPE_BUCKETS, len(codes), penalty=1.0),
        }

    def encode(self, text: str) -> PostFeatures:
        return describe(text, self._encoder)

    def teach(self, key: int, features: PostFeatures, answer: Answer) -> None:
        inside, joined = np.zeros((2, len(features.words)), np.int8)
        types = []
        starts, ends = features.offsets.T
        for span in answer["spans"]:
            # A span that cuts a word teaches the whole word. Of nested spans the outer sets the edges.
            first, stop = int((ends <= span["start"]).sum()), int((starts < span["end"]).sum())
            if first < stop:
                inside[first:stop] = joined[first + 1 : stop] = 1
                if span["type"] in self._codes and len(self._codes) > 1:
                    target = np.array([self._codes.index(span["type"])])
                    types.append(Taught(type_rows(features, first, stop, self._codes), target))
        pairs = np.flatnonzero(inside[1:] & inside[:-1]) + 1
        self._lessons[key] = _Lesson(
            Taught(features.words, inside), Taught(features.joins[pairs], joined[pairs]), types
        )

    def forget(self, key: int) -> None:
        self._lessons.pop(key, None)

    def fit(self, *, complete: bool) -> bool:
        lessons = self._lessons.values()
        examples = {
            "inside": [lesson.inside for lesson in lessons],
            "joined": [lesson.joined for lesson in lessons],
            "types": [span for lesson in lessons for span in lesson.types],
        }
        converged = True
        for name, head in self._heads.items():
            if complete:
                head.anchor = None
            converged &= head.fit(examples[name], _STEPS)
        return converged

    def predict(self, features: PostFeatures) -> Prediction:
        inside = self._heads["inside"].probabilities(features.words)[:, 0]
        joined = self._heads["joined"].probabilities(features.joins)[:, 0] * features.joinable
        confidence = float(np.maximum(inside, 1 - inside).prod())
        spans = []
        for first, stop in _runs(inside, joined) if self._codes else ():
            start, end = int(features.offsets[first, 0]), int(features.offsets[stop - 1, 1])
            if _INITIALS.fullmatch(features.text, start, end + 1):
                end += 1
            text = features.text[start:end]
            if inside[first:stop].mean() > _WORTH_SUGGESTING and any(map(str.isalpha, text)):
                types = self._heads["types"].probabilities(type_rows(features, first, stop, self._codes))[0]
                confidence *= float(types.max() / types.sum() * joined[first + 1 : stop].prod())
                spans.append({"start": start, "end": end, "text": text, "type": self._codes[types.argmax()]})
        return Prediction({"spans": spans}, confidence)

    def choices(self, features: Sequence[PostFeatures]) -> Choices:
        inside = self._heads["inside"].probabilities(Rows.stack([post.words for post in features]))[:, 0]
        posts = np.repeat(np.arange(len(features)), [len(post.words) for post in features])
        # Long lists of places hold the most doubt, but are slow to label and unlike other posts.
        weights = (1 + np.bincount(posts, inside, len(features))) ** -0.5
        return Choices(np.column_stack([1 - inside, inside]), posts, weights[posts].astype(np.float32))

    def state(self) -> Arrays:
        weights = {name: head.weights for name, head in self._heads.items()}
        return {"basis": np.array(self._basis), "codes": np.array(self._codes, str), **weights}

    def restore(self, state: Arrays) -> Restored:
        if str(state.get("basis")) != self._basis:
            return Restored.NOTHING
        codes = state["codes"].tolist()
        for name, head in self._heads.items():
            if name == "types":
                for column, code in enumerate(self._codes):
                    head.weights[:, column] = state[name][:, codes.index(code)] if code in codes else 0
            else:
                head.weights[:] = state[name]
            head.anchor = head.weights.copy()
        return Restored.ALL if codes == self._codes else Restored.PART

    @property
    def _basis(self) -> str:
        return f"{LAYOUT} {self._heads['inside'].width} {self._encoder.identity}"


def _runs(inside: Floats, joined: Floats) -> Iterator[tuple[int, int]]:
    """The first word, and the word after the last, of each run that could be a mention."""
    likely = inside > _WORTH_JOINING
    continues = np.zeros(len(likely) + 1, bool)
    continues[1:-1] = likely[1:] & likely[:-1] & (joined[1:] > 0.5)
    firsts, lasts = np.flatnonzero(likely & ~continues[:-1]), np.flatnonzero(likely & ~continues[1:])
    return zip(firsts.tolist(), (lasts + 1).tolist(), strict=True)
