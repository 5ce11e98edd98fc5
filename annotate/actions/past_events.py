"""Brings in IDRISI's public events, as projects that every lead may learn from."""

from collections.abc import Collection
from pathlib import Path
from secrets import token_hex
from tempfile import NamedTemporaryFile, TemporaryFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_project
from annotate.actions.tuning import configure_tuning, start_if_due, start_if_possible
from annotate.errors import Refused
from annotate.formats.idrisi_download import EVENTS, KINDS, repack, slug_of
from annotate.jobs.scheduling import enqueue
from annotate.models import Import, Job, PastProject, Project, Queue
from annotate.queries.access import OPERATOR, Actor, require_administrator
from annotate.queries.chains import PAST_JOB, usual_preset
from annotate.queries.tuning import readable_projects, tuning_of


@transaction.atomic
def ask_for_past_events(actor: Actor, language: str, kinds: Collection[str] = KINDS) -> list[Project]:
    """A worker downloads them. Returns the projects that will hold them."""
    require_administrator(actor)
    languages = [each for each in EVENTS if language in (each, Project.Language.MIXED)]
    projects = [past_project(actor, kind, each) for each in languages for kind in KINDS if kind in kinds]
    for project in projects:
        _ask(project, "")
    return projects


def upload_past_events(actor: Actor, file: File[bytes]) -> list[Project]:
    """The same from a zip of the repository, or of its events' folders, for a server with no internet."""
    require_administrator(actor)
    with NamedTemporaryFile() as copy, TemporaryFile() as packed:
        copy.writelines(file.chunks())
        copy.flush()
        languages = repack(Path(copy.name), packed)
        with transaction.atomic():
            projects = [past_project(actor, kind, language) for language in languages for kind in KINDS]
            for project in projects:
                _ask(project, default_storage.save(f"uploads/{token_hex(16)}", File(packed)))
    return projects


@transaction.atomic
def past_project(actor: Actor, kind: str, language: str) -> Project:
    """It is made if it is new, and then the administrators lead it."""
    slug = slug_of(kind, language)
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        name = f"IDRISI {Project.Language(language).name.title()} {kind} (CC BY 4.0)"
        preset = usual_preset(kind, language)
        project = create_project(OPERATOR, slug, kind, name=name, preset=preset, language=language)
        # These events have no noise, so a project that sifts never learns from them. Fine-tunes run one at a time,
        # and one that few will use must not hold up the rest: a project that does tick it starts its own.
        configure_tuning(OPERATOR, project, shared=True, automatic=not project.kind.strength)
    elif project.kind_name != kind or project not in readable_projects(actor):
        raise Refused(_("Another project already has the address {slug}.").format(slug=slug))
    return project


def import_past_event(project: Project, event: str, path: Path) -> Import:
    try:
        return import_file(OPERATOR, project, path, Choices(event_name=f"IDRISI {event}"))
    except Refused as refusal:
        raise Refused(f"{event}: {refusal}") from None


def teach_learners(source: Project) -> None:
    """Those that ticked it before it was filled. Its own fine-tune goes first, so that they can take that over."""
    source.refresh_from_db()
    start_if_due(source)
    for tick in PastProject.objects.filter(source=source).select_related("project"):
        if tuning_of(tick.project).automatic:
            start_if_possible(tick.project)


def _ask(project: Project, stored: str) -> None:
    """This request takes the place of any that failed."""
    for failed in project.jobs.filter(name=PAST_JOB, state=Job.State.FAILED):
        if failed.key:
            default_storage.delete(failed.key)
        failed.delete()
    enqueue(project, PAST_JOB, Queue.HEAVY, stored)
