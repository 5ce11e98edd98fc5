"""IDRISI's mention events, as the model benchmarks use them."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from annotate.formats.reading import read_posts
from annotate.kinds.mentions.presets import IDRISI_TYPES
from benchmarks.installation import Installation
from learning.simulation import Example

CODES = [label["code"] for label in IDRISI_TYPES]
FOLDS = 4


class Split(NamedTuple):
    event: str
    train: Path
    test: Path


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    return parser


def add_split_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", default="en", choices=["en", "ar"])
    parser.add_argument(
        "--validation",
        type=int,
        choices=range(FOLDS),
        help="score on this quarter of train, and not on dev; use it for every choice about the model",
    )


def splits(data: Path, language: str, validation: int | None, scratch: Path) -> Iterator[Split]:
    folders = sorted((data / "idrisi/lmr" / language).glob("*/"))
    if not folders:
        sys.exit(f"There are no IDRISI events under {data}.")
    for folder in folders:
        if validation is None:
            yield Split(folder.name, folder / "train.jsonl", folder / "dev.jsonl")
            continue
        lines = (folder / "train.jsonl").read_bytes().splitlines(keepends=True)
        split = Split(folder.name, scratch / f"{folder.name}-train.jsonl", scratch / f"{folder.name}-test.jsonl")
        split.test.write_bytes(b"".join(lines[validation::FOLDS]))
        del lines[validation::FOLDS]
        split.train.write_bytes(b"".join(lines))
        yield split


def examples(path: Path) -> list[Example]:
    posts = list(read_posts(path, "mentions", IDRISI_TYPES))
    if unlabelled := [post.line for post in posts if post.answer is None]:
        sys.exit(f"{path} has no usable labels on lines {unlabelled}.")
    return [Example(post.text, post.answer or {}) for post in posts]


def suggestions(output: Path) -> list[Example]:
    """What `predict` wrote. Its lines name their model, and an import takes no labels from such a line."""
    lines = [json.loads(line) for line in output.read_bytes().splitlines()]
    unsigned = output.with_suffix(".unsigned.jsonl")
    kept = ({name: value for name, value in line.items() if name != "crisismark_model"} for line in lines)
    unsigned.write_text("".join(f"{json.dumps(line)}\n" for line in kept), encoding="utf-8")
    return examples(unsigned)


def install(scratch: Path, encoders: Path | None) -> Installation:
    home = scratch / "home"
    home.mkdir()
    if encoders:
        encoders.mkdir(parents=True, exist_ok=True)
        (home / "encoders").symlink_to(encoders.resolve())
    return Installation(home)
