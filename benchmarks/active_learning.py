"""Compares 100 actively chosen labels with 400 random ones, through the loop that `simulate` and the worker run."""

import sys
import tempfile
from functools import cache
from pathlib import Path
from statistics import fmean, stdev

from threadpoolctl import threadpool_limits

from annotate.kinds.mentions.learner import default_encoder, score
from benchmarks.idrisi import CODES, Split, add_split_options, examples, make_parser, splits
from inference.encoder import Encoder
from learning.mentions.tagger import MentionLearner
from learning.simulation import BATCH, POINT_EVERY, simulate
from learning.strategies import STRATEGIES

BUDGETS = {"active": 100, "random": 400}
ENGLISH_TARGET = 0.83

Curve = dict[int, float]


def curves(split: Split, encoder: Encoder, seeds: int) -> dict[str, Curve]:
    """Each strategy's mean over the seeds. Where the pool runs out, the curve stays at its last score."""
    pool, test = examples(split.train), examples(split.test)
    encode = cache(MentionLearner(encoder, CODES).encode)  # Features depend on no label, so the runs can share them.
    means = {}
    for name, budget in BUDGETS.items():
        # Random picks do not depend on the model, so fits between two points would only take time.
        batch = POINT_EVERY if name == "random" else BATCH
        runs = []
        for seed in range(seeds):
            learner = MentionLearner(encoder, CODES)
            learner.encode = encode  # type: ignore[method-assign]
            runs.append(
                dict(simulate(learner, STRATEGIES[name], pool, test, score, budget=budget, seed=seed, batch=batch))
            )
        points = range(POINT_EVERY, budget + 1, POINT_EVERY)
        means[name] = {labels: fmean(run[min(labels, len(pool))] for run in runs) for labels in points}
    return means


def main() -> None:
    parser = make_parser(__doc__)
    add_split_options(parser)
    parser.add_argument("--seeds", type=int, default=3)
    chosen = parser.parse_args()
    threadpool_limits(1)
    events = []
    with tempfile.TemporaryDirectory() as folder:
        encoder = Encoder(default_encoder(chosen.language), chosen.encoders or Path(folder, "encoders"))
        for split in splits(chosen.data, chosen.language, chosen.validation, Path(folder)):
            events.append(curves(split, encoder, chosen.seeds))
            ends = (f"{name} {events[-1][name][budget]:.3f}" for name, budget in BUDGETS.items())
            print(f"{split.event:32}{'  '.join(ends)}", flush=True)
    for name in BUDGETS:
        points = (f"{labels}: {fmean(event[name][labels] for event in events):.4f}" for labels in events[0][name])
        print(f"{name}  {'  '.join(points)}")
    active, random = ([event[name][budget] for event in events] for name, budget in BUDGETS.items())
    gaps = [ours - theirs for ours, theirs in zip(active, random, strict=True)]
    print(f"Active minus random: {fmean(gaps):+.4f}, standard error over events {stdev(gaps) / len(gaps) ** 0.5:.4f}")
    missed = fmean(gaps) < 0 or fmean(active) < ENGLISH_TARGET
    sys.exit("Under the target." if missed and chosen.language == "en" else None)


if __name__ == "__main__":
    main()
