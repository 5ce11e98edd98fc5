"""Exporting."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path
from django.utils.http import content_disposition_header

from annotate.actions.exporting import OPTIONS, start_export
from annotate.formats.writing import writers_for
from annotate.models import Member, Role
from annotate.queries.exports import Export
from annotate.queries.silver import silver_count
from annotate.web.pages import project_page, show


@project_page(Role.LEAD)
def export(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    undecided = project.item_count - project.decided_count
    writers = writers_for(project.kind_name, project.options)
    return show(
        request, member, "exports/export.html", writers=writers, undecided=undecided, silver=silver_count(project)
    )


@project_page(Role.LEAD)
def losses(request: HttpRequest, member: Member) -> HttpResponse:
    """Fetched after the page, because it reads every decision."""
    planned = Export(member.user, member.project, request.GET.get("format", ""))
    planned.foresee_losses()
    return show(request, member, "exports/losses.html", losses=planned.losses())


@project_page(Role.LEAD)
def download(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    chosen = {name: request.GET.get(name) == "on" for name in OPTIONS}
    file = start_export(member.user, member.project, request.GET.get("format", ""), **chosen)
    disposition = content_disposition_header(True, file.file_name)
    return StreamingHttpResponse(file, file.writer.media_type, headers={"Content-Disposition": disposition})


urlpatterns = [
    path("export/", export, name="export"),
    path("export/losses/", losses, name="export-losses"),
    path("export/download/", download, name="export-download"),
]
