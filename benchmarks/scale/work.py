"""Gives a home's projects what weeks of work would leave. The answers and suggestions are synthetic.

Of each project's items, 1% have three answers, and a fifth of those are disputed. Another 1% have only the lead's, who
has run ahead of the team. A tenth have imported decisions, and a fifth of all have a suggestion.
"""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from annotate.actions.accounts import ensure_user
from annotate.actions.answers import count_answers
from annotate.actions.backups import back_up
from annotate.actions.bulk import insert_rows, update_rows
from annotate.actions.crisis_map import watch
from annotate.actions.impact import watch_impact
from annotate.actions.importing import Choices, import_file
from annotate.actions.indexing import ask_for_index
from annotate.actions.locking import writing
from annotate.actions.people import set_role
from annotate.actions.releases import start_release
from annotate.actions.tallies import retally_many
from annotate.kinds.base import Answer, Subject
from annotate.kinds.evacuation import answers as evacuation
from annotate.kinds.links import answers as links
from annotate.models import Annotation, Decision, Item, Member, ModelVersion, Project, Reason, Role, Suspect
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.impact.assessment import Window
from benchmarks.lead import write_posts
from benchmarks.scale.posts import LEAD, run_jobs
from benchmarks.scale.timing import Call
from learning.links.place import make_place

RELEASE = "v1"
_PEOPLE = 20
_FEWEST = 6  # Of each sort, so that a small project has something behind every address.
_BATCH = 500


def fill(data: Path, kind: str) -> Iterator[Call]:
    """The mentions project comes first."""
    project = find_project(kind)
    if kind == "mentions":
        marked = write_posts(data, settings.HOME / "marked", project.item_count // 10, labelled=True)
        yield Call("Import decisions", kind, partial(import_file, OPERATOR, project, marked, Choices()))
    elif project.feed:
        yield Call("Take the feed's decisions", kind, partial(run_jobs, project, "feed"))
    _work_on(find_project(kind))


def derive(kind: str) -> Iterator[Call]:
    """What jobs make of all that, for pages to show."""
    project = find_project(kind)
    event = project.events.get()
    if kind == "mentions":
        watch(OPERATOR, event.pk)
        yield Call("Draw the event's map", kind, partial(run_jobs, project, "map_event"))
    elif kind == "links":
        ask_for_index(project)
        yield Call("Index all posts for search", kind, partial(run_jobs, project, "index_posts"))
    elif kind == "categories":
        watch_impact(OPERATOR, project, event, Window())
        yield Call("Count the impact", kind, partial(run_jobs, project, "impact"))
    start_release(OPERATOR, project, RELEASE)
    yield Call("Build a release", kind, partial(run_jobs, project, "release"))
    if kind == "evacuation":  # The last to be built. A backup cannot be made in a transaction, as other commands are.
        yield Call("Back up the installation", kind, partial(back_up, settings.HOME / "backup.zip"))


def answer_to(project: Project, text: str, subject: Subject, choice: int) -> Answer:
    """Answers with different choices differ."""
    code = project.codes[choice % len(project.codes)]
    match project.kind_name:
        case "mentions":
            word = re.search(r"(?<= )[A-Z][a-z]+|[a-z]+$", text) or re.search(r"\w+", text)
            assert word
            return {"spans": [{"start": word.start(), "end": word.end(), "text": word[0], "type": code}]}
        case "links":
            where = {"lat": 10.0 + choice, "lon": 76.0, "source": "pin"}
            return links.make_answer(subject, make_place(id=f"pin:{choice}", name=code, type="CITY", **where))  # type: ignore[arg-type]
        case "categories":
            return {"labels": [code]}
        case "relevance":
            return {"grade": code}
    return evacuation.make_answer(code)


def _work_on(project: Project) -> None:
    random, share = Random(0), max(_FEWEST, project.item_count // 100)
    team = [set_role(OPERATOR, project, ensure_user(f"simulated-{n}"), Role.ANNOTATOR) for n in range(_PEOPLE)]
    lead = project.members.get(user__username=LEAD)
    Project.objects.filter(pk=project.pk).update(overlap=3, max_overlap=3)
    with writing(project) as locked:
        version = ModelVersion.objects.create(project=locked, number=1, examples=share, clock=0, answer_count=0)
        _suggest(locked, _fresh(locked, project.item_count // 5 + _FEWEST), version, random)
        for sitting in ([], [lead]):
            ids = random.sample(
                list(_fresh(locked, 20 * share).values_list("pk", flat=True)), min(share, project.item_count // 4)
            )
            for start in range(0, len(ids), _BATCH):
                items = Item.objects.filter(pk__in=ids[start : start + _BATCH]).select_related("post")
                _answer(locked, {item: sitting or random.sample(team, 3) for item in items}, random)
        Member.objects.filter(pk=lead.pk).update(passed=locked.clock)  # As each hand-out would have noted.
        if project.kind_name != "mentions":
            _import(locked, _fresh(locked, project.item_count // 10), random)


def _fresh(project: Project, count: int) -> QuerySet[Item]:
    return project.items.filter(state=Item.State.FRESH).order_by("repeat", "draw")[:count]


def _drawn(project: Project, items: QuerySet[Item], random: Random) -> dict[int, Answer]:
    rows = items.values_list("pk", "post__text", "subject")
    return {pk: answer_to(project, text, subject or {}, random.randrange(12)) for pk, text, subject in rows.iterator()}


def _suggest(project: Project, items: QuerySet[Item], version: ModelVersion, random: Random) -> None:
    answers, disguise = _drawn(project, items, random), project.kind.disguise
    ids = sorted(answers)
    suggestions = [disguise(answers[pk], {}) if project.kind_name == "relevance" else answers[pk] for pk in ids]
    columns: dict[str, list[Any]] = {
        "suggestion": suggestions,
        "confidence": [random.random() for _ in ids],
        "version": [version.pk] * len(ids),
    }
    update_rows(Item, ids, columns)


def _import(project: Project, items: QuerySet[Item], random: Random) -> None:
    answers = _drawn(project, items, random)
    _decide(project, answers, Decision.Method.IMPORTED)
    ticks = range(project.clock + 1, project.clock + len(answers) + 1)
    update_rows(Item, sorted(answers), {"state": [Item.State.DECIDED.value] * len(ticks), "changed": ticks})
    project.clock += len(ticks)
    doubted = list(answers)[:500]
    columns: dict[str, list[Any]] = {
        "item": doubted,
        "answer": [answers[pk] for pk in doubted],
        "strength": [random.random() for _ in doubted],
    }
    insert_rows(Suspect, columns, reasons=[])


def _answer(project: Project, asked: dict[Item, list[Member]], random: Random) -> None:
    """What submitting would store, for many items at once."""
    given: dict[Item, list[Annotation]] = {}
    decided = {}
    for item, people in asked.items():
        choice, torn = random.randrange(12), len(people) > 1 and (not given or random.random() < 0.2)
        when = timezone.now() - timedelta(days=1 + 20 * random.random())
        answers = [answer_to(project, item.post.text, item.span, choice + torn * n) for n in range(len(people))]
        project.clock += 1
        item.changed, item.vacancies, item.audit = project.clock, 3 - len(people), random.random() < 0.1
        item.state = Item.State.STARTED if item.vacancies else Item.State.DISPUTED if torn else Item.State.DECIDED
        item.opened, item.flagged = project.clock, torn and random.random() < 0.1
        project.disputed_count += torn
        if item.state == Item.State.DECIDED:
            decided[item.pk] = answers[0]
        seen = {"reason": Reason.AUDIT} if item.audit else {"reason": Reason.OVERLAP, "suggestion": item.suggestion}
        given[item] = [
            Annotation(item=item, member=member, answer=answer, created_at=when, **seen)
            for member, answer in zip(people, answers, strict=True)
        ]
    Annotation.objects.bulk_create(each for own in given.values() for each in own)
    for member, count in Counter(member for people in asked.values() for member in people).items():
        count_answers(project, member, count)
    fields = ("changed", "opened", "vacancies", "audit", "state", "flagged")
    update_rows(Item, [item.pk for item in asked], {name: [getattr(item, name) for item in asked] for name in fields})
    _decide(project, decided, Decision.Method.AGREED)
    retally_many(project, given)


def _decide(project: Project, answers: dict[int, Answer], method: Decision.Method) -> None:
    insert_rows(Decision, {"item": list(answers), "answer": list(answers.values())}, method=method)
    project.decided_count += len(answers)
