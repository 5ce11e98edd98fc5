"""What a pan and a slider move on an event's map cost, at two sizes of synthetic event, in one run.

Every post has its own point and a category. A tenth have a linked place too, and a fifth a relevance score. A fifth
of each are gold. Requests go through the whole web stack, in this process, and are timed by CPU time.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import median
from typing import TYPE_CHECKING, Any

from benchmarks.scratch import open_scratch_home

if TYPE_CHECKING:
    from annotate.models import Event, Project

ONSET, HOURS = datetime(2024, 7, 14, tzinfo=UTC), 240
MOVES, BATCH, TOWNS = 15, 10_000, 2000
WORDS = ("water", "bridge", "shelter", "power", "boat", "road", "school", "food", "rain", "roof")
FILTERS: dict[str, dict[str, Any]] = {
    "no filter": {},
    "heat": {"heat": True},
    "3 categories, model only": {
        "labels": ["requests_or_urgent_needs", "injured_or_dead_people", "caution_and_advice"],
        "source": "model",
    },
    "relevance, place types": {"relevance": 0.3, "types": ["OWN", "CITY"], "colour": "relevance"},
    "a word": {"text": "bridge"},
}
Query = dict[str, Any]


def make_event(size: int) -> "Event":
    from annotate.actions.accounts import ensure_user
    from annotate.actions.bulk import insert_rows
    from annotate.actions.projects import create_event, create_project
    from annotate.kinds.links.answers import make_answer
    from annotate.models import Post
    from learning.links.place import make_place

    dice, lead = Random(0), ensure_user("lead", administrator=True)
    event = create_event(lead, f"Synthetic {size}", synthetic=True)
    categories, relevance, links = (
        create_project(lead, f"{kind}-{size}", kind) for kind in ("categories", "relevance", "links")
    )
    event.projects.add(categories, relevance, links)
    towns = [(dice.uniform(8, 13), dice.uniform(73, 80)) for _ in range(TOWNS)]
    span: Any = {"start": 0, "end": 4, "text": "Town", "type": "CITY"}

    def town() -> int:
        return int(TOWNS * dice.random() ** 3)

    def link() -> Any:
        lat, lon = towns[number := town()]
        place = make_place(id=f"own:{number}", name=f"Town {number}", type="CITY", lat=lat, lon=lon, source="own")
        return make_answer(span, place)

    for start in range(0, size, BATCH):
        numbers = range(start, min(start + BATCH, size))
        texts = [f"Town news of the {dice.choice(WORDS)}, number {number}" for number in numbers]
        near = [towns[town()] for _ in numbers]
        columns: dict[str, list[Any]] = {
            "external_id": list(map(str, numbers)),
            "text": texts,
            "folded": [text.lower() for text in texts],
            "posted_at": [ONSET + timedelta(hours=HOURS * dice.random() ** 2) for _ in numbers],
            "lat": [dice.gauss(lat, 0.1) for lat, _ in near],
            "lon": [dice.gauss(lon, 0.1) for _, lon in near],
        }
        insert_rows(Post, columns, event=event.pk)
        posts = list(Post.objects.order_by("-pk").values_list("pk", flat=True)[: len(numbers)])[::-1]
        _answer(categories, posts, lambda: {"labels": [dice.choice(categories.codes)]})
        _answer(relevance, posts[::5], lambda: {"grade": "related", "score": dice.random()})
        _answer(links, posts[::10], link, subject=span, key="0:4")
    return event


def _answer(project: "Project", posts: list[int], answer: Callable[[], Any], **shared: Any) -> None:
    from annotate.actions.bulk import insert_rows
    from annotate.models import Decision, Item

    gold = set(posts[::5])
    columns = {
        "post": posts,
        "suggestion": [None if post in gold else answer() for post in posts],
        "state": ["decided" if post in gold else "fresh" for post in posts],
    }
    insert_rows(Item, columns, project=project.pk, draw=0.5, fingerprint=0, **shared)  # type: ignore[arg-type]
    items = list(Item.objects.order_by("-pk").values_list("pk", "post")[: len(posts)])
    decided = [item for item, post in items if post in gold]
    insert_rows(Decision, {"item": decided, "answer": [answer() for _ in decided]}, method="imported")


def moves(sort: str) -> Iterator[list[tuple[str, Query]]]:
    """The requests that the page makes for each. Nearly the whole event stays in view, which is the worst case."""
    for move in range(MOVES):
        shift = 0.02 * move if sort == "pan" else 0
        box = {"west": 71 + shift, "east": 82 + shift, "south": 7.2, "north": 13.8, "zoom": 7}
        until = {"until": (ONSET + timedelta(hours=HOURS * (move + 1) / MOVES)).isoformat()}
        yield [("cells", box)] if sort == "pan" else [("cells", box | until), ("places", until)]


def measure(sizes: list[int]) -> None:
    from django.db import transaction
    from django.test import Client

    from annotate.actions.accounts import ensure_user
    from annotate.actions.crisis_map import watch
    from annotate.actions.locking import writing
    from annotate.actions.stirring import stir
    from annotate.jobs.awaiting import see_through
    from annotate.models import Job
    from annotate.queries.crisis_map.following import JOB

    lead, client = ensure_user("lead", administrator=True), Client(SERVER_NAME="localhost")
    client.force_login(lead, backend="django.contrib.auth.backends.ModelBackend")

    def timed(event: "Event", requests: list[tuple[str, Query]], filters: Query) -> tuple[float, int]:
        started, sent = time.process_time(), 0
        for name, query in requests:
            asked = {key: value for key, value in (query | filters).items() if key != "heat" or name == "cells"}
            reply = client.get(f"/api/v1/events/{event.pk}/map/{name}/", asked)
            if reply.status_code != 200:
                raise RuntimeError(reply.getvalue().decode())
            sent += len(reply.getvalue())
        return 1000 * (time.process_time() - started), sent

    def follow(event: "Event") -> float:
        started = time.process_time()
        watch(lead, event.pk)
        see_through(Job.objects.filter(name=JOB, project__events=event).get())
        return time.process_time() - started

    events = []
    for size in sizes:
        with transaction.atomic():
            events.append(event := make_event(size))
        print(f"{size:,} posts: first drawing {follow(event):.1f} s", flush=True)
        print(f"  a process's first read {timed(event, next(moves('pan')), {})[0]:.0f} ms")
        print(f"  a new word {timed(event, next(moves('pan')), FILTERS['a word'])[0]:.0f} ms")
        print(f"  a word in every post {timed(event, next(moves('pan')), {'text': 'news'})[0]:.0f} ms")
        with writing(event.projects.get(kind_name="categories")) as project:
            ids = list(project.items.values_list("pk", flat=True))[1 :: size // 200]
            project.items.filter(pk__in=ids).update(suggestion={"labels": project.codes[:1]})
            stir(project, ids)
        print(f"  following {len(ids)} scattered suggestions {1000 * follow(event):.0f} ms")
        print(f"  the first read after them {timed(event, next(moves('pan')), {})[0]:.0f} ms")
    print("\n| Move | Filters | " + " | ".join(f"ms at {size:,}" for size in sizes) + " | Ratio | Most KB |")
    for sort in ("pan", "slider"):
        for title, filters in FILTERS.items():
            runs = [[timed(event, requests, filters) for event in events] for requests in moves(sort)]
            times = [median(run[place][0] for run in runs) for place in range(len(events))]
            most = max(run[-1][1] for run in runs) / 1000
            shown = " | ".join(f"{each:.1f}" for each in times)
            print(f"| {sort} | {title} | {shown} | {times[-1] / times[0]:.2f} | {most:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, nargs=2, default=[50_000, 500_000])
    sizes = parser.parse_args().posts
    with open_scratch_home():
        measure(sizes)


if __name__ == "__main__":
    main()
