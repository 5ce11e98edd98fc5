"""Importing files: upload, preview, confirm, and the report."""

from dataclasses import replace
from typing import Annotated, Literal, TypedDict, Unpack

from django.core.files.uploadedfile import UploadedFile
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotate.actions import import_undoing, importing
from annotate.api.downloads import streamed
from annotate.api.paging import Page, Paging
from annotate.api.routes.events import Encoding
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules, expose
from annotate.errors import Refused
from annotate.formats.columns import PARTS
from annotate.models import Import, ImportProblem, Member, Role
from annotate.queries.imports import preview, previewed_text, sampled_columns
from annotate.storage import local_path

_POSTS_PREVIEWED = 20
Column = Annotated[str, Rules(max_length=200)]
DateOrder = Literal["", "dmy", "mdy"]

_COUNTS = "rows added known parts variants decisions annotations rejected notes kept"
_CHOICES = "event_name posts_only plain_text encoding date_order label_column"
expose(
    Import, f"id name created_at state error format unit {_COUNTS} {_CHOICES}", event="event_id", columns=dict[str, str]
)
expose(ImportProblem, "file line rejected cause")


class ImportChoices(TypedDict):
    event_name: Column
    posts_only: bool
    plain_text: bool
    encoding: Encoding
    date_order: DateOrder
    label_column: Column
    columns: Annotated[dict[str, Column], Rules(help_text=f"The column, or '' for none, by part: {', '.join(PARTS)}.")]


class PreviewedPost(TypedDict):
    line: int
    text: str
    labelled: bool


class ImportPreview(TypedDict):
    format: str
    refusal: Annotated[str, Rules(help_text="Why it cannot be confirmed as it is; empty if it can.")]
    names: list[str]
    columns: dict[str, str]
    sample: dict[str, list[str]]
    posts: list[PreviewedPost]
    usable: int
    rejected: int
    whole: Annotated[bool, Rules(help_text="Whether those two count the whole file.")]
    problems: list[ImportProblem]


@route("GET", "imports/", Role.LEAD)
def list_imports(member: Member, paging: Paging) -> Page[Import]:
    """Newest first."""
    return paging.by_id(member.project.imports.all(), newest_first=True)


@route("POST", "imports/", Role.LEAD, status=201)
def upload_import(
    member: Member,
    file: UploadedFile[bytes],
    event_name: Column = "",
    posts_only: bool = False,
    plain_text: bool = False,
    encoding: Encoding = "",
    date_order: DateOrder = "",
    label_column: Column = "",
) -> Import:
    """Keeps a file for a day. Nothing is imported until it is confirmed."""
    choices = importing.Choices(
        event_name=event_name,
        posts_only=posts_only,
        plain_text=plain_text,
        encoding=encoding,
        date_order=date_order,
        label_column=label_column,
    )
    return importing.receive(member.user, member.project, file, choices)


@route("GET", "imports/<int:import_id>/", Role.LEAD)
def get_import(member: Member, import_id: Id) -> Import:
    """Its counts grow while its `state` is `running`."""
    return get_object_or_404(member.project.imports, pk=import_id)


@route("PATCH", "imports/<int:import_id>/", Role.LEAD)
def change_import(member: Member, import_id: Id, **changes: Unpack[ImportChoices]) -> Import:
    """Changes how the file is read, until it is confirmed."""
    upload = get_import(member, import_id)
    present = {name: getattr(upload, name) for name in ImportChoices.__annotations__}
    importing.choose(member.user, upload, replace(importing.Choices(**present), **changes))
    return upload


@route("DELETE", "imports/<int:import_id>/", Role.LEAD)
def discard_import(member: Member, import_id: Id) -> None:
    """Drops an upload that is not confirmed."""
    importing.discard(member.user, get_import(member, import_id))


@route("GET", "imports/<int:import_id>/preview/", Role.LEAD)
def preview_import(member: Member, import_id: Id) -> ImportPreview:
    """The first rows as they would be imported, with the file's column `names` and the `columns` in use."""
    project, upload = member.project, get_import(member, import_id)
    if upload.state != Import.State.UPLOADED:
        raise Refused(_("This import has already started."))
    seen = preview(upload, local_path(upload.file))
    layout, posts = seen.reading.layout, [] if seen.refusal else seen.posts
    return ImportPreview(
        format=seen.reading.title,
        refusal=str(seen.refusal or ""),
        names=list(layout.names) if layout else [],
        columns=dict(layout.columns) if layout else {},
        sample=dict(sampled_columns(project, seen)),
        posts=[
            PreviewedPost(line=post.line, text=previewed_text(project, post), labelled=post.answer is not None)
            for post in posts[:_POSTS_PREVIEWED]
        ],
        usable=len(posts),
        rejected=seen.rejected,
        whole=seen.whole,
        problems=[ImportProblem(**problem._asdict()) for problem in seen.problems],
    )


@route("POST", "imports/<int:import_id>/confirm/", Role.LEAD, status=202)
def confirm_import(member: Member, import_id: Id) -> Import:
    """Hands it to a worker. Confirming twice does no more than once."""
    importing.confirm(member.user, get_import(member, import_id))
    return get_import(member, import_id)


@route("POST", "imports/<int:import_id>/cancel/", Role.LEAD)
def cancel_import(member: Member, import_id: Id) -> Import:
    """Stops it. What it has stored stays until it is undone."""
    importing.cancel(member.user, get_import(member, import_id))
    return get_import(member, import_id)


@route("POST", "imports/<int:import_id>/undo/", Role.LEAD, status=202)
def undo_import(member: Member, import_id: Id) -> Import:
    """Removes what it brought, unless someone has labelled any of that."""
    import_undoing.start_undoing(member.user, get_import(member, import_id))
    return get_import(member, import_id)


@route("GET", "imports/<int:import_id>/problems/", Role.LEAD)
def list_import_problems(member: Member, paging: Paging, import_id: Id) -> Page[ImportProblem]:
    """Rows that were rejected, and notes on rows that loaded."""
    return paging.by_id(get_import(member, import_id).problems.defer("row"))


@route("GET", "imports/<int:import_id>/rejected/", Role.LEAD)
def download_rejected_rows(member: Member, import_id: Id) -> StreamingHttpResponse:
    """CSV with each row's reason. The rows are unmasked, so this is written to the audit log."""
    rows = importing.download_rejected(member.user, get_import(member, import_id))
    return streamed(rows, f"{member.project.slug}-import-{import_id}-rejected.csv", "text/csv; charset=utf-8")
