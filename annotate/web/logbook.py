"""The audit log: a project's for its leads, and the server's for administrators."""

from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from annotate.models import LogEntry, Member, Role
from annotate.queries.logbook import server_log
from annotate.web.pages import page_asked, project_page, show, signed_in

_PAGE = 100


@project_page(Role.LEAD)
def of_project(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, member, "people/log.html", page=_page(request, member.project.log.all()))


def of_server(request: HttpRequest) -> HttpResponse:
    return render(request, "people/log.html", {"page": _page(request, server_log(signed_in(request)))})


def _page(request: HttpRequest, entries: QuerySet[LogEntry]) -> Page[LogEntry]:
    return page_asked(request, entries.select_related("project").order_by("-pk"), _PAGE)


urlpatterns = [
    path("log/", of_server, name="server-log"),
    path("projects/<slug:slug>/people/log/", of_project, name="log"),
]
