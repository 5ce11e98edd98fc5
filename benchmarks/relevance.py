"""Scores the relevance model on Hanny et al.'s data, beside their decay fits and their SVR set-up."""

import sys
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.svm import SVR

from benchmarks.scratch import open_scratch_home
from learning.geography import Doubles, unit_vectors
from learning.relevance.decay import STRETCHED, Curve, fit_decay
from learning.relevance.grades import score_of
from learning.relevance.measures import measure
from learning.simulation import Example, converge

MOST_RMSE = 0.217
_PAPERS_GRID = {"C": [0.1, 1, 10], "gamma": ["scale", "auto"]}


def truth_of(examples: Sequence[Example]) -> Doubles:
    return np.array([score_of(answer) for _, answer in examples])


def distances_of(examples: Sequence[Example]) -> Doubles:
    """A row of kilometres and a row of hours."""
    return np.abs([question.situation[:2] for question, _ in examples]).T


def best_curves(train: Sequence[Example]) -> list[Curve]:
    best = []
    for name, distances in zip(("Space", "Time"), distances_of(train), strict=True):
        decay = fit_decay(distances, truth_of(train))
        assert decay
        fits = ", ".join(f"{curve.form} {curve.r2:.3f}" for curve in decay.curves)
        print(f"{name}, R² on {len(decay.bins.counts)} bins: {fits}")
        best.append(decay.curves[0])
    return best


def papers_svr(train: Sequence[Example], test: Sequence[Example], curves: Sequence[Curve]) -> Doubles:
    def inputs(examples: Sequence[Example]) -> Doubles:
        situations = [question.situation for question, _ in examples]
        return np.column_stack(
            [
                [question.text_chances for question, _ in examples],
                *(curve.at(distances) for curve, distances in zip(curves, distances_of(examples), strict=True)),
                [[each.event_type == name for name in ("flood", "wildfire", "earthquake")] for each in situations],
                unit_vectors([each.centre for each in situations]),
            ]
        )

    search = GridSearchCV(SVR(), _PAPERS_GRID, scoring="neg_root_mean_squared_error", cv=5)
    return search.fit(inputs(train), truth_of(train)).predict(inputs(test)).clip(0, 1)


def default_model(train: Sequence[Example], test: Sequence[Example]) -> Doubles:
    from annotate.tasks.simulate import default_learner

    learner = default_learner("relevance", "en")
    for key, (question, answer) in enumerate(train):
        learner.teach(key, learner.encode(question), answer)
    converge(learner)
    started = time.process_time()
    learner.fit(complete=True)
    print(f"A refit on {len(train):,} labels takes {time.process_time() - started:.2f} core-seconds.")
    return np.array([learner.predict(learner.encode(question)).answer["score"] for question, _ in test])


def report(name: str, scores: Doubles, truth: Doubles) -> float:
    found = measure(scores, truth)
    figures = (f"{title} {value:.4g}" for title, value in found._asdict().items() if value is not None)
    print(f"{name}: {', '.join(figures)}")
    return found.rmse or 0


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "data")
    parser.add_argument("--encoders", type=Path, help="a folder that keeps converted encoders between runs")
    parser.add_argument("--validation", action="store_true", help="cross-validate on train, and leave test unread")
    chosen = parser.parse_args()
    with open_scratch_home(encoders=chosen.encoders):
        from annotate.tasks.simulate import read_examples

        train = read_examples(chosen.data / "relevance" / "train.csv", "relevance")
        curves = best_curves(train)
        if chosen.validation:
            scores = np.zeros(len(train))
            for taught, held in KFold(5, shuffle=True, random_state=0).split(scores):
                scores[held] = default_model([train[at] for at in taught], [train[at] for at in held])
            report("Default model, five folds of train", scores, truth_of(train))
            return
        test = read_examples(chosen.data / "relevance" / "test.csv", "relevance")
        report("The paper's SVR", papers_svr(train, test, curves), truth_of(test))
        rmse = report("Default model", default_model(train, test), truth_of(test))
    if rmse > MOST_RMSE or any(curve.form != STRETCHED for curve in curves):
        sys.exit(f"The targets are an RMSE of at most {MOST_RMSE}, and the stretched exponential as the best fit.")


if __name__ == "__main__":
    main()
