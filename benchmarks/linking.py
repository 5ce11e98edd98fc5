"""Measures linking on IDRISI-D through the product's commands and actions, pooled over events."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from django.core.management import call_command

from benchmarks.scratch import open_scratch_home
from learning.links.evaluation import Scores, table

_FOLDS = 5
_SETTINGS = ("unlabelled", "together", "apart", "effort")
_RIGHT_PLACE = {("en", False): 0.70, ("en", True): 0.83, ("ar", True): 0.81}  # By language and training.
_MOST_DECISIONS, _LEAST_RIGHT = 0.3, 0.97


class Split(NamedTuple):
    event: str
    train: Path
    test: Path


def main() -> None:
    options = _options()
    met = True
    with open_scratch_home(gazetteer=options.cache), tempfile.TemporaryDirectory() as scratch:
        for language in options.languages:
            splits = list(_splits(options.data / "idrisi/lmd" / language, options.validation, Path(scratch)))
            splits = [split for split in splits if split.event.startswith(tuple(options.events))]
            if not splits:
                sys.exit(f"There are no IDRISI-D events under {options.data}.")
            for setting in options.settings:
                print(f"\n{language}, {setting}", flush=True)
                if setting == "effort":
                    met &= _effort(language, splits, options.seed, careful=not options.hasty)
                else:
                    met &= _accuracy(language, setting, splits, options.reranker)
    sys.exit(None if met else "Under a target.")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--languages", nargs="+", default=["en", "ar"], choices=["en", "ar"])
    parser.add_argument(
        "--settings",
        nargs="+",
        default=_SETTINGS,
        choices=_SETTINGS,
        help="no labels; all events in one project; a project for each event; the decisions that train takes",
    )
    parser.add_argument(
        "--validation",
        type=int,
        choices=range(_FOLDS),
        help="score on this fifth of train, and not on dev; use it for every choice about the model",
    )
    parser.add_argument("--reranker", default="", metavar="MODEL", help="the transformer to fine-tune as a reranker")
    parser.add_argument("--seed", type=int, default=0, help="of the queue's draws, for effort")
    parser.add_argument("--hasty", action="store_true", help="for effort, the annotator ticks no exception")
    parser.add_argument("--events", nargs="+", default=[""], metavar="PREFIX", help="only these")
    parser.add_argument("--cache", type=Path, help="a built-in index to reuse")
    return parser.parse_args()


def _splits(folder: Path, validation: int | None, scratch: Path) -> Iterator[Split]:
    """No test post has the id of a post in any event's train."""
    trains = {event: (event / "train.jsonl").read_bytes().splitlines() for event in sorted(folder.glob("*/"))}
    tests = {}
    for event, train in trains.items():
        if validation is None:
            tests[event] = (event / "dev.jsonl").read_bytes().splitlines()
        else:
            tests[event] = train[validation::_FOLDS]
            del train[validation::_FOLDS]
    seen = {json.loads(line)["tweet_id"] for train in trains.values() for line in train}
    for event, train in trains.items():
        split = Split(event.name, scratch / f"{event.name}-train.jsonl", scratch / f"{event.name}-test.jsonl")
        split.train.write_bytes(b"\n".join(train))
        split.test.write_bytes(b"\n".join(line for line in tests[event] if json.loads(line)["tweet_id"] not in seen))
        yield split


def _run(*arguments: object) -> str:
    call_command(*map(str, arguments), stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue()


def _accuracy(language: str, setting: str, splits: Sequence[Split], reranker: str) -> bool:
    from annotate.formats.reading import read_posts
    from annotate.queries.access import find_project
    from annotate.tasks.evaluate_file import evaluate_links

    scores, trained = Scores(), setting != "unlabelled"
    for number, events in enumerate([[split] for split in splits] if setting == "apart" else [splits]):
        slug = f"{language}-{setting}-{number}"
        _run("create_project", slug, "--kind", "links", "--language", language, "--encoder", reranker)
        if trained:
            for split in events:
                _run("import_posts", slug, split.train, "--event", split.event)
            _run("train", slug)
        project = find_project(slug)
        for split in events:
            # What the command `evaluate` runs, since its counts add up and its printed means do not.
            scores += evaluate_links(project, list(read_posts(split.test, "links", project.labels)), split.event).scores
    print(table(scores), flush=True)
    return (scores.mean("right") or 0) >= _RIGHT_PLACE.get((language, trained), 0)


def _effort(language: str, splits: Sequence[Split], seed: int, *, careful: bool) -> bool:
    from annotate.queries.access import find_project
    from benchmarks.simulated_linker import link_everything

    _run("create_project", slug := f"{language}-effort", "--kind", "links", "--language", language)
    for split in splits:
        _run("import_posts", slug, split.train, "--event", split.event, "--posts-only")
    counts = link_everything(find_project(slug), {split.event: split.train for split in splits}, seed, careful=careful)
    decisions = (counts["answers"] + counts["exceptions"]) / counts["mentions"]
    right = counts["right"] / counts["mentions"]
    print(", ".join(f"{count:,} {name}" for name, count in counts.items()))
    print(f"{decisions:.3f} decisions a mention; {right:.3f} of mentions end on the right place", flush=True)
    return language != "en" or (decisions <= _MOST_DECISIONS and right >= _LEAST_RIGHT)


if __name__ == "__main__":
    main()
