"""Importing and exporting."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotate.actions import importing
from annotate.formats.limits import MAX_FILE_BYTES, TOO_LARGE
from annotate.formats.records import Record
from annotate.formats.times import DATE_ORDERS
from annotate.formats.writing import writers_for
from annotate.jobs.worker import is_staffed
from annotate.kinds.base import Answer, quoted
from annotate.models import Import, Member, Project, Queue, Role
from annotate.queries.access import usable_events
from annotate.queries.exports import Export
from annotate.web.pages import posted, project_page, refusals_on, show

_POSTS_PREVIEWED = 6
_PROBLEMS_PREVIEWED = 10
_PROBLEMS_PER_PAGE = 200
_IMPORTS_LISTED = 100
ENCODINGS = {
    "": "Unicode (UTF-8 or UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac)",
    "cp1256": "Arabic (Windows-1256)",
    "gb18030": "Simplified Chinese (GBK, GB18030)",
    "big5": "Traditional Chinese (Big5)",
}


class UploadForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput({"data-limit": MAX_FILE_BYTES, "data-too-large": TOO_LARGE}),
        help_text="IDRISI JSONL, a CSV or TSV with a column named “text”, or Label Studio’s JSON export.",
    )
    event_name = forms.CharField(
        label="Event",
        max_length=200,
        required=False,
        widget=forms.TextInput({"list": "events", "autocomplete": "off"}),
        help_text="The disaster that the posts are about. A new name makes a new event.",
    )
    posts_only = forms.BooleanField(label="Ignore any labels in the file", required=False)
    encoding = forms.ChoiceField(choices=ENCODINGS, required=False)
    date_order = forms.ChoiceField(
        label="Dates such as 01/02/2024",
        choices={"": "As the file’s other dates show", **DATE_ORDERS},
        required=False,
    )


@project_page(Role.LEAD)
def upload_file(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    events = list(project.events.all())
    usual = "" if len(events) > 1 else events[0].name if events else project.name
    form = UploadForm(posted(request), request.FILES or None, initial={"event_name": usual})
    if project.kind.fed_by:
        form.fields["file"].help_text = "IDRISI-D JSONL with links, or IDRISI-R or Label Studio JSON with mentions."
        form.fields["posts_only"].label = "Take the mentions, and ignore any links in the file"
    if form.is_valid():
        chosen = dict(form.cleaned_data)
        with refusals_on(form):
            upload = importing.receive(member.user, project, chosen.pop("file"), importing.Choices(**chosen))
            return redirect("import-report", project.slug, upload.pk)
    earlier = project.imports.select_related("event").order_by("-pk")[:_IMPORTS_LISTED]
    return show(request, member, "files/upload.html", form=form, events=usable_events(member.user), imports=earlier)


@project_page(Role.LEAD)
def report(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    upload = get_object_or_404(member.project.imports, pk=number)
    if upload.state == Import.State.UPLOADED:
        return show(request, member, "files/preview.html", upload=upload, **_preview(upload))
    problems = upload.problems.order_by("-rejected", "line", "pk")
    return show(
        request,
        member,
        "files/outcome.html" if request.headers.get("HX-Request") else "files/report.html",
        upload=upload,
        job=member.project.jobs.filter(name=importing.JOB, key=str(upload.pk)).first(),
        unstaffed=not is_staffed(Queue.HEAVY),
        problems=Paginator(problems, _PROBLEMS_PER_PAGE).get_page(request.GET.get("page")),
        problems_kept=importing.PROBLEMS_KEPT,
    )


def _preview(upload: Import) -> dict[str, Any]:
    seen = importing.preview(upload)
    problems = [{"line": line, "cause": cause, "rejected": True} for line, cause in seen.faults]
    problems += [{"line": post.line, "cause": note, "rejected": False} for post in seen.posts for note in post.notes]
    answers = [post.answer for post in seen.posts] + [part.answer for post in seen.posts for part in post.parts]
    return {
        "seen": seen,
        "posts": [(post, _mentions(upload.project, post)) for post in seen.posts[:_POSTS_PREVIEWED]],
        "parts": sum(part.placed for post in seen.posts for part in post.parts),
        "labelled": sum(answer is not None for answer in answers),
        "signed": sum(len(post.signed) for post in seen.posts),
        "problems": problems[:_PROBLEMS_PREVIEWED],
    }


def _mentions(project: Project, post: Record) -> list[tuple[str, Answer | None]]:
    shown = project.shown(post.text)
    return [(quoted(part.subject, shown)["text"], part.answer) for part in post.parts if part.placed]


@require_POST
@project_page(Role.LEAD)
def confirm(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    importing.confirm(member.user, get_object_or_404(member.project.imports, pk=number))
    return redirect("import-report", member.project.slug, number)


@require_POST
@project_page(Role.LEAD)
def discard(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    importing.discard(member.user, get_object_or_404(member.project.imports, pk=number))
    return redirect("import", member.project.slug)


@project_page(Role.LEAD)
def export(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    undecided = project.item_count - project.decided_count
    return show(request, member, "files/export.html", writers=writers_for(project.kind_name), undecided=undecided)


@project_page(Role.LEAD)
def losses(request: HttpRequest, member: Member) -> HttpResponse:
    """Fetched after the page, because it reads every decision."""
    planned = Export(member.user, member.project, request.GET.get("format", ""))
    planned.foresee_losses()
    return show(request, member, "files/losses.html", losses=planned.losses())


@project_page(Role.LEAD)
def download(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    chosen = {name: request.GET.get(name) == "on" for name in ("identified", "unlabelled")}
    file = Export(member.user, member.project, request.GET.get("format", ""), **chosen)
    name = f"{member.project.slug}{'-identified' * chosen['identified']}.{file.writer.extension}"
    disposition = content_disposition_header(True, name)
    return StreamingHttpResponse(file, file.writer.media_type, headers={"Content-Disposition": disposition})


urlpatterns = [
    path("import/", upload_file, name="import"),
    path("import/<int:number>/", report, name="import-report"),
    path("import/<int:number>/confirm/", confirm, name="import-confirm"),
    path("import/<int:number>/discard/", discard, name="import-discard"),
    path("export/", export, name="export"),
    path("export/losses/", losses, name="export-losses"),
    path("export/download/", download, name="export-download"),
]
