"""Times what people wait for, in a small project and a large one, with the model retraining."""

import argparse
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.lead import Lead, with_encoders, write_posts

_REPEATS = 40
_PAGES = {
    "Open the editor": "label/",
    "Overview": "",
    "List posts": "posts/",
    "Search, a common word": "posts/?words=flood",
    "Search, no match": "posts/?words=xylophone",
    "Review queue": "review/",
}


def median_ms(action: Callable[[], object]) -> float:
    times = []
    for _ in range(_REPEATS):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def measure(lead: Lead, slug: str) -> dict[str, float]:
    api = f"/api/projects/{slug}/"
    while lead.client.get(api).json()["model"]["state"] == "starting":
        time.sleep(0.5)
    held = lead.post(f"{api}next/", json={"count": 2}).json()["items"]

    def answer() -> None:
        sent = {"key": uuid.uuid4().hex, "item": held[0]["id"], "answer": held[0]["suggestion"] or {"spans": []}}
        held[:] = lead.post(f"{api}answers/", json=sent | {"next": {"count": 2}}).json()["items"]

    def open_page(path: str) -> None:
        lead.client.get(f"/projects/{slug}/{path}").raise_for_status()

    times = {"Submit, and get the next item": median_ms(answer)}
    return times | {name: median_ms(partial(open_page, path)) for name, path in _PAGES.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, nargs=2, default=[1000, 100_000], metavar=("FEW", "MANY"))
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    chosen = parser.parse_args()
    results = []
    for count in chosen.posts:
        with tempfile.TemporaryDirectory() as folder:
            installation = with_encoders(Path(folder, "home"), chosen.encoders)
            installation.run("create_project", "posts", "--kind", "mentions")
            posts = write_posts(chosen.data, Path(folder, "posts"), count, labelled=False)
            installation.run("import_posts", "posts", posts)
            with installation.serving() as server:
                results.append(measure(Lead(server), "posts"))
    few, many = results
    print("| Median, ms | {:,} posts | {:,} posts | Ratio |\n|---|---|---|---|".format(*chosen.posts))
    for name in few:
        print(f"| {name} | {few[name]:.0f} | {many[name]:.0f} | {many[name] / few[name]:.1f} |")


if __name__ == "__main__":
    main()
