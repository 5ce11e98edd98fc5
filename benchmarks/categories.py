"""Times the grid, sifting, and labels in and out of files, in a small project and a large one. No model runs."""

import argparse
import csv
import itertools
import json
import random
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.scratch import open_scratch_home

_REPEATS = 9
_WANTED = "injured_or_dead_people"


def cpu_ms(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


def write_posts(data: Path, path: Path, count: int) -> Path:
    """IDRISI's English posts over and over, each made distinct. Every other one keeps its class."""
    files = sorted(data.glob("idrisi/lmr/en/*/train.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    random.Random(0).shuffle(rows)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "label"])
        for number, row in zip(range(count), itertools.cycle(rows), strict=False):
            writer.writerow([number, f"{number} {row['text']}", row["humAID_class"] * (number % 2)])
    return path


def measure(posts: Path, count: int) -> dict[str, float]:
    from django.contrib.auth.models import User
    from django.db.models import F
    from rest_framework.test import APIClient

    from annotate.actions.importing import Choices, import_file
    from annotate.actions.people import set_role
    from annotate.actions.projects import create_project
    from annotate.actions.sifting import catch_up, set_sieve
    from annotate.models import Role
    from annotate.queries.access import OPERATOR
    from annotate.queries.exports import Export

    source = create_project(OPERATOR, f"topics-{count}", "categories")
    sifted = create_project(OPERATOR, f"places-{count}", "mentions")
    importing = cpu_ms(partial(import_file, OPERATOR, source, posts, Choices()))
    chances = [{"code": code, "chance": 0.91 if code == _WANTED else 0.01} for code in source.codes]
    version = source.versions.create(number=1, examples=count // 2, clock=0, answer_count=0)
    source.items.filter(decision=None).update(
        suggestion={"labels": [_WANTED]}, options=chances, confidence=F("draw"), version=version
    )

    client = APIClient(HTTP_HOST="localhost")
    user = User.objects.create(username=f"lead-{count}")
    for project in (source, sifted):
        set_role(OPERATOR, project, user, Role.LEAD)
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    screen: list[dict[str, object]] = []

    def confirm() -> None:
        answers = [{"key": uuid.uuid4().hex, "item": item["id"], "answer": item["suggestion"]} for item in screen]
        screen[:] = client.post(f"/api/projects/{source.slug}/grid/", {"answers": answers}, format="json").json()[
            "items"
        ]
        assert screen, "The project has too few posts."

    def sift(code: str) -> None:
        set_sieve(OPERATOR, sifted, source, [code])
        catch_up(sifted)

    def export(format: str) -> None:
        b"".join(Export(OPERATOR, source, format, unlabelled=True))

    confirm()
    per_thousand = {
        "Import, half with a label": importing,
        "Sift: most posts arrive": cpu_ms(partial(sift, _WANTED)),
        "Sift: most posts leave": cpu_ms(partial(sift, "caution_and_advice")),
        "Open the Sifting page": cpu_ms(partial(client.get, f"/projects/{sifted.slug}/settings/sifting/")),
        **{f"Export `{format}`": cpu_ms(partial(export, format)) for format in ("jsonl", "csv")},
    }
    return {
        "Confirm a screen, and get the next": statistics.median(cpu_ms(confirm) for _ in range(_REPEATS)),
        **{f"{name}, per 1,000 posts": 1000 * spent / count for name, spent in per_thousand.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, nargs=2, default=[2000, 50_000], metavar=("FEW", "MANY"))
    chosen = parser.parse_args()
    with open_scratch_home(), tempfile.TemporaryDirectory() as folder:
        few, many = (measure(write_posts(chosen.data, Path(folder, "posts.csv"), n), n) for n in chosen.posts)
    print("| CPU, ms | {:,} posts | {:,} posts | Ratio |\n|---|---|---|---|".format(*chosen.posts))
    for name in few:
        print(f"| {name} | {few[name]:.0f} | {many[name]:.0f} | {many[name] / few[name]:.1f} |")


if __name__ == "__main__":
    main()
