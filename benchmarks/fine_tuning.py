"""Fine-tunes on IDRISI's `train` files with the product's defaults, and scores on `dev`. Each part takes minutes.

accuracy     `create_project`, `import_posts` for every event, `train --deep` and `predict`.
incremental  The same with one event held back, which is then imported and learned by a second `train --deep`.
left-out     Three folds of events. Each is pre-labelled, then actively labelled, on a model of the other two.
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.accuracy import score_pairs, summarise
from benchmarks.idrisi import Split, add_split_options, examples, install, make_parser, splits, suggestions
from benchmarks.installation import Installation
from benchmarks.scratch import open_scratch_home
from learning.metrics import mean_post_f1
from learning.simulation import simulate
from learning.strategies import active

ACCURACY = {"en": 0.905, "ar": 0.90}
MOST_COST, MOST_LOSS = 0.2, 0.005
LEFT_OUT, LEFT_OUT_GAP, LABELS = 0.87, 0.01, 100
_FOLDS = 3


class Bench:
    """What it has trained stays in its folder, with the cost, so that a later run only scores it."""

    def __init__(self, folder: Path, encoders: Path | None, language: str, validation: int | None, data: Path) -> None:
        self.folder = folder = folder.resolve() / ("dev" if validation is None else f"validation-{validation}")
        folder.mkdir(parents=True, exist_ok=True)
        self.language = language
        home = folder / "home"
        if not home.exists():
            install(folder, encoders)
        self.installation = Installation(home, env={"OMP_NUM_THREADS": "1"})
        self.splits = list(splits(data, language, validation, folder))

    def trained(self, slug: str, events: Sequence[Split], step: str = "") -> float:
        """Imports the events and runs `train --deep`. Returns that command's core-seconds."""
        record = self.folder / f"{slug}{step}.json"
        if not record.exists():
            if not step:
                self.installation.run("create_project", slug, "--kind", "mentions", "--language", self.language)
            for split in events:
                self.installation.run("import_posts", slug, split.train, "--event", split.event)
            before = children_seconds()
            said = self.installation.run("train", slug, "--deep").stdout
            record.write_text(json.dumps([children_seconds() - before, said]))
        seconds, said = json.loads(record.read_text())
        print(f"{slug}{step}: {seconds:.0f} core-seconds. {' '.join(said.split())}", flush=True)
        return float(seconds)

    def scores(self, slug: str) -> list[float]:
        """Post F1 by event."""
        posts, output = self.folder / "posts.jsonl", self.folder / "predicted.jsonl"
        posts.write_bytes(b"".join(split.test.read_bytes() for split in self.splits))
        self.installation.run("predict", slug, posts, "--output", output)
        predicted = iter(suggestions(output))
        golds = [examples(split.test) for split in self.splits]
        by_event = [score_pairs([(next(predicted).answer, gold.answer) for gold in event]) for event in golds]
        summarise(slug, by_event)
        return [each.post_f1 for each in by_event]

    def scores_alone(self, slug: str, number: int) -> list[float]:
        """Of a downloaded fine-tune with no head, whether or not it came to serve."""
        name = f"{slug}-{number}-alone"
        if not (folder := self.folder / name).exists():
            self.installation.run("models", slug, "--download", number, "--output", self.folder / "model.zip")
            shutil.unpack_archive(self.folder / "model.zip", folder)
            self.installation.run("create_project", name, "--kind", "mentions", "--encoder", folder)
        return self.scores(name)

    def afresh(self) -> tuple[float, list[float]]:
        return self.trained(f"all-{self.language}", self.splits), self.scores(f"all-{self.language}")


def children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def accuracy(bench: Bench) -> bool:
    _, scores = bench.afresh()
    for split, each in zip(bench.splits, scores, strict=True):
        print(f"{split.event:32}{each:.3f}")
    print(f"Post F1 {fmean(scores):.4f} (target {ACCURACY[bench.language]})")
    return fmean(scores) >= ACCURACY[bench.language]


def incremental(bench: Bench) -> bool:
    slug = f"update-{bench.language}"
    bench.trained(slug, bench.splits[:-1])
    cost, scores = bench.trained(slug, bench.splits[-1:], "-updated"), bench.scores(slug)
    full_cost, full = bench.afresh()
    print(f"The update cost {cost / full_cost:.1%} of training afresh (target {MOST_COST:.0%}).")
    served = _gap("What serves after the update", scores, full, MOST_LOSS)
    alone = bench.scores_alone(slug, 2), bench.scores_alone(f"all-{bench.language}", 1)
    return _gap("The updated encoder, with no head", *alone, MOST_LOSS) and served and cost <= MOST_COST * full_cost


def left_out(bench: Bench) -> bool:
    from annotate.tasks.simulate import default_learner

    before, after = {}, {}
    for fold in range(_FOLDS):
        encoder = _without_fold(bench, fold)
        for split in bench.splits[fold::_FOLDS]:
            learner, test = default_learner("mentions", bench.language, str(encoder)), examples(split.test)
            untaught = [(learner.predict(learner.encode(text)).answer, answer) for text, answer in test]
            *_, last = simulate(learner, active, examples(split.train), test, mean_post_f1, budget=LABELS, seed=0)
            before[split], after[split] = mean_post_f1(untaught) or 0, last.score
            print(f"{split.event:32}{before[split]:.3f} -> {after[split]:.3f}", flush=True)
    print(f"With no labels from the event: {fmean(before.values()):.4f} (target {LEFT_OUT})")
    close = _gap(f"After {LABELS} labels", [after[split] for split in bench.splits], bench.afresh()[1], LEFT_OUT_GAP)
    return close and fmean(before.values()) >= LEFT_OUT


def _without_fold(bench: Bench, fold: int) -> Path:
    from annotate.kinds.mentions.presets import IDRISI_TYPES
    from annotate.models import Project
    from annotate.tasks.tuning_plan import tune_on

    encoder = bench.folder / f"without-{bench.language}-{fold}"
    if not encoder.exists():
        project = Project(kind_name="mentions", language=bench.language, labels=IDRISI_TYPES)
        others = [split for place, split in enumerate(bench.splits) if place % _FOLDS != fold]
        taught = [one for split in others for one in examples(split.train)]
        with tempfile.TemporaryDirectory() as folder:
            shutil.move(tune_on(project, taught, Path(folder)), encoder)
    return encoder


def _gap(name: str, scores: Sequence[float], full: Sequence[float], most: float) -> bool:
    gaps = [theirs - ours for ours, theirs in zip(scores, full, strict=True)]
    error = stdev(gaps) / len(gaps) ** 0.5
    print(
        f"{name}: {fmean(scores):.4f}, against {fmean(full):.4f} when trained afresh on every event. "
        f"The gap is {fmean(gaps):.4f} (target {most}; standard error over events {error:.4f})."
    )
    return fmean(gaps) <= most


def main() -> None:
    parts = {"accuracy": accuracy, "incremental": incremental, "left-out": left_out}
    parser = make_parser(__doc__)
    add_split_options(parser)
    parser.add_argument("--part", choices=list(parts), default="accuracy")
    parser.add_argument("--models", type=Path, help="a folder in which to keep what is trained, and to find it again")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, open_scratch_home():
        folder = chosen.models or Path(scratch)
        met = parts[chosen.part](Bench(folder, chosen.encoders, chosen.language, chosen.validation, chosen.data))
    sys.exit(None if met else "Under the target.")


if __name__ == "__main__":
    main()
