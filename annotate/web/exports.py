"""Exporting."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path
from django.utils.http import content_disposition_header

from annotate.formats.writing import writers_for
from annotate.models import Member, Role
from annotate.queries.exports import Export
from annotate.web.pages import project_page, show


@project_page(Role.LEAD)
def export(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    undecided = project.item_count - project.decided_count
    return show(request, member, "exports/export.html", writers=writers_for(project.kind_name), undecided=undecided)


@project_page(Role.LEAD)
def losses(request: HttpRequest, member: Member) -> HttpResponse:
    """Fetched after the page, because it reads every decision."""
    planned = Export(member.user, member.project, request.GET.get("format", ""))
    planned.foresee_losses()
    return show(request, member, "exports/losses.html", losses=planned.losses())


@project_page(Role.LEAD)
def download(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    chosen = {name: request.GET.get(name) == "on" for name in ("identified", "unlabelled")}
    file = Export(member.user, member.project, request.GET.get("format", ""), **chosen)
    name = f"{member.project.slug}{'-identified' * chosen['identified']}.{file.writer.extension}"
    disposition = content_disposition_header(True, name)
    return StreamingHttpResponse(file, file.writer.media_type, headers={"Content-Disposition": disposition})


urlpatterns = [
    path("export/", export, name="export"),
    path("export/losses/", losses, name="export-losses"),
    path("export/download/", download, name="export-download"),
]
