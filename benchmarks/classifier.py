"""Scores `predict` on HumAID's classes and CrisisMMD's informativeness, with no labels and after `train`."""

import json
import sys
import tempfile
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import NamedTuple

import numpy as np

from annotate.formats.reading import read_posts
from annotate.formats.records import Record
from annotate.kinds.categories.presets import PRESETS
from benchmarks.idrisi import install, make_parser, splits
from benchmarks.installation import Installation
from learning.categories.metrics import macro_f1
from learning.categories.wording import read_words, spoken

TARGETS = {"humaid": ("macro F1", 0.84), "informativeness": ("accuracy", 0.866)}


class Corpus(NamedTuple):
    train: list[Path]
    test: list[Path]


def corpus(preset: str, data: Path, scratch: Path, *, validation: bool) -> Corpus:
    if preset == "humaid":
        events = list(splits(data, "en", 0 if validation else None, scratch))
        return Corpus([event.train for event in events], [event.test for event in events])
    test = "dev" if validation else "test"
    return Corpus([data / "crisismmd/informative-train.tsv"], [data / f"crisismmd/informative-{test}.tsv"])


def posts_of(paths: list[Path], preset: str) -> list[Record]:
    return [post for path in paths for post in read_posts(path, "categories", PRESETS[preset].labels)]


def predicted(installation: Installation, preset: str, posts: list[Record], scratch: Path) -> list[list[str]]:
    """The command is given the text alone."""
    unlabelled, output = scratch / "unlabelled.jsonl", scratch / "predicted.jsonl"
    unlabelled.write_text("".join(json.dumps({"id": str(n), "text": post.text}) + "\n" for n, post in enumerate(posts)))
    installation.run("predict", preset, unlabelled, "--output", output)
    return [json.loads(line)["labels"] for line in output.read_bytes().splitlines()]


def report(title: str, ours: list[list[str]], posts: list[Record]) -> dict[str, float]:
    pairs = [({"labels": labels}, post.answer or {}) for labels, post in zip(ours, posts, strict=True)]
    right = np.array([mine["labels"] == gold["labels"] for mine, gold in pairs])
    figures = {"macro F1": macro_f1(pairs) or 0, "accuracy": float(right.mean())}
    draws = np.random.default_rng(0).integers(len(pairs), size=(200, len(pairs)))
    errors = [np.std([macro_f1(pairs[n] for n in draw) or 0 for draw in draws]), right[draws].mean(axis=1).std()]
    absent = {label for labels in ours for label in labels} - {label for _, gold in pairs for label in gold["labels"]}
    shown = (
        f"{name} {figure:.4f} ± {error:.3f}" for (name, figure), error in zip(figures.items(), errors, strict=True)
    )
    print(f"  {title}: {len(pairs):,} posts, {', '.join(shown)}; {len(absent)} absent labels suggested", flush=True)
    return figures


def wording(post: Record) -> str:
    """Equal for a post and its retweets, whatever their links."""
    return spoken(read_words(post.text)).casefold()


def processor_seconds() -> float:
    return sum(getrusage(RUSAGE_CHILDREN)[:2])


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--preset", choices=TARGETS, action="append")
    parser.add_argument(
        "--validation", action="store_true", help="score on a quarter of IDRISI's train, and CrisisMMD's dev"
    )
    chosen = parser.parse_args()
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        installation = install(scratch, chosen.encoders)
        for preset in chosen.preset or TARGETS:
            files = corpus(preset, chosen.data, scratch, validation=chosen.validation)
            train, test = posts_of(files.train, preset), posts_of(files.test, preset)
            ids, wordings = {post.external_id for post in train}, set(map(wording, train))
            print(f"{preset}: {len(ids):,} posts in train; {sum(post.external_id in ids for post in test)} ids recur")
            installation.run("create_project", preset, "--kind", "categories", "--preset", preset)
            report("No labels", predicted(installation, preset, test, scratch), test)
            installation.run("import_posts", preset, *files.train, "--event", preset)
            started = processor_seconds()
            trained = installation.run("train", preset).stdout.strip().splitlines()[-1]
            print(f"  {trained} ({processor_seconds() - started:.0f} core-seconds)")
            ours = predicted(installation, preset, test, scratch)
            measure, least = TARGETS[preset]
            if report("After train", ours, test)[measure] < least:
                missed.append(preset)
            new = [n for n, post in enumerate(test) if wording(post) not in wordings]
            report("Without wordings that train has", [ours[n] for n in new], [test[n] for n in new])
    sys.exit(f"Under the target: {', '.join(missed)}." if missed else None)


if __name__ == "__main__":
    main()
