"""The home page, which tells each person what to do next, and the way on from a queue that has run dry."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate.models import Member, Role
from annotate.queries.access import may_create
from annotate.queries.standing import by_event, lacks_worker, standings_of
from annotate.web.agenda import Urgency, agenda
from annotate.web.pages import project_page, signed_in

_TASKS = 7
_EXPLAINED_FOR = timedelta(days=1)  # Leads and responders may never give a first answer.


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    standings = standings_of(user)
    just_joined = user.date_joined > timezone.now() - _EXPLAINED_FOR
    context = {
        "tasks": agenda(standings)[:_TASKS],
        "groups": [(event, chain, any(each.sees_map for each in chain)) for event, chain in by_event(standings)],
        "creates": may_create(user),
        "newcomer": not standings or (just_joined and not any(each.member.answer_count for each in standings)),
        "paused": [each.project for each in standings if each.is_paused],
        "unstaffed": lacks_worker(standings),
        "past_only": all(each.is_past for each in standings),
        "live": bool(request.headers.get("HX-Request")),
    }
    return render(request, "home/agenda.html" if context["live"] else "home/page.html", context)


@require_safe
@project_page(Role.ANNOTATOR)
def onward(request: HttpRequest, member: Member) -> HttpResponse:
    """For the editor: the work that is next, or null while this project is the place to be."""
    work = (Urgency.SETTLE, Urgency.TEACH, Urgency.LABEL, Urgency.REFINE)
    tasks = [task for task in agenda(standings_of(member.user)) if task.urgency in work]
    own = next((task for task in tasks if task.about == member.project and task.urgency != Urgency.SETTLE), None)
    if own:
        tasks = [task for task in tasks if own.urgency == Urgency.REFINE and task.urgency == Urgency.LABEL]
    if not tasks:
        return JsonResponse(None, safe=False)
    task = tasks[0]
    return JsonResponse({"action": task.action, "project": task.about.name, "address": task.address, "dry": not own})


urlpatterns = [
    path("", home, name="home"),
    path("projects/<slug:slug>/label/onward/", onward, name="label-onward"),
]
