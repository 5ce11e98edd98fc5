"""A simulated annotator who knows each mention's place, and links a project through its queue."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from annotate.actions.accounts import ensure_user
from annotate.actions.answers import Submission, submit
from annotate.actions.dice import dice
from annotate.actions.handing import next_items
from annotate.actions.people import set_role
from annotate.formats.reading import read_posts
from annotate.jobs.running import run_job
from annotate.kinds.base import Answer
from annotate.kinds.links.answers import make_answer
from annotate.models import Item, Job, Member, Project, Role
from annotate.queries.access import OPERATOR
from annotate.queries.candidates import Finder
from annotate.queries.context import context_of
from learning.links.place import Place, right_place, same_place
from learning.simulation import BATCH

Keys = Mapping[int, Answer]  # The published link of each item.


def link_everything(project: Project, files: Mapping[str, Path], seed: int, *, careful: bool) -> Counter[str]:
    """`files` are by event. Every link is shared, and a `careful` annotator ticks each exception in its preview."""
    dice.seed(seed)
    keys = _keys(project, files)
    member = set_role(OPERATOR, project, ensure_user("simulated-linker"), Role.ANNOTATOR)
    counts = Counter(mentions=len(keys), answers=0, exceptions=0)
    while run_waiting_jobs(project):
        pass
    while True:
        holds = next_items(member, BATCH).holds  # As far ahead of the model as prefetching takes a person.
        for hold in holds:
            _answer(member, hold.item, keys, counts, careful=careful)
        if not run_waiting_jobs(project) and not holds:
            break
    decided = dict(project.items.values_list("pk", "decision__answer__place"))
    counts["right"] = sum(_is_right(decided[item_id], key) for item_id, key in keys.items())
    return counts


def run_waiting_jobs(project: Project) -> bool:
    """Each once. Says whether there were any."""
    waiting = list(project.jobs.filter(state=Job.State.QUEUED))
    for job in waiting:
        run_job(job.pk)
        job.refresh_from_db()
        if job.error:
            raise RuntimeError(f"The job {job.name} failed: {job.error}")
    return bool(waiting)


def _keys(project: Project, files: Mapping[str, Path]) -> Keys:
    published: dict[tuple[object, ...], list[Answer]] = defaultdict(list)
    for event, path in files.items():
        for post in read_posts(path, project.kind_name, project.labels):
            for part in post.parts:
                if part.answer:
                    published[event, post.external_id, post.text, *_offsets(part.subject)].append(part.answer)
    rows = project.items.order_by("pk").values_list(
        "pk", "subject", "post__event__name", "post__external_id", "post__text"
    )
    return {pk: published[*post, *_offsets(subject)].pop(0) for pk, subject, *post in rows}


def _offsets(subject: Any) -> tuple[int, int]:
    return subject["start"], subject["end"]


def _answer(member: Member, item: Item, keys: Keys, counts: Counter[str], *, careful: bool) -> None:
    key, project = keys[item.pk], member.project
    context = context_of(member, item.pk)
    finder = Finder(project, item)
    searched = (place for words in (key["keyword"], key["place"]["name"]) for place in finder.search(words))
    if place := _pick(context["candidates"], key):
        counts["first candidate" if place == context["candidates"][0] else "other candidate"] += 1
    elif place := _pick(searched, key):
        counts["searched"] += 1
    else:
        place = key["place"] | {"source": "pin"}
        counts["pinned"] += 1
    # The server makes a pin's id, and keeps nothing of it but its name, type and point.
    shown = project.kind.requote(make_answer(key["mention"], place), project.shown(item.post.text))
    stored = project.kind.validate(shown, project.shown(item.post.text), project.codes)["place"]
    offered = [other["id"] for other in context["namesakes"]["items"] if not other["doubtful"]]
    exceptions = [other for other in offered if careful and not _is_right(stored, keys[other])]
    submit(member, Submission(key="1", item=item.pk, answer=shown | {"share": {"except": exceptions}}))
    counts.update(answers=1, exceptions=len(exceptions))


def _pick(places: Iterable[Place], key: Answer) -> Place | None:
    """The place itself, or else one that counts as right."""
    right = [place for place in places if _is_right(place, key)]
    return min(right, key=lambda place: not same_place(place, key["place"], namesakes=True), default=None)


def _is_right(place: Place | None, key: Answer) -> bool:
    return right_place(place, key["place"], key["mention"]["type"])
