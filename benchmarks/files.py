"""Times import and export, by command and by page, and how long an answer waits during an import.

With --scale it compares instead the time and memory of importing the posts, and ten times as many.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from operator import truediv
from pathlib import Path

from benchmarks.installation import MANAGE, Installation
from benchmarks.lead import Lead, with_encoders, write_posts

_EXPORTS = [("idrisi-jsonl", True), ("idrisi-jsonl", False), ("idrisi-bilou", False)]  # Format, and if identified.
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURING = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


@contextmanager
def timed(name: str) -> Iterator[None]:
    """Prints the time on the clock, and the processor time of any command that ran."""
    before = os.times()
    yield
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    print(
        f"{name:50}{after.elapsed - before.elapsed:6.1f} s", f"{processor:6.1f} s of CPU" if processor > 0.005 else ""
    )


def by_command(installation: Installation, files: dict[str, Path]) -> None:
    for slug, path in files.items():
        installation.run("create_project", slug, "--kind", "mentions")
        with timed(f"command: import {slug}"):
            installation.run("import_posts", slug, path)
    with timed("command: import spans again"):
        installation.run("import_posts", "spans", files["spans"])
    output = installation.home / "export"
    for name, identified in _EXPORTS:
        with timed(f"command: export {name}{', identified' * identified}"):
            installation.run(
                "export_dataset", "spans", "--format", name, "--output", output, *["--identified"] * identified
            )
    with timed("command: undo the import of posts"):
        installation.run("imports", "posts", "--undo", 1)


def by_page(installation: Installation, files: dict[str, Path], few: Path) -> None:
    for slug in (*files, "busy"):
        installation.run("create_project", slug, "--kind", "mentions")
    installation.run("import_posts", "busy", few)
    with installation.serving() as server:
        lead = Lead(server)
        for slug, path in files.items():
            with timed(f"page: import {slug}"):
                lead.import_file(slug, path)
        for name, identified in _EXPORTS:
            with timed(f"page: export {name}{', identified' * identified}"):
                lead.download("spans", name, identified="on" * identified)
        report = lead.start_import("busy", files["spans"])
        waits = [lead.answer("busy")]
        while not lead.is_imported(report):
            waits.append(lead.answer("busy"))
            time.sleep(0.1)
    print(f"{len(waits)} answers during an import: median {statistics.median(waits):.3f} s, longest {max(waits):.3f} s")


def at_scale(data: Path, folder: Path, count: int) -> tuple[float, float, float]:
    """Imports into a new installation. Returns seconds on the clock and of CPU, and the peak memory in MB."""
    home, path = folder / f"home-{count}", write_posts(data, folder / "posts", count, labelled=False)
    Installation(home).run("create_project", "posts", "--kind", "mentions")
    start = time.perf_counter()
    said = Installation(home, [sys.executable, "-c", MEASURING, *MANAGE]).run("import_posts", "posts", path).stdout
    seconds = time.perf_counter() - start
    if f" {count:,} posts added" not in said:
        raise RuntimeError(f"Not every post was added: {said}")
    processor, memory = map(float, said.split()[-2:])
    print(f"{count:9,} posts {seconds:7.1f} s {processor:7.1f} s of CPU {memory:6.0f} MB", flush=True)
    return seconds, processor, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    parser.add_argument("--scale", action="store_true")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if chosen.scale:
            fewer, more = (at_scale(chosen.data, folder, count) for count in (chosen.posts, 10 * chosen.posts))
            print("{:>15} {:7.1f} × {:7.1f} × of CPU {:6.2f} ×".format("ratio", *map(truediv, more, fewer)))
            return
        files = {
            slug: write_posts(chosen.data, folder / slug, chosen.posts, labelled=slug == "spans")
            for slug in ("posts", "spans")
        }
        few = folder / "few"
        few.write_text("text\n" + "".join(f"Synthetic post {number}\n" for number in range(2000)))
        by_command(Installation(folder / "command"), files)
        by_page(with_encoders(folder / "page", chosen.encoders), files, few)


if __name__ == "__main__":
    main()
