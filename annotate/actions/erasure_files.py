"""Erasure and imports: what their reports and waiting uploads hold of an author, and rows that would bring one back."""

import re
from collections.abc import Collection, Iterable, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from annotate import digests
from annotate.actions.import_posts import Arrival
from annotate.actions.locking import writing
from annotate.formats.embedding import REPOSTS, TELLING, account_names, fields_naming
from annotate.models import Erased, Import, ImportProblem, Job, MediaUpload, Project
from annotate.queries.erasure import Footprint, barred, batches
from annotate.queries.imports import Problem

ERASED = gettext_noop("Its author has been erased.")
_QUOTING = gettext_noop("This note was removed, because it quoted words that an erased author wrote.")
_QUOTED = re.compile("“([^”]*)”")
_TOKEN = re.compile(r"\w+(?:[.-]\w+)*")
_DROPPED = gettext_noop("An author was erased before this file had been read. Add it again.")


def without_erased(
    upload: Import, arrivals: Sequence[Arrival], faults: Sequence[Problem]
) -> tuple[list[Arrival], list[Problem]]:
    """Their rows are rejected, with nothing kept for the report, and other rows lose the fields that hold them."""
    bars = barred(upload.project, upload.event_id or 0) if Erased.objects.exists() else set()
    if not bars:
        return list(arrivals), list(faults)
    kept, problems = [], []
    for each in arrivals:
        post = each.record
        embedded = fields_naming(
            post.extra, lambda name: digests.of_author(name) in bars or digests.of_retweets(name) in bars
        )
        traces = digests.traces(post.author, post.external_id, post.text, each.fingerprint)
        traces += map(digests.of_author, account_names(post.extra))
        if bars.isdisjoint(traces) and REPOSTS.isdisjoint(embedded):
            post.extra = {name: value for name, value in post.extra.items() if name not in embedded}
            kept.append(each)
        else:
            problems.append(Problem(each.file, post.line, ERASED, rejected=True))
    for fault in faults:
        named = not bars.isdisjoint(map(digests.of_author, _words((fault.row or {}).values())))
        problems.append(fault._replace(cause=ERASED, row=None) if named else fault)
    return kept, sorted(problems, key=lambda problem: (problem.file, problem.line))


def scrub_reports(found: Footprint) -> int:
    """Blanks the rejected rows that name the author or hold a post of theirs, and the notes that quote one."""
    posts = found.posts.values()
    names = {digests.plain_handle(name) for name in found.names}
    telling = {post.external_id.casefold() for post in posts if len(post.external_id) >= TELLING}
    telling |= {post.text.strip().casefold() for post in posts if post.text.strip()}
    written = "\n".join(f"{post.external_id}\n{post.text}\n{post.extra}" for post in posts)
    problems = ImportProblem.objects.filter(upload__event__in=found.events).exclude(cause=ERASED)
    theirs = [
        pk
        for pk, cause, row in problems.values_list("pk", "cause", "row").iterator()
        if (
            not (words := _words(row.values())).isdisjoint(names) or not words.isdisjoint(telling)
            if row
            else any(quote.split("…")[0] in written for quote in _QUOTED.findall(cause) if quote.strip("…"))
        )
    ]
    for batch in batches(theirs):
        ImportProblem.objects.filter(pk__in=batch, row=None).update(cause=_QUOTING)
        ImportProblem.objects.filter(pk__in=batch).exclude(row=None).update(cause=ERASED, row=None)
    return len(theirs)


def scrub_names(found: Footprint, projects: Collection[Project]) -> None:
    """One person's timeline is often saved under their handle, and a job says which file it read."""
    for name in (name for name in found.names if len(name) >= TELLING):
        for model in (Import, MediaUpload):
            model.objects.filter(project__in=projects, name__icontains=name).update(
                name=gettext_noop("An erased author's file")
            )
        Job.objects.filter(project__in=projects, activity__icontains=name).update(activity="")


def drop_uploads(projects: Collection[Project]) -> int:
    """Whole files, since one cannot be edited. One that a job is reading goes when that ends, without their rows."""
    count = 0
    for project in projects:
        with writing(project):
            idle = list(project.imports.exclude(file="").exclude(state=Import.State.RUNNING))
            project.imports.filter(state=Import.State.UPLOADED).delete()
            project.imports.filter(pk__in=[each.pk for each in idle]).update(file="")
            failed = project.jobs.filter(state=Job.State.FAILED)
            stuck = list(project.imports.filter(pk__in=_keys(failed, "import_file")).exclude(file=""))
            project.imports.filter(pk__in=[each.pk for each in stuck]).update(file="", state=Import.State.CANCELLED)
            media = list(project.media_uploads.filter(pk__in=_keys(failed, "load_media")).exclude(file=""))
            project.media_uploads.filter(pk__in=[each.pk for each in media]).update(file="", error=_DROPPED)
        for file in [each.file for each in idle + stuck] + [each.file for each in media]:
            file.storage.delete(file.name or "")
            count += 1
    return count


def _keys(jobs: QuerySet[Job], name: str) -> list[int]:
    return [int(key) for key in jobs.filter(name=name).values_list("key", flat=True)]


def _words(cells: Iterable[str]) -> set[str]:
    """Each cell whole, and the longer words in it, since a cell may hold JSON or a whole row."""
    plain = list(map(digests.plain_handle, cells))
    return {*plain, *(word for cell in plain for word in _TOKEN.findall(cell) if len(word) >= TELLING)} - {""}
