"""Times import and export, by command and by page, and how long an answer waits during an import."""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.installation import Installation
from benchmarks.lead import Lead, with_encoders, write_posts

_EXPORTS = [("idrisi-jsonl", True), ("idrisi-jsonl", False), ("idrisi-bilou", False)]  # Format, and if identified.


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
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
