"""Exports and releases. They are pseudonymised unless `identified`, and each download is written to the audit log."""

from typing import Annotated, TypedDict

from django.http import FileResponse, StreamingHttpResponse

from annotate.actions import releases
from annotate.actions.exporting import start_export
from annotate.api.downloads import stored, streamed
from annotate.api.paging import Page, Paging
from annotate.api.routing import route
from annotate.api.shapes import Rules, expose, shape
from annotate.formats.writing import writers_for
from annotate.models import Member, Release, Role
from annotate.queries.exports import Export
from annotate.queries.releases import Change, Difference, difference, find_release, releases_of

_RELEASE = "name state created_at withdrawn_at seed silver identified licence credits gold_count silver_count"
expose(Release, _RELEASE, checksums=dict[str, str])
expose(Difference, "counts types")
CardedRelease = Annotated[Release, shape("CardedRelease", Release, f"{_RELEASE} card", checksums=dict[str, str])]


class ExportFormat(TypedDict):
    format: str
    title: str
    about: str
    media_type: str


class Losses(TypedDict):
    losses: list[str]


@route("GET", "exports/", Role.LEAD)
def list_export_formats(member: Member, paging: Paging) -> Page[ExportFormat]:
    """Those that the project's kind has."""
    writers = writers_for(member.project.kind_name, member.project.options).items()
    return paging.by_place(
        [
            ExportFormat(format=name, title=str(one.title), about=str(one.about), media_type=one.media_type)
            for name, one in writers
        ]
    )


@route("GET", "exports/<str:format>/", Role.LEAD)
def download_export(
    member: Member, format: str, identified: bool = False, unlabelled: bool = False, silver: bool = False
) -> StreamingHttpResponse:
    """Streams the decisions as they are now. `unlabelled` adds undecided items, and `silver` the model's labels."""
    file = start_export(
        member.user, member.project, format, identified=identified, unlabelled=unlabelled, silver=silver
    )
    return streamed(file, file.file_name, file.writer.media_type)


@route("GET", "exports/<str:format>/losses/", Role.LEAD)
def get_export_losses(member: Member, format: str) -> Losses:
    """What the format cannot hold of this project's decisions."""
    planned = Export(member.user, member.project, format)
    planned.foresee_losses()
    return {"losses": planned.losses()}


@route("GET", "releases/", Role.LEAD)
def list_releases(member: Member, paging: Paging) -> Page[Release]:
    """Newest first."""
    return paging.by_place(releases_of(member.user, member.project))


@route("POST", "releases/", Role.LEAD, status=202)
def start_release(
    member: Member,
    name: str,
    seed: Annotated[int, Rules(min_value=0, max_value=releases.LARGEST_SEED)] = 0,
    silver: bool = False,
    identified: bool = False,
    licence: str = "",
    credits: str = "",
) -> Release:
    """Freezes the decisions under a name that can never be used again. It is `ready` once a job has built it."""
    return releases.start_release(
        member.user,
        member.project,
        name,
        seed=seed,
        silver=silver,
        identified=identified,
        licence=licence,
        credits=credits,
    )


@route("GET", "releases/<str:release>/", Role.LEAD)
def get_release(member: Member, release: str) -> CardedRelease:
    """With its data `card`, in Markdown, and the SHA-256 of each download."""
    return find_release(member.user, member.project, release)


@route("GET", "releases/<str:release>/download/", Role.LEAD)
def download_release(member: Member, release: str, ids_only: bool = False) -> FileResponse:
    """A zip, the same byte for byte each time."""
    file, name, _ = releases.download_release(member.user, get_release(member, release), ids_only=ids_only)
    return stored(file, name)


@route("GET", "releases/<str:release>/since/<str:since>/", Role.LEAD)
def compare_releases(member: Member, release: str, since: str) -> Difference:
    """How many posts differ, and each label's count before and after."""
    return difference(member.user, get_release(member, since), get_release(member, release))


@route("GET", "releases/<str:release>/since/<str:since>/changes/", Role.LEAD)
def list_release_changes(member: Member, paging: Paging, release: str, since: str) -> Page[Change]:
    """Each post that was changed, removed, added, or moved between the time-based splits."""
    return paging.by_place(compare_releases(member, release, since).changes)
