"""The page on which a screenful of confident suggestions is confirmed at once."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from annotate.actions.grid import least_confidence
from annotate.models import Member, Role
from annotate.web.label import setup_of
from annotate.web.pages import project_page, show


@require_safe
@project_page(Role.ANNOTATOR)
def grid(request: HttpRequest, member: Member) -> HttpResponse:
    least_confidence(member.project)
    return show(request, member, "label/grid.html", setup=setup_of(request, member))


urlpatterns = [path("grid/", grid, name="grid")]
