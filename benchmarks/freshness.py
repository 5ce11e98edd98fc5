"""How many answers old a suggestion is when it is shown, on a real server that is still encoding a large pool.

The annotator works as the editor does: one item on screen and one prefetched, and each answer asks for one more.
"""

import json
import sqlite3
import sys
import tempfile
import time
import uuid
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.idrisi import examples, install, make_parser
from benchmarks.lead import Lead, write_posts
from benchmarks.memory import SLUG, peaks_of, wait_for_model

TARGET = 5


def annotate(lead: Lead, gold: dict[str, Any], answers: int, pause: float) -> list[tuple[int, int | None]]:
    """For each item: the answers given before it came on screen, and the model of its suggestion."""
    api = f"/api/projects/{SLUG}"
    queue = lead.post(f"{api}/next/", json={"count": 2}).json()["items"]
    shown = []
    for given in range(answers):
        item = queue.pop(0)
        shown.append((given, item["model"]))
        time.sleep(pause)
        # Handles are masked on screen, so a post is known by the number that it starts with.
        spans = [
            {"start": start, "end": end, "text": item["text"][start:end], "type": code}
            for (start, end), code in gold[item["text"].split()[0]].items()
        ]
        wanted = {"count": 1, "exclude": [each["id"] for each in queue]}
        sent = {"key": uuid.uuid4().hex, "item": item["id"], "answer": {"spans": spans}, "next": wanted}
        queue += lead.post(f"{api}/answers/", json=sent).json()["items"]
    return shown


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--labelled", type=int, default=0, help="of those, how many are imported with their labels")
    parser.add_argument("--answers", type=int, default=60)
    parser.add_argument("--pause", type=float, default=3, help="seconds spent on each answer")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        posts = write_posts(chosen.data, Path(folder, "posts.jsonl"), chosen.posts, labelled=True)
        gold = {
            text.split()[0]: {(span["start"], span["end"]): span["type"] for span in answer["spans"]}
            for text, answer in examples(posts)
        }
        installation = install(Path(folder), chosen.encoders)
        installation.run("create_project", SLUG, "--kind", "mentions")
        installation.run("configure", SLUG, "--set", "audit_share=0")
        installation.run("import_posts", SLUG, posts, "--posts-only")
        if chosen.labelled:
            installation.run("import_posts", SLUG, write_posts(chosen.data, posts, chosen.labelled, labelled=True))
        with installation.serving() as server, peaks_of(server.pid) as peaks:
            lead = Lead(server)
            wait_for_model(lead)
            shown = annotate(lead, gold, chosen.answers, chosen.pause)
        with closing(sqlite3.connect(installation.home / "crisismark.sqlite3")) as database:
            versions = database.execute("SELECT number, answer_count, seconds FROM annotate_modelversion").fetchall()
    learned = {number: answers for number, answers, _ in versions}
    ages = [given - learned[model] for given, model in shown if model]
    fits = [seconds for *_, seconds in versions]
    figures = {
        "items by age in answers": dict(sorted(Counter(ages).items())),
        "items with no suggestion": len(shown) - len(ages),
        "seconds a refit": {"median": round(median(fits), 2), "most": round(max(fits), 2)},
        "peak MB": peaks,
    }
    print(json.dumps(figures))
    sys.exit("Over the target." if len(ages) < len(shown) or max(ages) > TARGET else None)


if __name__ == "__main__":
    main()
