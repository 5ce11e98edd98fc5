"""The categories learner. It starts from the labels' descriptions, and corrects that with every example."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from learning.categories.features import PostFeatures, Rows, TextEncoder
from learning.categories.frames import by_clip, vote_for_one, vote_for_several
from learning.categories.head import Head, probabilities, several
from learning.categories.prior import faded, untaught
from learning.categories.validation import FOLDS, Lesson, Validator, fitted
from learning.protocol import Answer, Arrays, Choices, Floats, Posting, Prediction, Restored

# Raise this when the features or priors change: a stored head means nothing on other ones.
LAYOUT = 2


class CategoryLearner:
    """A `learning.protocol.Learner` whose answers are `{"labels": [...]}`, from the codes of `descriptions`.

    `cleaning` is "keep", "remove", or "auto" to let validation choose.
    """

    def __init__(
        self,
        encoder: TextEncoder,
        descriptions: Mapping[str, str],
        *,
        multiple: bool = False,
        cleaning: str = "auto",
        frame_share: float = 0.5,
    ) -> None:
        self._encoder = encoder
        self._codes = list(descriptions)
        self._multiple = multiple
        self._frame_share = frame_share
        self._basis = f"{LAYOUT} {encoder.identity}"
        self._meanings = [f"{multiple} {cleaning} {frame_share}", *descriptions, *descriptions.values()]

        tuned = set(descriptions) <= set(encoder.tags)
        # An encoder that was fine-tuned on whole posts would win any comparison on those same posts.
        self._validator = Validator("keep" if tuned and cleaning == "auto" else cleaning, multiple=multiple)
        # Each description is also an example, in every fold, so that its words count and no class is ever empty.
        self._described = [
            Lesson(self.encode(text), self._target([code]), FOLDS) for code, text in descriptions.items()
        ]
        tags = np.array([encoder.tags.index(code) for code in descriptions]) if tuned else None
        vectors = self._rows([lesson.features for lesson in self._described]).dense
        self._untaught = self._head = untaught(vectors, tags, multiple=multiple)
        self._restored: Head | None = None  # Until the examples are complete, what it knew is kept as well.
        self._lessons: dict[int, Lesson] = {}
        self._counts = np.zeros(len(self._codes), np.float32)
        self._never_empty = True  # No example has been given no label.

    @property
    def cleaned(self) -> bool:
        """Whether it reads posts without their place names, hashtags and stop words."""
        return self._validator.cleaned

    def encode(self, question: str | Posting) -> PostFeatures:
        features = PostFeatures(Posting(question) if isinstance(question, str) else question, self._encoder)
        features.readings(cleaned=self.cleaned)
        return features

    def teach(self, key: int, features: PostFeatures, answer: Answer) -> None:
        target = self._target(answer["labels"])
        if not (self._multiple or target.any()):  # Its label has been removed since.
            self.forget(key)
            return
        if self._validator.cleaning == "auto":
            # Now, while the caller can still divide its time, and not all at once in a fit.
            features.readings(cleaned=not self.cleaned)
        if key in self._lessons and self._lessons[key].features is not features:
            self._validator.forget(key)
        self._lessons[key] = Lesson(
            features, target if self._multiple else target / target.sum(), features.group % FOLDS
        )
        self._validator.changes += 1

    def forget(self, key: int) -> None:
        self._validator.changes += self._lessons.pop(key, None) is not None
        self._validator.forget(key)

    def fit(self, *, complete: bool) -> bool:
        self._validator.foresee(self._head, self._lessons, restored=self._restored is not None)
        lessons = list(self._lessons.values())
        prior, validated = faded(self._untaught, len(lessons)), True
        if complete:
            self._restored = None
            validated = self._validator.advance(prior, self._described, self._lessons)
        if self._restored is None:
            targets = np.array([lesson.target for lesson in lessons], np.float32).reshape(-1, len(self._codes))
            self._counts, self._never_empty = targets.sum(axis=0), bool(targets.any(axis=1).all())
        anchor = self._restored or prior
        if not lessons:
            self._head = anchor
            return True
        self._head, converged = fitted(self._head, anchor, [*self._described, *lessons], cleaned=self.cleaned)
        return converged and validated

    def predict(self, features: PostFeatures) -> Prediction:
        """Labels are chosen with the class weights, which favour rare ones. Chances are free of them."""
        scores = self._head.scores(self._rows([features]))
        chances = self._calibrated(scores - self._head.tilt)
        clips, mean = features.posting.clips, chances.mean(axis=0)
        voters = [clip for clip in by_clip(scores, clips) if len(clip)] or [scores]
        if self._multiple:
            found = [several(clip, never_empty=self._never_empty) for clip in voters]
            chosen = vote_for_several(found, self._frame_share)
            confidence = np.where(chosen, mean, 1 - mean).prod() ** self._validator.independence
        else:
            chosen = np.arange(len(mean)) == vote_for_one(voters, self._frame_share)
            confidence = mean[chosen][0]
        answer: Answer = {"labels": [self._codes[index] for index in np.flatnonzero(chosen)]}
        if any(clips):
            strips = by_clip(self._backing(chances, answer), clips)
            answer["frames"] = [[round(score, 3) for score in strip.tolist()] for strip in strips]
        options = [{"code": self._codes[index], "chance": round(float(mean[index]), 4)} for index in np.argsort(-mean)]
        return Prediction(answer, float(confidence), options)

    def probabilities(self, features: Sequence[PostFeatures]) -> Floats:
        """A row for each post: calibrated, and free of the class weights."""
        rows = self._rows(features)
        return rows.by_post(self._calibrated(self._head.scores(rows) - self._head.tilt))

    def frame_probabilities(self, features: PostFeatures) -> list[Floats]:
        """For each of a post's clips, a row for each keyframe."""
        scores = self._head.scores(self._rows([features]))
        return by_clip(self._calibrated(scores - self._head.tilt), features.posting.clips)

    def out_of_fold(self) -> dict[int, Floats]:
        """After a fit, each example's probabilities from a head that had not learned it."""
        held_out = self._validator.held_out
        odds = np.array(list(held_out.values()), np.float32).reshape(-1, len(self._codes))
        return dict(zip(held_out, self._calibrated(odds), strict=True))

    def support(self, features: PostFeatures, answer: Answer) -> float:
        """The log-odds of the answer. Probabilities would hide what a word adds once the model is sure."""
        chance = np.clip(float(self._backing(self.probabilities([features]), answer)[0]), 1e-30, 1 - 1e-7)
        return float(np.log(chance / (1 - chance)))

    def choices(self, features: Sequence[PostFeatures]) -> Choices:
        """Doubt counts for more when it is about a class that has few examples."""
        rows = self._rows(features)
        chances = rows.by_post(probabilities(self._head.scores(rows), multiple=self._multiple))
        rarity = (self._counts.max() + 1) / (self._counts + 1)
        # A class that many examples have not turned up may well be absent, and must not take over the queue.
        rarity = np.where(self._counts > 0, rarity, rarity[self._counts > 0].max(initial=1))
        posts = np.arange(len(features))
        if self._multiple:
            yes = chances.ravel()
            return Choices(np.column_stack([1 - yes, yes]), posts.repeat(len(rarity)), np.tile(rarity, len(posts)))
        # The margin between the best two. Among many classes, the least confident posts are those that fit none.
        best = np.sort(chances, axis=1)[:, -2:]
        return Choices(best / best.sum(axis=1, keepdims=True), posts, chances @ rarity)

    def state(self) -> Arrays:
        head, foreseen = self._head, self._validator.foreseen
        return {
            "basis": np.array(self._basis),
            "meanings": np.array(self._meanings),
            "codes": np.array(self._codes),
            "cleaned": np.array(self.cleaned),
            "sharpness": np.array(self._validator.sharpness),
            "independence": np.array(self._validator.independence),
            "foreseen_keys": np.array(list(foreseen), np.int64),
            "foreseen": np.array(list(foreseen.values()), np.float32).reshape(-1, len(self._codes)),
            "never_empty": np.array(self._never_empty),
            "counts": self._counts,
            "dense": head.dense,
            "bias": head.bias,
            "buckets": head.buckets,
            "sparse": head.sparse,
            "tilt": head.tilt,
        }

    def restore(self, state: Arrays) -> Restored:
        if str(state.get("basis")) != self._basis:
            return Restored.NOTHING
        stored = state["codes"].tolist()
        kept = np.array([code in stored for code in self._codes])
        columns = [stored.index(code) if code in stored else 0 for code in self._codes]

        def by_code(name: str, otherwise: Floats | int = 0) -> Floats:
            return np.where(kept, state[name][..., columns], otherwise)

        self._restored = self._head = replace(
            self._untaught,
            dense=by_code("dense", self._untaught.dense),
            bias=by_code("bias", self._untaught.bias),
            buckets=state["buckets"],
            sparse=by_code("sparse"),
            tilt=by_code("tilt"),
        )
        self._counts, self._never_empty = by_code("counts"), bool(state["never_empty"])
        self._validator.sharpness, self._validator.independence = (
            float(state["sharpness"]),
            float(state["independence"]),
        )
        if self._validator.cleaning == "auto":
            self._validator.cleaned = bool(state["cleaned"])
        if state["meanings"].tolist() != self._meanings:
            return Restored.PART
        self._validator.foreseen = dict(zip(state["foreseen_keys"].tolist(), state["foreseen"], strict=True))
        return Restored.ALL

    def _rows(self, features: Sequence[PostFeatures]) -> Rows:
        return Rows.of(features, cleaned=self.cleaned)

    def _calibrated(self, odds: Floats) -> Floats:
        return probabilities(odds * np.float32(self._validator.sharpness), multiple=self._multiple)

    def _backing(self, chances: Floats, answer: Answer) -> Floats:
        """For each row, the mean probability of the answer's labels, or that of having none."""
        chosen = self._target(answer["labels"]) > 0
        return chances[:, chosen].mean(axis=1) if chosen.any() else (1 - chances).prod(axis=1)

    def _target(self, labels: Sequence[str]) -> Floats:
        return np.array([code in labels for code in self._codes], np.float32)
