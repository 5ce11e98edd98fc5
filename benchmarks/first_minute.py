"""Uploads a large file to a real `serve`, and times how soon an annotator is handed a ranked item with a suggestion.

The clock starts with the upload. `benchmarks.routes --parts start` times the same from the end of an import.
"""

import argparse
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from benchmarks.lead import Lead, with_encoders, write_posts
from benchmarks.memory import peaks_of

TARGET = 60  # Seconds.
_PATIENCE = 400


def cpu_of(pid: int) -> float:
    """Of the server and its workers together, which is the time that one idle core would take."""
    server = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:2]) for each in (server, *server.children(recursive=True)))


def measure(home: Path, kind: str, posts: Path, encoders: Path | None) -> float:
    installation = with_encoders(home, encoders)
    installation.run("create_project", kind, "--kind", kind)
    installation.run("configure", kind, "--set", "audit_share=0")
    # No reply tells an annotator why an item was chosen.
    database = sqlite3.connect(home / "crisismark.sqlite3")
    with closing(database), installation.serving() as server, peaks_of(server.pid) as peaks:
        lead, start, idle = Lead(server), time.monotonic(), cpu_of(server.pid)
        lead.start_import(kind, posts, posts_only="on")  # They have a class, which would decide them.
        while not database.execute("SELECT 1 FROM annotate_item WHERE project_id = 1 AND rank > 0").fetchall():
            if time.monotonic() > start + _PATIENCE:
                sys.exit(f"The {kind} model ranked nothing.")
            time.sleep(0.5)
        (item,) = lead.post(f"/api/projects/{kind}/next/", json={}).json()["items"]
        seconds, cpu = time.monotonic() - start, cpu_of(server.pid) - idle
        if item["suggestion"] is None or database.execute("SELECT reason FROM annotate_hold").fetchall() != [
            ("ranked",)
        ]:
            sys.exit(f"The first {kind} item was not the model's.")
        ((imported,),) = database.execute("SELECT item_count FROM annotate_project")
    print(f"| {kind} | {seconds:.0f} | {cpu:.0f} | {imported:,} | {peaks['everything']:,} |", flush=True)
    return cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--kinds", nargs="+", default=["mentions", "categories", "relevance"])
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    chosen = parser.parse_args()
    print("| Kind | Seconds | Seconds of CPU | Posts imported by then | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        posts = write_posts(chosen.data, Path(folder, "posts.jsonl"), chosen.posts, labelled=False)
        slowest = max(measure(Path(folder, kind), kind, posts, chosen.encoders) for kind in chosen.kinds)
    sys.exit(slowest > TARGET)


if __name__ == "__main__":
    main()
