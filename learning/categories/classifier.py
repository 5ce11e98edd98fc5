"""The categories learner. It starts from the labels' descriptions, and corrects that with every example."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from learning.categories.features import PostFeatures, Rows, TextEncoder
from learning.categories.frames import by_clip, vote_for_one, vote_for_several
from learning.categories.head import Head, probabilities
from learning.categories.validation import (
    FOLDS,
    Lesson,
    cleaning_helps,
    cross_validate,
    fitted,
    log_odds,
    sharpness,
)
from learning.protocol import Answer, Arrays, Choices, Floats, Posting, Prediction, Restored

# Raise this when the features or priors change: a stored head means nothing on other ones.
LAYOUT = 1

_FADING = 200  # After this many examples the descriptions count for half.
_DESCRIBED = 1.3  # The score that a label's own description starts with, for each label that there is.
_STALE = 0.25  # Validation is repeated when this share of the examples is new.
_FEWEST_TO_CLEAN = 50
_VALIDATED_A_FIT = 6000  # Examples' worth of folds that one fit takes on. The rest wait for the next.
_RARITY = 0.5
_FLOOR = 0.2
_TRICKLE = 50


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
        self._cleaning = cleaning
        self._frame_share = frame_share
        self.cleaned = cleaning == "remove"
        self._described = [
            Lesson(self.encode(text), self._target([code]), FOLDS) for code, text in descriptions.items()
        ]
        self._untaught = self._head = self._by_descriptions()
        self._restored: Head | None = None  # Until the examples are complete, what it knew is kept as well.
        self._lessons: dict[int, Lesson] = {}
        self._counts = np.zeros(len(self._codes), np.float32)
        self._never_empty = True
        self._sharpness = 1.0
        self._held_out: dict[int, Floats] = {}  # Each example's log-odds from a head that had not learned it.
        self._foreseen: dict[int, Floats] = {}  # The same from the head just before, if it came in a trickle.
        self._changes = 0
        self._validation: Iterator[None] | None = None

    def encode(self, question: str | Posting) -> PostFeatures:
        features = PostFeatures(Posting(question) if isinstance(question, str) else question, self._encoder)
        features.readings(cleaned=self.cleaned)
        return features

    def teach(self, key: int, features: PostFeatures, answer: Answer) -> None:
        target = self._target(answer["labels"])
        if not self._multiple:
            if not target.any():  # Its label has been removed since.
                return self.forget(key)
            target /= target.sum()
        if self._cleaning == "auto":
            # Now, while the caller can still divide its time, and not all at once in a fit.
            features.readings(cleaned=not self.cleaned)
        if key in self._lessons and self._lessons[key].features is not features:
            self._held_out.pop(key, None)
        self._lessons[key] = Lesson(features, target, features.group % FOLDS)
        self._changes += 1
        return None

    def forget(self, key: int) -> None:
        self._changes += self._lessons.pop(key, None) is not None
        self._held_out.pop(key, None)
        self._foreseen.pop(key, None)

    def fit(self, *, complete: bool) -> bool:
        if unseen := {key: lesson for key, lesson in self._lessons.items() if key not in self._held_out}:
            odds = log_odds(self._head, list(unseen.values()), cleaned=self.cleaned)
            self._held_out.update(zip(unseen, odds, strict=True))
            if len(unseen) <= _TRICKLE and self._restored is None:
                self._foreseen.update(zip(unseen, odds, strict=True))
        if complete:
            self._restored = None
            self._advance_validation()
        lessons = list(self._lessons.values())
        if self._restored is None:
            targets = np.array([lesson.target for lesson in lessons], np.float32).reshape(-1, len(self._codes))
            self._counts, self._never_empty = targets.sum(axis=0), bool(targets.any(axis=1).all())
        anchor = self._restored or self._prior(len(lessons))
        if not lessons:
            self._head = anchor
            return True
        self._head, converged = fitted(self._head, anchor, [*self._described, *lessons], cleaned=self.cleaned)
        return converged and self._validation is None

    def predict(self, features: PostFeatures) -> Prediction:
        scores = self._head.scores(Rows.of([features], cleaned=self.cleaned))
        chances = self._calibrated(scores - self._head.tilt)
        clips = features.posting.clips
        voters = [clip for clip in by_clip(scores, clips) if len(clip)] or [scores]
        mean = chances.mean(axis=0)
        if self._multiple:
            chosen = vote_for_several(voters, self._frame_share)
            chosen[scores.mean(axis=0).argmax()] |= self._never_empty and not chosen.any()
            confidence = np.where(chosen, mean, 1 - mean).prod()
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
        rows = Rows.of(features, cleaned=self.cleaned)
        return rows.by_post(self._calibrated(self._head.scores(rows) - self._head.tilt))

    def frame_probabilities(self, features: PostFeatures) -> list[Floats]:
        """For each of a post's clips, a row for each keyframe."""
        scores = self._head.scores(Rows.of([features], cleaned=self.cleaned))
        return by_clip(self._calibrated(scores - self._head.tilt), features.posting.clips)

    def out_of_fold(self) -> dict[int, Floats]:
        """After a fit, each example's probabilities from a head that had not learned it."""
        odds = np.array(list(self._held_out.values()), np.float32).reshape(-1, len(self._codes))
        return dict(zip(self._held_out, self._calibrated(odds), strict=True))

    def support(self, features: PostFeatures, answer: Answer) -> float:
        """The log-odds of the answer. Probabilities would hide what a word adds once the model is sure."""
        chance = np.clip(float(self._backing(self.probabilities([features]), answer)[0]), 1e-30, 1 - 1e-7)
        return float(np.log(chance / (1 - chance)))

    def choices(self, features: Sequence[PostFeatures]) -> Choices:
        """Doubt counts for more when it is about a class that has few examples."""
        rows = Rows.of(features, cleaned=self.cleaned)
        chances = rows.by_post(probabilities(self._head.scores(rows), multiple=self._multiple))
        rarity = ((self._counts.max() + 1) / (self._counts + 1)) ** _RARITY
        posts = np.arange(len(features))
        if self._multiple:
            yes = chances.ravel()
            return Choices(np.column_stack([1 - yes, yes]), posts.repeat(len(rarity)), np.tile(rarity, len(posts)))
        # The margin between the best two. Among many classes, the least confident posts are those that fit none.
        best = np.sort(chances, axis=1)[:, -2:]
        return Choices(best / best.sum(axis=1, keepdims=True), posts, chances @ rarity)

    def state(self) -> Arrays:
        head = self._head
        return {
            "basis": np.array(self._basis),
            "meanings": np.array(self._meanings),
            "codes": np.array(self._codes),
            "cleaned": np.array(self.cleaned),
            "sharpness": np.array(self._sharpness),
            "never_empty": np.array(self._never_empty),
            "counts": self._counts,
            "foreseen_keys": np.array(list(self._foreseen), np.int64),
            "foreseen": np.array(list(self._foreseen.values()), np.float16).reshape(-1, len(self._codes)),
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

        def column_for_each(name: str, otherwise: Floats | int = 0) -> Floats:
            return np.where(kept, state[name][..., columns], otherwise)

        self._restored = self._head = replace(
            self._untaught,
            dense=column_for_each("dense", self._untaught.dense),
            bias=column_for_each("bias", self._untaught.bias),
            buckets=state["buckets"],
            sparse=column_for_each("sparse"),
            tilt=column_for_each("tilt"),
        )
        self._counts, self._never_empty = column_for_each("counts"), bool(state["never_empty"])
        self._foreseen = dict(
            zip(state["foreseen_keys"].tolist(), column_for_each("foreseen").astype(np.float32), strict=True)
        )
        self._sharpness = float(state["sharpness"])
        if self._cleaning == "auto":
            self.cleaned = bool(state["cleaned"])
        return Restored.ALL if state["meanings"].tolist() == self._meanings else Restored.PART

    def _by_descriptions(self) -> Head:
        """Scores by a fine-tuned encoder's own logits, or else by likeness to each label's description."""
        tags, count = self._encoder.tags, len(self._codes)
        tuned = np.array([tags.index(code) for code in self._codes]) if set(self._codes) <= set(tags) else None
        vectors = Rows.of([lesson.features for lesson in self._described], cleaned=self.cleaned).dense
        apart = vectors - vectors.mean(axis=0)
        apart[:, : self._encoder.width // 2] = 0  # It is the last layer that an encoder is trained to compare by.
        spread = max(float(np.square(apart).sum()) / count, 1e-6)
        dense = apart.T * np.float32(_DESCRIBED * min(count, 10) / spread if tuned is None else 0)
        bias = -vectors.mean(axis=0) @ dense
        nothing = np.zeros((0, count), np.float32)
        return Head(self._multiple, tuned, dense, bias, np.zeros(0, np.int64), nothing, np.zeros(count, np.float32))

    def _prior(self, examples: int) -> Head:
        weight = np.float32(_FLOOR + (1 - _FLOOR) * _FADING / (_FADING + examples))
        return replace(self._untaught, dense=self._untaught.dense * weight, bias=self._untaught.bias * weight)

    def _advance_validation(self) -> None:
        if self._validation is None and self._lessons and self._changes > _STALE * len(self._lessons):
            self._changes, self._validation = 0, self._validate(dict(self._lessons))
            next(self._validation)
        steps = max(1, _VALIDATED_A_FIT // max(1, len(self._lessons)))
        if self._validation and len(list(islice(self._validation, steps))) < steps:
            self._validation = None

    def _validate(self, examples: Mapping[int, Lesson]) -> Iterator[None]:
        lessons = list(examples.values())
        targets = np.array([lesson.target for lesson in lessons])
        prior, cleaned = self._prior(len(lessons)), self._cleaning == "remove"
        odds = yield from cross_validate(prior, self._described, lessons, cleaned=cleaned)
        if self._cleaning == "auto" and len(lessons) >= _FEWEST_TO_CLEAN:
            rival = yield from cross_validate(prior, self._described, lessons, cleaned=True)
            if cleaning_helps(odds, rival, targets, multiple=self._multiple):
                cleaned, odds = True, rival
        # An example that the queue picked lies where the others leave most doubt, so a fold would make the model seem
        # worse than it is. What was foreseen of it has no such bias, though the earlier half is out of date.
        stale = set(list(self._foreseen)[: len(self._foreseen) // 2])
        fair = np.array([self._foreseen.get(key, row) for key, row in zip(examples, odds, strict=True)])
        current = np.array([key not in stale for key in examples])
        self.cleaned, self._sharpness = cleaned, sharpness(fair[current], targets[current], multiple=self._multiple)
        if self._untaught.tags is not None:
            # The encoder was fine-tuned on these very examples, so no fold is new to it.
            self._sharpness = min(self._sharpness, 1.0)
        for (key, lesson), row in zip(examples.items(), odds, strict=True):
            if self._lessons.get(key) is lesson:
                self._held_out[key] = row

    def _calibrated(self, odds: Floats) -> Floats:
        return probabilities(odds * np.float32(self._sharpness), multiple=self._multiple)

    def _backing(self, chances: Floats, answer: Answer) -> Floats:
        """For each row, the mean probability of the answer's labels, or that of having none."""
        chosen = self._target(answer["labels"]) > 0
        return chances[:, chosen].mean(axis=1) if chosen.any() else (1 - chances).prod(axis=1)

    def _target(self, labels: Sequence[str]) -> Floats:
        return np.array([code in labels for code in self._codes], np.float32)

    @property
    def _basis(self) -> str:
        return f"{LAYOUT} {self._encoder.identity}"

    @property
    def _meanings(self) -> list[str]:
        """All else that a head and its suggestions depend on."""
        described = [lesson.features.posting.post for lesson in self._described]
        return [f"{self._multiple} {self._cleaning} {self._frame_share}", *self._codes, *described]
