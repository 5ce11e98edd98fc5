"""Asks for a release, publishes it, hands it out, and withdraws it."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.bulk import insert_rows
from annotate.actions.locking import announce, writing
from annotate.actions.logbook import log
from annotate.errors import Refused
from annotate.formats.fields import check_storable
from annotate.jobs.running import Attempt
from annotate.jobs.scheduling import enqueue
from annotate.models import Change, Deed, Item, Job, Placement, Project, Queue, Release, Role
from annotate.models.releases import LONGEST_CREDITS, LONGEST_LICENCE, LONGEST_NAME
from annotate.queries.access import Actor, authorise
from annotate.queries.exported_posts import gold_tier
from annotate.queries.releases import JOB, job_of, require_ready

LARGEST_SEED = 2**31 - 1
_NAME = re.compile(rf"[A-Za-z0-9][A-Za-z0-9._-]{{0,{LONGEST_NAME - 1}}}(?<!\.)")
_FILES = ("archive", "ids_only", "manifest")


class Download(NamedTuple):
    file: FieldFile
    name: str
    sha256: str


def start_release(
    actor: Actor,
    project: Project,
    name: str,
    *,
    seed: int = 0,
    silver: bool = False,
    identified: bool = False,
    licence: str = "",
    credits: str = "",
) -> Release:
    """A job builds it. The name of one whose job failed can be given again."""
    authorise(actor, project, Role.LEAD)
    if not _NAME.fullmatch(name):
        raise Refused(
            _("Name the release in at most {most} letters, digits, dots and hyphens, such as v1.0.").format(
                most=LONGEST_NAME
            )
        )
    if not 0 <= seed <= LARGEST_SEED:
        raise Refused(_("The seed is a whole number from 0 to {most:,}.").format(most=LARGEST_SEED))
    if len(licence) > LONGEST_LICENCE or len(credits) > LONGEST_CREDITS:
        raise Refused(
            _("Write at most {licence} characters of licence, and {credits:,} of credits.").format(
                licence=LONGEST_LICENCE, credits=LONGEST_CREDITS
            )
        )
    check_storable([licence, credits])
    if not project.items.filter(gold_tier(project).wanted, state=Item.State.DECIDED).exists():
        raise Refused(_("No {noun} is decided yet, so there is nothing to release.").format(noun=project.kind.noun))
    with writing(project):
        if earlier := project.releases.filter(name__iexact=name).first():
            job = job_of(earlier)
            if earlier.state != Release.State.BUILDING or not job or job.state != Job.State.FAILED:
                raise Refused(
                    _("There is already a release {name}, and a release never changes. Choose another name.").format(
                        name=earlier.name
                    )
                )
            job.delete()
            earlier.delete()
        release = project.releases.create(
            name=name, seed=seed, silver=silver, identified=identified, licence=licence.strip(), credits=credits.strip()
        )
        enqueue(project, JOB, Queue.HEAVY, str(release.pk))
        announce(project, Change.Topic.JOB)
    return release


def publish_release(
    attempt: Attempt, release: Release, files: Mapping[str, Path], placed: Mapping[int, int], basis: int, **fields: Any
) -> bool:
    """False if another release has placed posts since this one read the `basis` placements that it kept to."""
    stored, published = {}, False
    try:
        for field, path in files.items():
            with path.open("rb") as file:
                stored[field] = default_storage.save(f"releases/{token_hex(16)}{path.suffix}", File(file))
        with writing(release.project) as project, attempt.publishing():
            if Placement.objects.filter(project=project).count() != basis:
                return False
            insert_rows(Placement, {"post": list(placed), "split": list(placed.values())}, project=project.pk)
            Release.objects.filter(pk=release.pk).update(state=Release.State.READY, **stored, **fields)
            announce(project, Change.Topic.JOB)
        published = True
    finally:
        for name in () if published else stored.values():
            default_storage.delete(name)
    return True


def download_release(actor: Actor, release: Release, *, ids_only: bool = False) -> Download:
    authorise(actor, release.project, Role.LEAD)
    require_ready(release)
    field = "ids_only" if ids_only else "archive"
    if not getattr(release, field):
        raise Refused(_("A release of authors has no ids-only variant: it holds no post unless it is identified."))
    detail = (
        gettext_noop("Release {name}, ids only")
        if ids_only
        else gettext_noop("Release {name}, identified")
        if release.identified
        else gettext_noop("Release {name}, pseudonymised")
    )
    log(actor, Deed.EXPORT, release.project, detail.format(name=release.name))
    return Download(getattr(release, field), f"{folder_name(release, ids_only=ids_only)}.zip", release.checksums[field])


def folder_name(release: Release, *, ids_only: bool) -> str:
    return f"{release.project.slug}-{release.name}{'-ids-only' if ids_only else '-identified' * release.identified}"


def withdraw(release: Release) -> None:
    """The caller holds `writing(project)`. Its name stays taken, so that it never stands for other bytes."""
    for file in filter(None, (getattr(release, field) for field in _FILES)):
        transaction.on_commit(partial(file.storage.delete, file.name), robust=True)
    Release.objects.filter(pk=release.pk).update(
        state=Release.State.WITHDRAWN, withdrawn_at=timezone.now(), card="", **dict.fromkeys(_FILES, "")
    )
    announce(release.project, Change.Topic.JOB)
