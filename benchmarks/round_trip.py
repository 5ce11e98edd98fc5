"""Imports every IDRISI event through the real commands, exports it, and counts what came back."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from annotate.kinds.mentions.presets import IDRISI_TYPES
from benchmarks.installation import Installation

Edge = tuple[int, int, str]  # Start, end and type code.
_CODES = {label[part]: label["code"] for label in IDRISI_TYPES for part in ("name", "code")}


def bilou_edges(text: str, block: str) -> set[Edge]:
    """The spans that one post's BILOU lines describe, found by laying its tokens over its text."""
    edges, start, at = set(), 0, 0
    for line in block.strip("\n").split("\n"):
        token, tag = line.split(" ")
        at = text.index(token, at)
        if tag[0] in "BU":
            start = at
        at += len(token)
        if tag[0] in "LU":
            edges.add((start, at, tag[2:]))
    return edges


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _edges(row: dict[str, Any]) -> list[Edge]:
    """One published span ends past the end of its post, so ends are cut to the text."""
    return [
        (
            span.get("start_offset", span.get("startIdx")),
            min(span.get("end_offset", span.get("endIdx")), len(row["text"])),
            _CODES[span["type"]],
        )
        for span in row["location_mentions"]
    ]


def _compare(given: dict[str, Any], back: dict[str, Any], block: str) -> dict[str, int]:
    edges, distinct = _edges(given), set(_edges(given))
    apart = {one for one in distinct if not any(one[0] < other[1] and other[0] < one[1] for other in distinct - {one})}
    pairs = zip(edges, _edges(back), given["location_mentions"], back["location_mentions"], strict=False)
    return {
        "posts": 1,
        "posts back": given | {"location_mentions": None} == back | {"location_mentions": None},
        "spans": len(edges),
        "spans back": sum(one == other and was["text"] == now["text"] for one, other, was, now in pairs),
        "non-nested spans": len(apart),
        "non-nested spans back": len(apart & bilou_edges(given["text"], block)),
        "dropped from BILOU": len(distinct - bilou_edges(given["text"], block)),
    }


def round_trip(installation: Installation, language: Path, folder: Path) -> Counter[str]:
    slug = language.name
    installation.run("create_project", slug, "--kind", "mentions", "--language", slug)
    given = []
    for event in sorted(language.iterdir()):
        files = sorted(event.glob("*.jsonl"))
        installation.run("import_posts", slug, *files, "--event", event.name)
        given += [row for file in files for row in _rows(file)]
    for name in ("idrisi-jsonl", "idrisi-bilou"):
        installation.run("export_dataset", slug, "--format", name, "--output", folder / name, "--identified")
    blocks = (folder / "idrisi-bilou").read_text(encoding="utf-8").split("\n\n")[:-1]
    counts: Counter[str] = Counter()
    for each in zip(given, _rows(folder / "idrisi-jsonl"), blocks, strict=True):
        counts.update(_compare(*each))
    return counts


def compare_links(given: list[dict[str, Any]], back: list[dict[str, Any]]) -> Counter[str]:
    """Counts the posts and links of which every field came back. Only offsets that miss their text may differ."""
    by_post = {(row["tweet_id"], row["text"]): row for row in back}
    counts: Counter[str] = Counter()
    for row in given:
        now = by_post[row["tweet_id"], row["text"]]
        counts.update({"posts": 1, "posts back": row | {"location_mentions": 0} == now | {"location_mentions": 0}})
        for was, link in zip(row["location_mentions"], now["location_mentions"], strict=True):
            changed = {name for name, value in was.items() if name not in link or link[name] != value}
            allowed: set[str] = set()
            if row["text"][was["start_offset"] : was["end_offset"]] != was["text"] or was["end_offset"] > len(
                row["text"]
            ):
                allowed = {"start_offset", "end_offset"} if was["text"] in row["text"] else {"text"}
            true = row["text"][link["start_offset"] : link["end_offset"]] == link["text"]
            counts.update({"links": 1, "links back": true and changed <= allowed, "repaired": bool(changed)})
    return counts


def links_round_trip(installation: Installation, language: Path, folder: Path) -> Counter[str]:
    """A project for each split, since some posts are in both."""
    counts: Counter[str] = Counter()
    for split in ("train", "dev"):
        slug, back = f"{language.name}-{split}", folder / "idrisi-lmd"
        installation.run("create_project", slug, "--kind", "links", "--language", language.name)
        files = sorted(language.glob(f"*/{split}.jsonl"))
        for file in files:
            installation.run("import_posts", slug, file, "--event", f"{file.parent.name} {slug}")
        installation.run("export_dataset", slug, "--format", "idrisi-lmd", "--output", back, "--identified")
        counts += compare_links([row for file in files for row in _rows(file)], _rows(back))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    whole = True
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder) / "home")
        for language in ("en", "ar"):
            counts = round_trip(installation, data / "idrisi/lmr" / language, Path(folder))
            print(language, json.dumps(counts))
            whole &= all(counts[name] == counts[f"{name} back"] for name in ("posts", "spans", "non-nested spans"))
            counts = links_round_trip(installation, data / "idrisi/lmd" / language, Path(folder))
            print(language, "links", json.dumps(counts))
            whole &= all(counts[name] == counts[f"{name} back"] for name in ("posts", "links"))
    sys.exit(None if whole else "Something did not come back.")


if __name__ == "__main__":
    main()
