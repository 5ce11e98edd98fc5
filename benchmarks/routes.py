"""Times the model's first suggestions, answering, every address that can be read and the commands that only read.

Five projects, one of each kind, share an event. A tenth of its posts have spans, which feed the links project.
Addresses come from the URL configuration, and whatever was not timed is listed. There is no server or worker.
"""

import argparse
import io
import re
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management import call_command, get_commands
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotate.errors import Refused
from benchmarks.lead import write_posts
from benchmarks.scratch import open_scratch_home

if TYPE_CHECKING:
    from annotate.models import Project

_ANSWERS = 20
_MOST_STEPS = 60
_SLOW = 0.5  # Seconds. What takes longer is not asked for twice.
_FORMATS = {"mentions": "idrisi-jsonl", "links": "idrisi-lmd"}
_COMMANDS = ("advise", "agreement", "imports", "list_posts", "models", "releases")
_PARAMETERS = {"facet": "person", "layer": "sites", "queue": "disputed", "name": "annotators"}
_QUERIES = {
    "projects/<slug:slug>/posts/": ("", "?words=xylophone", "?view=undecided", "?view=audit"),
    "api/v1/projects/<slug:slug>/places/": ("?q=spring",),
}


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def build(data: Path, count: int, kinds: list[str]) -> Iterator["Project"]:
    from annotate.actions.importing import Choices, import_file
    from annotate.actions.projects import create_project, take_event
    from annotate.jobs.running import run_job
    from annotate.models import Job, Queue
    from annotate.queries.access import OPERATOR

    plain = write_posts(data, settings.HOME / "plain", count, labelled=False)
    marked = write_posts(data, settings.HOME / "marked", count // 10, labelled=True)
    mentions = create_project(OPERATOR, "mentions", "mentions")
    for path in (marked, plain):
        import_file(OPERATOR, mentions, path, Choices())
    for kind in kinds:
        project = mentions
        if kind == "links":
            project = create_project(OPERATOR, kind, kind, feed=mentions)
        elif kind != "mentions":
            project = create_project(OPERATOR, kind, kind)
            take_event(OPERATOR, project, mentions.events.get())
        while job := project.jobs.filter(state=Job.State.QUEUED, queue=Queue.HEAVY).first():
            run_job(job.pk)
        project.refresh_from_db()
        yield project


def addresses(patterns: list[Any], prefix: str = "") -> Iterator[str]:
    for each in patterns:
        address = prefix + str(each.pattern)
        yield from addresses(each.url_patterns, address) if isinstance(each, URLResolver) else [address]


def labelling(project: "Project", client: Client) -> Iterator[tuple[str, float]]:
    """The answers are the model's own suggestions, accepted."""
    from annotate.actions.locking import wake_model
    from annotate.jobs.running import run_job

    def start_model() -> None:
        wake_model(project)
        for _ in range(_MOST_STEPS):
            run_job(project.jobs.get(name="refresh").pk)
            if project.items.filter(rank__isnull=False).exists():
                return
        raise RuntimeError(f"{project} ranked nothing. {project.jobs.get(name='refresh').error}")

    def send(address: str, **sent: object) -> None:
        reply = client.post(f"/api/v1/projects/{project.slug}/{address}/", sent, "application/json")
        if reply.status_code == 400 and sent.get("answer"):  # A suggestion may leave the choice to the person.
            print("Skipped:", reply.json())
            return send(address, **sent | {"answer": None})
        held[:] = reply.json()["items"]

    held: list[dict[str, Any]] = []
    yield "A cold model's first ranked suggestions", cpu(start_model)
    send("next")
    times: list[float] = []
    while held and len(times) < _ANSWERS:
        sent = {"key": uuid.uuid4().hex, "item": held[0]["id"], "answer": held[0]["suggestion"]}
        times.append(cpu(partial(send, "answers", **sent, next={})))
    yield "Submit and get the next", sum(times) / len(times)


def reading(project: "Project", client: Client, passed: dict[str, int]) -> Iterator[tuple[str, float]]:
    """Notes in `passed` the status of each address that it could not time."""
    member = project.members.get()
    form = _FORMATS.get(project.kind_name, "jsonl")
    item = member.annotations.values_list("item", flat=True).first()
    values = _PARAMETERS | {"slug": project.slug, "item_id": item, "task_id": item, "member_id": member.pk}
    values |= {"format": form, "digits": project.pk}

    def fetch(address: str) -> None:
        reply: Any = client.get(address)
        for _ in reply.streaming_content if reply.streaming else ():
            pass
        statuses.append(reply.status_code)

    for route in dict.fromkeys(addresses(get_resolver().url_patterns)):
        address = "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values.get(found[1], 1)), route)
        for query in _QUERIES.get(route, [f"?format={form}" * ("/export/" in route)]):
            statuses: list[int] = []
            seconds = cpu(work := partial(fetch, address + query))
            if statuses[0] == 200:
                yield "/" + route + query * (route in _QUERIES), seconds if seconds > _SLOW else cpu(work)
            else:
                passed["/" + route] = max(passed.get("/" + route, 0), statuses[0])
    for name in _COMMANDS:
        with suppress(Refused):  # It is not for this kind.
            yield f"crisismark {name}", cpu(partial(call_command, name, project.slug, stdout=io.StringIO()))


def measure(data: Path, count: int, kinds: list[str], shown: int) -> None:
    from annotate.actions.accounts import ensure_user
    from annotate.actions.people import set_role
    from annotate.models import Role
    from annotate.queries.access import OPERATOR

    lead, client = ensure_user("lead", administrator=True), Client(False, headers={"host": "localhost"})
    client.force_login(lead, "django.contrib.auth.backends.ModelBackend")
    times: defaultdict[str, dict[str, float]] = defaultdict(dict)
    passed: dict[str, int] = {}
    for project in build(data, count, kinds):
        print(f"{project.kind_name}: {project.item_count:,} items", flush=True)
        set_role(OPERATOR, project, lead, Role.LEAD)
        for name, seconds in chain(labelling(project, client), reading(project, client, passed)):
            times[name][project.kind_name] = 1000 * seconds
    print(f"\n| CPU ms, {count:,} posts | {' | '.join(kinds)} |\n" + "|---" * (len(kinds) + 1) + "|")
    for name in islice(sorted(times, key=lambda name: -max(times[name].values())), shown):
        print(f"| {name} |", *(f"{times[name][kind]:,.0f} |" if kind in times[name] else "|" for kind in kinds))
    print(f"\n{len(times)} timed. Not timed, by the status that a GET had:")
    timed = {name.partition("?")[0] for name in times}
    for status in sorted(set(passed.values())):
        routes = [route for route, had in passed.items() if had == status and (route not in timed or had >= 500)]
        print(f"{status}, {len(routes)} addresses:", *routes)
    others = sorted(name for name, app in get_commands().items() if app == "annotate" and name not in _COMMANDS)
    print("Commands not timed:", ", ".join(others))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--kinds", nargs="+", default=["mentions", "links", "categories", "relevance", "evacuation"])
    parser.add_argument("--shown", type=int, default=1000, help="how many of the slowest to print")
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    parser.add_argument("--gazetteer", type=Path, help="a folder with the built-in places' index to reuse")
    chosen = parser.parse_args()
    with open_scratch_home(encoders=chosen.encoders, gazetteer=chosen.gazetteer):
        measure(chosen.data, chosen.posts, chosen.kinds, chosen.shown)


if __name__ == "__main__":
    main()
