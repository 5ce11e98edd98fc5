"""Measures the evacuation model on synthetic authors: homes, features by bin size, and active against random labels.

The figures are not comparable with any on real people.
"""

import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean, stdev

import numpy as np
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

from annotate.kinds.evacuation.learner import default_encoder, score
from inference.encoder import Encoder
from learning.evacuation.classifier import EvacuationLearner
from learning.evacuation.ensemble import Ensemble, macro_f1, rule_chances
from learning.evacuation.features import BIN_HOURS, Features, View
from learning.evacuation.members import SORTS, Batch, try_all
from learning.evacuation.movement import trace
from learning.evacuation.synthetic.authors import Author, simulate_authors
from learning.evacuation.synthetic.storm import Storm
from learning.evacuation.timeline import LABELS, Rules
from learning.geography import distances_km
from learning.protocol import Floats, Integers
from learning.simulation import Example, simulate
from learning.strategies import STRATEGIES

RULES = Rules()
STORMS = {
    "New York": Storm(),
    "New York, clocks change before onset": Storm(datetime(2012, 11, 20, 23, 30, tzinfo=UTC)),
    "Fiji, across the 180th meridian": Storm(datetime(2016, 2, 20, 0, 0, tzinfo=UTC), (-16.8, 180)),
}
HOME_KM, HOME_TARGET = 0.15, 0.9
STUDY = 200  # Authors in one cross-validation, as in the paper.
FOLDS = 10
MODELS = ("best member", "ensemble", "rule", "ensemble and rule")
BUDGET, PICKED_TOGETHER = 200, 5


def homes(count: int, seed: int) -> bool:
    """Says whether every storm met the target."""
    shares = []
    for number, (name, storm) in enumerate(STORMS.items()):
        found: Counter[str] = Counter()
        for author in simulate_authors(count, seed + number, storm):
            movement = trace(author.timeline, RULES)
            if movement.home:
                found["right" if distances_km(movement.home, author.home) <= HOME_KM else "wrong"] += 1
            elif movement.clusters:
                found["no home"] += 1
        shares.append(found["right"] / found.total())
        print(f"{name:40}{shares[-1]:.1%} of {found.total():,} with a cluster  {dict(found)}")
    return min(shares) >= HOME_TARGET


def cross_validate(authors: Sequence[Features], labels: Integers) -> dict[Hashable, float]:
    """Macro F1 of each member and model. Whatever is chosen is chosen inside the training folds."""
    predicted: defaultdict[Hashable, Integers] = defaultdict(lambda: np.zeros(len(labels), np.intp))
    for train, test in KFold(FOLDS).split(labels):
        taught, held_out = [authors[index] for index in train], [authors[index] for index in test]
        batch = Batch(taught)
        unseen = Batch(held_out, batch.centre)
        scores: dict[Hashable, Floats] = {
            (trial.sort, trial.view): trial.member(batch).scores(unseen)
            for trial in try_all(batch, labels[train], RULES.period_days)
        }
        ensemble = Ensemble.fit(taught, labels[train], RULES.period_days)
        members, rule = ensemble.member_scores(held_out), rule_chances([one.verdict for one in held_out])
        models = members[0], ensemble.vote(members), rule, ensemble.chances(members, held_out)
        for name, values in (*scores.items(), *zip(MODELS, models, strict=True)):
            predicted[name][test] = values.argmax(axis=1)
    return {name: macro_f1(values, labels) for name, values in predicted.items()}


def table(features: Sequence[Features], labels: Integers) -> None:
    studies = [slice(start, start + STUDY) for start in range(0, len(labels) - STUDY + 1, STUDY)]
    runs = [cross_validate(features[study], labels[study]) for study in studies]
    print(f"Mean of {len(runs)} studies of {STUDY} authors, each by {FOLDS}-fold cross-validation")
    print(" " * 20 + "".join(f"{f'{hours} h' if hours else 'whole':>7}" for hours in BIN_HOURS))
    for sort in SORTS:
        for filtered in (False, True):
            row = (fmean(run[sort, View(hours, filtered, RULES.period_days)] for run in runs) for hours in BIN_HOURS)
            print(f"{'  relevant only' if filtered else sort:20}" + "".join(f"{value:7.3f}" for value in row))
    for name in MODELS:
        gain = _difference([run[name] - run["best member"] for run in runs]) if name != "best member" else ""
        print(f"{name:20}{fmean(run[name] for run in runs):7.3f}  {gain}")


def curves(encoder: Encoder, authors: Sequence[Author], features: Sequence[Features], labels: Integers) -> None:
    """Through the loop that `simulate` and the worker run."""
    examples = [Example(author.timeline, author.answer) for author in authors]
    encoded = {id(author.timeline): one for author, one in zip(authors, features, strict=True)}
    split = len(authors) * 3 // 5
    print(f"A pool of {split}, scored on {len(authors) - split} others after every 25 labels; mean of 3 orders")
    for name, strategy in STRATEGIES.items():
        runs = []
        for seed in range(3):
            learner = EvacuationLearner(encoder, RULES)
            learner.encode = lambda timeline: encoded[id(timeline)]  # type: ignore[method-assign]
            pool, test, run = examples[:split], examples[split:], []
            for point in simulate(
                learner, strategy, pool, test, score, budget=BUDGET, seed=seed, batch=PICKED_TOGETHER
            ):
                assert learner.ensemble
                alone = learner.ensemble.vote(learner.ensemble.member_scores(features[split:])).argmax(axis=1)
                run.append((point.score, macro_f1(alone, labels[split:])))
            runs.append(run)
        for title, curve in zip(("ensemble and rule", "ensemble"), np.mean(runs, axis=0).T, strict=True):
            print(f"{name:8}{title:20}" + "".join(f"{value:7.3f}" for value in curve), flush=True)
    rule = rule_chances([one.verdict for one in features[split:]]).argmax(axis=1)
    print(f"The rule, with no label: {macro_f1(rule, labels[split:]):.3f}")


def _difference(gaps: Sequence[float]) -> str:
    error = f", standard error {stdev(gaps) / len(gaps) ** 0.5:.3f}" if len(gaps) > 1 else ""
    return f"{fmean(gaps):+.3f} on the best member{error}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--parts", nargs="+", choices=["homes", "table", "curves"], default=["homes", "table", "curves"]
    )
    parser.add_argument("--authors", type=int, default=1000, help=f"at least {2 * STUDY}")
    parser.add_argument("--seed", type=int, default=1, help="the model was tuned on seed 100")
    parser.add_argument("--encoders", type=Path, help="a folder in which to keep the converted encoder")
    chosen = parser.parse_args()
    if chosen.authors < 2 * STUDY:
        parser.error(f"--authors must be at least {2 * STUDY}")
    threadpool_limits(1)
    print("All figures are synthetic.")
    met = "homes" not in chosen.parts or homes(chosen.authors, chosen.seed)
    if {"table", "curves"} & set(chosen.parts):
        authors = list(simulate_authors(chosen.authors, chosen.seed))
        labels = np.array([LABELS.index(author.answer["label"]) for author in authors])
        print(dict(zip(LABELS, np.bincount(labels).tolist(), strict=True)))
        with tempfile.TemporaryDirectory() as folder:
            encoder = Encoder(default_encoder("en"), chosen.encoders or Path(folder))
            features = list(map(EvacuationLearner(encoder, RULES).encode, (author.timeline for author in authors)))
            if "table" in chosen.parts:
                table(features, labels)
            if "curves" in chosen.parts:
                curves(encoder, authors, features, labels)
    sys.exit(None if met else "Too few homes are right.")


if __name__ == "__main__":
    main()
