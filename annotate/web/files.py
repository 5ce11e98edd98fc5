"""Importing: the upload, its preview, and the report."""

from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotate.actions import import_undoing, importing
from annotate.actions.import_loading import NOTES_KEPT, REJECTED_KEPT
from annotate.errors import Refused
from annotate.formats.records import Record
from annotate.jobs.worker import is_staffed
from annotate.kinds.base import Answer, quoted
from annotate.models import Import, Member, Project, Queue, Role
from annotate.queries.access import usable_events
from annotate.queries.imports import preview, previewed_text, sampled_columns
from annotate.queries.media import counts_of_import
from annotate.storage import local_path
from annotate.web.file_forms import ColumnsForm, UploadForm
from annotate.web.pages import page_asked, posted, project_page, refusals_on, show

THEN_TO = "after_import"  # In the session: an import, and the page that sent its lead to confirm it.
_POSTS_PREVIEWED = 6
_PROBLEMS_PREVIEWED = 10
_PROBLEMS_PER_PAGE = 200
_IMPORTS_LISTED = 100


@project_page(Role.LEAD)
def upload_file(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    events = list(project.events.all())
    usual = "" if len(events) > 1 else events[0].name if events else project.name
    form = UploadForm(posted(request), request.FILES or None, initial={"event_name": usual})
    if project.kind.fed_by:
        form.fields["file"].help_text = _("IDRISI-D JSONL with links, or any file that marks mentions.")
        form.fields["posts_only"].label = _("Take the mentions, and ignore any links in the file")
    if project.kind.by_author:
        form.fields["file"].help_text = _("CSV, Excel, JSON Lines or GeoJSON points, each with an author and a time.")
    if not project.kind.from_cell:
        del form.fields["label_column"]
    if form.is_valid():
        chosen = dict(form.cleaned_data)
        with refusals_on(form):
            upload = importing.receive(member.user, project, chosen.pop("file"), importing.Choices(**chosen))
            return redirect("import-report", project.slug, upload.pk)
    earlier = project.imports.select_related("event").order_by("-pk")[:_IMPORTS_LISTED]
    return show(request, member, "files/upload.html", form=form, events=usable_events(member.user), imports=earlier)


@project_page(Role.LEAD)
def report(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    upload = _upload(member, number)
    if upload.state == Import.State.UPLOADED:
        return show(request, member, "files/preview.html", upload=upload, **_preview(upload))
    job = import_undoing.JOB if upload.state == Import.State.UNDOING else importing.JOB
    problems = upload.problems.defer("row").order_by("-rejected", "file", "line", "pk")
    return show(
        request,
        member,
        "files/outcome.html" if request.headers.get("HX-Request") else "files/report.html",
        upload=upload,
        job=member.project.jobs.filter(name=job, key=str(upload.pk)).first(),
        stays=import_undoing.why_it_stays(upload),
        unstaffed=not is_staffed(Queue.HEAVY),
        media="" if upload.is_busy else counts_of_import(upload),
        problems=page_asked(request, problems, _PROBLEMS_PER_PAGE),
        notes_kept=NOTES_KEPT,
        rejected_kept=REJECTED_KEPT,
    )


def _preview(upload: Import) -> dict[str, Any]:
    project = upload.project
    seen = preview(upload, local_path(upload.file))
    posts = [] if seen.refusal else seen.posts
    answers = [post.answer for post in posts] + [part.answer for post in posts for part in post.parts]
    return {
        "seen": seen,
        "form": ColumnsForm(upload, seen=seen),
        "sample": sampled_columns(project, seen),
        "posts": [(post, previewed_text(project, post), _mentions(project, post)) for post in posts[:_POSTS_PREVIEWED]],
        "parts": sum(part.placed for post in posts for part in post.parts),
        "labelled": sum(answer is not None for answer in answers),
        "signed": sum(len(post.signed) for post in posts),
        "problems": []
        if seen.refusal
        else sorted(seen.problems, key=lambda each: -each.rejected)[:_PROBLEMS_PREVIEWED],
    }


def _mentions(project: Project, post: Record) -> list[tuple[str, Answer | None]]:
    shown = project.shown(post.text)
    return [(quoted(part.subject, shown)["text"], part.answer) for part in post.parts if part.placed]


def _upload(member: Member, number: int) -> Import:
    return get_object_or_404(member.project.imports, pk=number)


@require_POST
@project_page(Role.LEAD)
def choose(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    upload = _upload(member, number)
    form = ColumnsForm(upload, request.POST)
    if not form.is_valid():
        raise Refused(" ".join(f"{name}: {faults[0]}" for name, faults in form.errors.items()))
    importing.choose(member.user, upload, form.choices())
    return redirect("import-report", member.project.slug, number)


@require_POST
@project_page(Role.LEAD)
def confirm(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    importing.confirm(member.user, _upload(member, number))
    awaited, address = request.session.get(THEN_TO, (None, ""))
    return redirect(address) if awaited == number else redirect("import-report", member.project.slug, number)


@require_POST
@project_page(Role.LEAD)
def discard(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    importing.discard(member.user, _upload(member, number))
    return redirect("import", member.project.slug)


@require_POST
@project_page(Role.LEAD)
def cancel(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    importing.cancel(member.user, _upload(member, number))
    return redirect("import-report", member.project.slug, number)


@require_POST
@project_page(Role.LEAD)
def undo(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    import_undoing.start_undoing(member.user, _upload(member, number))
    return redirect("import-report", member.project.slug, number)


@project_page(Role.LEAD)
def rejected(request: HttpRequest, member: Member, number: int) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{member.project.slug}-import-{number}-rejected.csv")
    rows = importing.download_rejected(member.user, _upload(member, number))
    return StreamingHttpResponse(rows, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


urlpatterns = [
    path("import/", upload_file, name="import"),
    path("import/<int:number>/", report, name="import-report"),
    path("import/<int:number>/columns/", choose, name="import-columns"),
    path("import/<int:number>/confirm/", confirm, name="import-confirm"),
    path("import/<int:number>/discard/", discard, name="import-discard"),
    path("import/<int:number>/cancel/", cancel, name="import-cancel"),
    path("import/<int:number>/undo/", undo, name="import-undo"),
    path("import/<int:number>/rejected/", rejected, name="import-rejected"),
]
