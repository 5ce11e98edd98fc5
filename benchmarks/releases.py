"""Times each export, a release, the difference between two and an erasure, as whole commands, at two sizes."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.files import MEASURING
from benchmarks.installation import MANAGE, Installation
from benchmarks.lead import write_posts

_FORMATS = ("label-studio", "idrisi-jsonl", "csv", "geojson", "conll", "huggingface")


def commands(folder: Path) -> Iterator[tuple[str, list[object]]]:
    for name in _FORMATS:
        yield f"Export {name}", ["export_dataset", "posts", "--format", name, "--output", folder / "export.zip"]
    yield "Make a release", ["release", "posts", "v1"]
    yield "Download it", ["releases", "posts", "--download", "v1", "--output", folder / "v1.zip"]
    yield "Compare two releases", ["releases", "posts", "--diff", "v1", "v1"]
    yield "Erase an author", ["erase_author", "posts", "--post", 10**18]


def measure(data: Path, folder: Path, count: int) -> dict[str, tuple[float, float]]:
    """Seconds of CPU, and peak memory in MB."""
    home = folder / f"home-{count}"
    Installation(home).run("create_project", "posts", "--kind", "mentions")
    Installation(home).run("import_posts", "posts", write_posts(data, folder / "posts", count, labelled=True))
    measured, found = Installation(home, [sys.executable, "-c", MEASURING, *MANAGE]), {}
    for title, arguments in commands(folder):
        said = measured.run(*arguments).stdout
        if title.startswith(("Export", "Make")) and f" {count:,} " not in said:
            raise RuntimeError(f"Not every post was written: {said}")
        seconds, memory = map(float, said.split()[-2:])
        found[title] = seconds, memory
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, default=100_000)
    chosen = parser.parse_args()
    counts = chosen.posts // 10, chosen.posts
    with tempfile.TemporaryDirectory() as folder:
        sizes = [measure(chosen.data, Path(folder), count) for count in counts]
    print(f"{'CPU and peak memory':24}", *(f"{count:12,} posts" for count in counts))
    for title in sizes[0]:
        print(f"{title:24}", *("{:7.1f} s {:5.0f} MB".format(*size[title]) for size in sizes))


if __name__ == "__main__":
    main()
