"""An event's situation page. Its script asks the API for all that it shows."""

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache

from annotate.queries.access import projects_led
from annotate.queries.crisis_map.choices import TYPE_NAMES, ready_views
from annotate.queries.crisis_map.scope import scope_of
from annotate.queries.impact.settings import assessable
from annotate.web.pages import signed_in


@never_cache
def page(request: HttpRequest, event_id: int) -> HttpResponse:
    user = signed_in(request)
    scope = scope_of(user, event_id)
    led = set(projects_led(user).values_list("pk", flat=True)) & {project.pk for project in scope.projects}
    context = {
        "scope": scope,
        "event": scope.event,
        "views": ready_views(scope),
        "types": TYPE_NAMES,
        "scored": any(project.kind.tells == "score" for project in scope.projects),
        "assessed": [project for project in scope.projects if assessable(project)],
        "leads": bool(led),
        "chose_exact": bool(led & scope.exact),
        "setup": {
            "api": reverse("api-watch-map", args=[event_id]),
            "csrf": get_token(request),
            "zone": scope.event.time_zone,
            "types": TYPE_NAMES,
        },
    }
    return render(request, "crisis_map/page.html", context)


urlpatterns = [path("events/<int:event_id>/map/", page, name="event-map")]
