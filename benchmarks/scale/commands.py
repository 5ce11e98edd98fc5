"""The commands to time, and the jobs that no command runs."""

import io
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import CommandError, call_command

from annotate.actions.accounts import ensure_user
from annotate.actions.answers import Submission, submit
from annotate.actions.handing import next_items
from annotate.actions.locking import wake_model
from annotate.actions.people import set_role
from annotate.actions.projects import configure, create_project, take_event
from annotate.errors import Refused
from annotate.jobs.running import run_job
from annotate.models import Project, Role
from annotate.queries.access import OPERATOR
from benchmarks.scale.posts import run_jobs
from benchmarks.scale.scene import POST, Scene
from benchmarks.scale.timing import Call
from benchmarks.scale.work import answer_to

# The first word is the command's name. Capitals stand for what `_run` fills in.
_QUICK = """agreement SLUG; configure SLUG --draw-gold 10; create_event new; create_project new --kind SLUG
    create_token new --annotator SLUG; erase_author SLUG AUTHOR --dry-run
    import_posts SLUG FILE; imports SLUG; list_posts SLUG; load_places SLUG FILE; media SLUG; models SLUG
    releases SLUG; releases SLUG --download v1 --output NEW; search_places SLUG spring; set_labels SLUG --preset PRESET
    sign_in_link lead; silver SLUG; studio_backend SLUG; tokens lead"""
_OF_EVERY_POST = """change_event EVENT --onset 2018-08-15T00:00; export_dataset SLUG --format FORMAT --output NEW
    impact SLUG --sample 0 --no-training; release SLUG v2; sift SLUG --by SOURCE --label CODE --on decisions"""
_OF_THE_MODEL = """advise SLUG; evaluate SLUG; find_wrong_labels SLUG; predict SLUG FILE --output NEW
    silver SLUG --precision 0.9; train SLUG; erase_author SLUG AUTHOR"""
_MOST_STEPS = 60


def quick(scene: Scene) -> Iterator[Call]:
    return _calls(scene, _QUICK)


def of_every_post(scene: Scene) -> Iterator[Call]:
    yield from _calls(scene, _OF_EVERY_POST)
    yield Call("Take an event's posts", scene.kind, partial(_take_event, scene.project))


def of_the_model(scene: Scene) -> Iterator[Call]:
    return _calls(scene, _OF_THE_MODEL)


def first_suggestions(project: Project) -> Iterator[Call]:
    """Make them in one transaction that is undone. The second learns an answer while the worker is still warm."""
    configure(OPERATOR, project, audit_share=0, overlap=1)
    member = set_role(OPERATOR, project, ensure_user("newcomer"), Role.ANNOTATOR)
    wake_model(project)
    job = project.jobs.get(name="refresh")

    def start() -> None:
        for _ in range(_MOST_STEPS):
            run_job(job.pk)
            if project.items.filter(rank__isnull=False, suggestion__isnull=False).exists():
                return
        raise RuntimeError(f"{project} ranked nothing. {project.jobs.get(name='refresh').error}")

    yield Call("A worker's first ranked suggestions", project.slug, start)
    item = next_items(member).holds[0].item
    answer = answer_to(project, project.shown(item.post.text), item.span, 0)
    submit(member, Submission(key="1", item=item.pk, answer=answer))
    yield Call("The model's step after an answer", project.slug, partial(run_job, job.pk))


def _take_event(project: Project) -> None:
    if project.kind.fed_by:
        raise Refused("It is fed.")
    new = create_project(OPERATOR, "new", project.kind_name)
    take_event(OPERATOR, new, project.events.get())
    run_jobs(new, "take_event", "authors")


def _calls(scene: Scene, lines: str) -> Iterator[Call]:
    for line in lines.replace("\n", ";").split(";"):
        yield Call(f"crisismark {line.strip()}", scene.kind, partial(_run, scene, line.split()))


def _run(scene: Scene, words: list[str]) -> None:
    with TemporaryDirectory() as folder:
        file = Path(folder, "one.jsonl" if words[0] != "load_places" else "one.csv")
        file.write_bytes(scene.file().read() if words[0] == "load_places" else json.dumps(POST).encode())
        filled = {
            "SLUG": scene.kind,
            "EVENT": scene.project.events.get().name,
            "AUTHOR": scene.author,
            "FORMAT": scene.values["format"],
            "SOURCE": scene.values["source"],
            "PRESET": scene.values["preset"],
            "CODE": scene.passing[0],
            "FILE": str(file),
            "NEW": f"{folder}/new",
        }
        try:
            call_command(*(filled.get(word, word) for word in words), stdout=io.StringIO(), stderr=io.StringIO())
        except CommandError as error:
            raise Refused(str(error)) from None
