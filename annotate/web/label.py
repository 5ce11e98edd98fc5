"""The editor's page."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.templatetags.static import static
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from annotate.models import Member, Project, Role
from annotate.queries.captions import media_settings
from annotate.queries.media import has_media
from annotate.web.editors import allows_tiles, editor_options
from annotate.web.pages import project_page, show
from annotate.web.templatetags.pages import markdown


@require_safe
@project_page(Role.ANNOTATOR)
@allows_tiles
def label(request: HttpRequest, member: Member) -> HttpResponse:
    with_media = not member.project.kind.by_author and has_media(member.project)
    return show(request, member, "label/page.html", setup=setup_of(request, member), with_media=with_media)


@require_safe
@project_page(Role.ANNOTATOR)
def setup(request: HttpRequest, member: Member) -> HttpResponse:
    """For an open page whose CSRF token or settings have gone stale."""
    return JsonResponse(setup_of(request, member))


def setup_of(request: HttpRequest, member: Member) -> dict[str, Any]:
    project = member.project
    return {
        "owner": _owner(member),
        "csrf": get_token(request),
        "editor": static(project.kind.editor),
        **editor_options(project),
        "guideline": markdown("\n\n".join([project.guideline, *_definitions(project)])),
        "holdMinutes": project.hold_minutes,
        "distressing": media_settings(project).distressing,
        "addresses": {
            "setup": reverse("label-setup", args=[project.slug]),
            **{name: reverse(f"api-{name}", args=[project.slug]) for name in ("project", "next", "answers", "grid")},
        },
    }


def _definitions(project: Project) -> list[str]:
    described = [f"**{label['name']}:** {label['description']}" for label in project.labels if label.get("description")]
    return ["### " + _("Labels"), *described] if described else []


def _owner(member: Member) -> str:
    """Names whose unsent answers a browser keeps. Ids alone recur in another installation at the same address."""
    return f"{member.project.created_at.timestamp():.6f}-{member.pk}"


urlpatterns = [
    path("label/", label, name="label"),
    path("label/setup/", setup, name="label-setup"),
]
