"""Simulates mentions projects on IDRISI's posts, and holds their silver and their forecasts to the published labels.

Each project starts with labels drawn from `train`. Its pool is every event's `dev`. People answer random audit items
and the model's own picks by turns, and the lead then asks for silver in several ways.
"""

import shelve
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from annotate.folding import fingerprint, fold
from annotate.kinds.mentions.comparison import compare
from annotate.kinds.mentions.learner import default_encoder
from benchmarks.idrisi import CODES, add_split_options, examples, make_parser, splits
from inference.encoder import Encoder
from learning.certification import POOL_SAMPLE, Evidence, risk_of
from learning.curve import NEXT_LABELS, expected_gain, sizes
from learning.loop import ActiveLoop
from learning.mentions.features import PostFeatures, describe
from learning.mentions.tagger import MentionLearner
from learning.simulation import Example, converge
from learning.strategies import active

HEADLINE, LEAST_KEPT, LEAST_SHARE = "90% on spans", 0.95, 0.5
IMPORTED, PICKED, AUDITED, GRID = 1500, 100, 400, 60
_ROUNDS = 2
_POOL, _SOURCE = 1700, 2000  # The most posts that are encoded.
_FORECAST_EVERY, _FORECAST_AT = 5, 300

_describe = cache(describe)


class Remembering(MentionLearner):
    """Encodes a post once for all projects."""

    def encode(self, text: str) -> PostFeatures:
        return _describe(text, cast(Encoder, self._encoder))


class Scored(NamedTuple):
    confidence: NDArray[np.float64]
    spans: NDArray[np.bool_]
    whole: NDArray[np.bool_]


class Outcome(NamedTuple):
    share: float  # Of the pool that is silver.
    precision: float | None
    kept: bool


def scored(learner: MentionLearner, posts: Sequence[Example]) -> Scored:
    predictions = [learner.predict(learner.encode(post.question)) for post in posts]
    found = [compare(ours.answer, post.answer) for ours, post in zip(predictions, posts, strict=True)]
    return Scored(
        np.array([one.confidence for one in predictions]),
        np.array([one.exact == one.units for one in found]),
        np.array([one.identical for one in found]),
    )


def work(learner: MentionLearner, imported: Sequence[Example], posts: Sequence[Example]) -> tuple[Scored, Scored]:
    """The final model's results on the audit, and on what is left of the pool. The posts are in random order."""
    loop = ActiveLoop(learner, active)
    for key, post in enumerate(imported):
        loop.teach(-1 - key, *post)
    for key, post in enumerate(posts):
        loop.offer(key, post.question)
    fresh, audit = list(range(len(posts))), []
    for _ in range(_ROUNDS):
        audit += fresh[: AUDITED // _ROUNDS]
        loop.withdraw(audit)
        converge(learner)
        picks = loop.rank(PICKED // _ROUNDS)
        for key in picks:
            loop.teach(key, *posts[key])
        fresh = [key for key in fresh[AUDITED // _ROUNDS :] if key not in picks]
    converge(learner)
    return scored(learner, [posts[key] for key in audit]), scored(learner, [posts[key] for key in fresh])


def ask(
    audit: Scored, pool: Scored, precision: float, right: str, looks: Sequence[int] = (AUDITED,), grid: int = 0
) -> Outcome:
    """Asks at each size of audit in `looks` until it is granted. First, a `grid` takes the surest of the pool."""
    left = np.sort(np.argsort(-pool.confidence)[grid:])
    confidence, truth, earlier = pool.confidence[left], getattr(pool, right)[left], 0
    for size in looks:
        answers = getattr(audit, right)[:size]
        evidence = Evidence.of(confidence[:POOL_SAMPLE], audit.confidence[:size], answers, len(left), grid)
        threshold = evidence.certify(precision, risk_of(earlier)).threshold
        if threshold is not None:
            silver = truth[confidence >= threshold]
            return Outcome(len(silver) / len(left), silver.mean(), silver.mean() >= precision)
        earlier += evidence.could_pass(precision, risk_of(earlier))
    return Outcome(0, None, True)


def forecast(learner: MentionLearner, labels: Sequence[Example], posts: Sequence[Example]) -> list[float]:
    """The forecast's value and bounds before the last hundred labels, and what they then bring on the other posts."""
    steps, rows, actual = sizes(len(labels) - NEXT_LABELS), [], []
    for start, stop in zip([0, *steps], [*steps, len(labels)], strict=True):
        for key in range(start, stop):
            learner.teach(key, learner.encode(labels[key].question), labels[key].answer)
        converge(learner)
        rows.append(scored(learner, posts[:AUDITED]).whole)
        if stop >= steps[-1]:
            actual.append(scored(learner, posts[AUDITED:]).whole.mean())
    return [*(expected_gain(steps, rows[:-1]) or ()), actual[1] - actual[0]]


def simulate(
    encoder: Encoder, source: Sequence[Example], posts: Sequence[Example], seed: int
) -> tuple[Scored, Scored, list[float]]:
    """One project's audit and pool, and for some projects a forecast."""
    random = np.random.default_rng(seed)
    labels, shuffled = ([some[key] for key in random.permutation(len(some))] for some in (source, posts))
    audit, pool = work(Remembering(encoder, CODES), labels[:IMPORTED], shuffled)
    if seed % _FORECAST_EVERY:
        return audit, pool, []
    return audit, pool, forecast(Remembering(encoder, CODES), labels[: _FORECAST_AT + NEXT_LABELS], shuffled)


def main() -> None:
    parser = make_parser(__doc__)
    add_split_options(parser)
    parser.add_argument("--projects", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a file of finished projects, from which a stopped run goes on")
    chosen = parser.parse_args()
    outcomes: defaultdict[str, list[Outcome]] = defaultdict(list)
    forecasts = []
    with tempfile.TemporaryDirectory() as folder, shelve.open(str(chosen.keep or Path(folder, "kept"))) as kept:
        events = list(splits(chosen.data, chosen.language, chosen.validation, Path(folder)))
        posts = _distinct([post for event in events for post in examples(event.test)], _POOL, ())
        source = _distinct([post for event in events for post in examples(event.train)], _SOURCE, posts)
        encoder = Encoder(default_encoder(chosen.language), chosen.encoders or Path(folder))
        for seed in range(chosen.projects):
            if (key := f"{chosen.language} {chosen.validation} {seed}") not in kept:
                kept[key] = simulate(encoder, source, posts, seed)
                kept.sync()
            audit, pool, gains = kept[key]
            forecasts += [gains] if gains else []
            outcomes[HEADLINE].append(ask(audit, pool, 0.9, "spans"))
            outcomes["95% on spans"].append(ask(audit, pool, 0.95, "spans"))
            outcomes["90% wholly right"].append(ask(audit, pool, 0.9, "whole"))
            outcomes["80% wholly right"].append(ask(audit, pool, 0.8, "whole"))
            outcomes[f"{HEADLINE}, asked every 50"].append(ask(audit, pool, 0.9, "spans", range(50, AUDITED + 1, 50)))
            outcomes[f"{HEADLINE}, after a grid"].append(ask(audit, pool, 0.9, "spans", grid=GRID))

    print(f"{chosen.projects} projects, each with {AUDITED} audit answers and a pool of {len(pool.confidence):,}")
    print(f"{'':32}granted  promise kept  mean share  median  half or more  mean precision")
    for name, found in outcomes.items():
        shares, reached = [one.share for one in found], [one.precision for one in found if one.precision is not None]
        print(
            f"{name:32}{len(reached):7}{sum(one.kept for one in found):14}{fmean(shares):12.0%}{median(shares):8.0%}"
            f"{sum(share >= LEAST_SHARE for share in shares):14}{f'{fmean(reached):.1%}' if reached else '':>16}"
        )
    value, low, high, actual = 100 * np.mean(forecasts, axis=0)
    print(f"Another hundred labels: {value:+.2f} points forecast ({low:+.2f} to {high:+.2f}), {actual:+.2f} gained")
    if min(fmean(one.kept for one in found) for found in outcomes.values()) < LEAST_KEPT:
        sys.exit("The promise was broken too often.")
    if chosen.language == "en" and fmean(one.share for one in outcomes[HEADLINE]) < LEAST_SHARE:
        sys.exit("Under half of the pool was labelled.")


def _distinct(posts: Sequence[Example], most: int, others: Sequence[Example]) -> list[Example]:
    """At random, without copies of each other or of `others`."""
    by_print = {fingerprint(fold(post.question)): post for post in posts}
    for post in others:
        by_print.pop(fingerprint(fold(post.question)), None)
    kept = list(by_print.values())
    return [kept[key] for key in np.random.default_rng(0).permutation(len(kept))[:most]]


if __name__ == "__main__":
    main()
