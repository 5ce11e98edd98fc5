"""Compares 300 actively chosen labels with 600 random ones, through the loop that `simulate` and the worker run."""

import sys
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any
from zlib import crc32

import numpy as np

from annotate.kinds.categories.presets import PRESETS
from benchmarks.classifier import corpus, posts_of, wording
from benchmarks.idrisi import make_parser
from benchmarks.scratch import open_scratch_home
from learning.categories.metrics import macro_f1
from learning.protocol import Learner
from learning.simulation import BATCH, POINT_EVERY, Example, converge, simulate
from learning.strategies import STRATEGIES

BUDGETS = {"active": 300, "random": 600}
_FIFTHS = 5


def examples(preset: str, data: Path, scratch: Path, *, validation: bool) -> tuple[list[Example], list[Example]]:
    """The pool and the test. Sandy has no published split, so it is cut by wording, which keeps retweets together."""
    if preset == "humaid":
        pool, test = (posts_of(paths, preset) for paths in corpus(preset, data, scratch, validation=validation))
    else:
        fifths: list[list[Any]] = [[] for _ in range(_FIFTHS)]
        for post in posts_of([data / "crisislex/sandy-ontopic.csv"], preset):
            fifths[crc32(wording(post).encode()) % _FIFTHS].append(post)
        test, *rest = fifths[validation:]
        pool = [post for fifth in rest for post in fifth]
    taught, scored = ([Example(post.text, post.answer or {}) for post in posts] for posts in (pool, test))
    return taught, scored


def calibration_error(learner: Learner[Any, Any], test: Sequence[Example]) -> float:
    """The mean gap between confidence and accuracy, over tenths of confidence."""
    predictions = [learner.predict(learner.encode(example.question)) for example in test]
    sure = np.array([prediction.confidence for prediction in predictions])
    right = [ours.answer == example.answer for ours, example in zip(predictions, test, strict=True)]
    return float(np.abs(np.bincount((sure * 10).astype(int), sure - right)).sum() / len(test))


def compare(preset: str, pool: list[Example], test: list[Example], seeds: int, *, whole: bool) -> bool:
    from annotate.tasks.simulate import default_learner

    encode = cache(default_learner("categories", "en", start=PRESETS[preset]).encode)

    def new_learner() -> Learner[Any, Any]:
        learner = default_learner("categories", "en", start=PRESETS[preset])
        learner.encode = encode  # type: ignore[method-assign]  # Features depend on no label, so runs can share them.
        return learner

    print(f"{preset}: a pool of {len(pool):,}, scored on {len(test):,}")
    means = {}
    for name, budget in BUDGETS.items():
        # Random picks do not depend on the model, so fits between two points would only take time.
        batch = POINT_EVERY if name == "random" else BATCH
        runs, errors = [], []
        for seed in range(seeds):
            learner = new_learner()
            points = simulate(learner, STRATEGIES[name], pool, test, macro_f1, budget=budget, seed=seed, batch=batch)
            runs.append(dict(points))
            errors.append(calibration_error(learner, test))
        means[name] = {labels: fmean(run[labels] for run in runs) for labels in runs[0]}
        print(f"  {name}  {'  '.join(f'{n}: {score:.3f}' for n, score in means[name].items() if n % 50 == 0)}")
        ends = ", ".join(f"{run[budget]:.3f}" for run in runs)
        print(f"    each seed at {budget}: {ends}; calibration error {fmean(errors):.3f}", flush=True)
    reached = next((n for n, score in means["active"].items() if score >= means["random"][BUDGETS["random"]]), None)
    print(f"  Active reaches random's last score at: {reached}")
    if whole:
        learn_all(new_learner(), pool, test)
    return reached is not None


def learn_all(learner: Learner[Any, Any], pool: list[Example], test: list[Example]) -> None:
    """Times the refits that the pool's last few labels bring."""
    seconds = []
    for key, (question, answer) in enumerate(pool):
        learner.teach(key, learner.encode(question), answer)
        if key == len(pool) - 11:
            converge(learner)
        elif key > len(pool) - 11:
            started = time.process_time()
            learner.fit(complete=True)
            seconds.append(time.process_time() - started)
    print(
        f"  With the whole pool: calibration error {calibration_error(learner, test):.3f}; "
        f"a refit takes {fmean(seconds):.2f} core-seconds, and at most {max(seconds):.2f}"
    )


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--preset", choices=["on-topic", "humaid"], action="append")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--validation", action="store_true", help="score on a part of the pool, and not on the test")
    parser.add_argument("--whole", action="store_true", help="also learn the whole pool, and time a refit")
    chosen = parser.parse_args()
    missed = []
    with tempfile.TemporaryDirectory() as folder, open_scratch_home(encoders=chosen.encoders):
        for preset in chosen.preset or ["on-topic", "humaid"]:
            pool, test = examples(preset, chosen.data, Path(folder), validation=chosen.validation)
            if not compare(preset, pool, test, chosen.seeds, whole=chosen.whole):
                missed.append(preset)
    sys.exit(f"Under the target: {', '.join(missed)}." if missed else None)


if __name__ == "__main__":
    main()
