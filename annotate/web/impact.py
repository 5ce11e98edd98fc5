"""The impact assessment of one event or two, and the page on which a lead edits its lexicons."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from annotate.actions.impact import export_impact, retry_impact, set_lexicon, set_sentiment_model, watch_impact
from annotate.errors import NotFound, Refused
from annotate.jobs.worker import is_staffed
from annotate.models import Event, Job, Member, Queue, Role
from annotate.queries.crisis_map.scope import mapped_projects
from annotate.queries.impact import settings
from annotate.queries.impact.assessment import LATEST_START, MOST_HOURS, Window
from annotate.queries.impact.report import laid_out
from annotate.queries.impact.tables import LEVEL_NAMES
from annotate.retelling import retold
from annotate.web.pages import posted, project_page, refusals_on, show
from learning.impact.matching import IGNORED, LISTS, Lexicon


class LexiconForm(forms.Form):
    def __init__(self, lexicon: Lexicon, data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="", initial={name: "\n".join(terms) for name, terms in lexicon.items()})
        titles = {
            level: _("Level {level}: {name}").format(level=level, name=retold(name).lower())
            for level, name in LEVEL_NAMES.items()
        }
        for name, title in (titles | {IGNORED: _("Phrases to ignore")}).items():
            self.fields[name] = forms.CharField(label=title, required=False, widget=forms.Textarea({"rows": 12}))


@require_safe
@project_page(Role.RESPONDER)
def impact(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    settings.require_viewer(member.user, project)
    if not settings.assessable(project) or not project.events.exists():
        return show(request, member, "impact/page.html", assessable=settings.assessable(project))
    event, window = _event(request, member), _window(request)
    others = {
        f"{other.slug}:{one.pk}": (other, one)
        for other in mapped_projects(member.user).prefetch_related("events")
        if settings.assessable(other)
        for one in other.events.all()
        if (other, one) != (project, event)
    }
    against = request.GET.get("against", "")
    if against and against != f"{project.slug}:{event.pk}" and against not in others:
        raise NotFound(_("There is no such event to compare with, or you may not read it."))
    shown = [(project, event), *([others[against]] if against in others else [])]
    context: dict[str, Any] = laid_out([watch_impact(member.user, *pair, window) for pair in shown])
    for panel, (owner, one) in zip(context["panels"], shown, strict=True):
        panel["query"] = urlencode({"event": one.pk, **vars(window)})
        panel["unfinished"] = owner.jobs.filter(name__in=[settings.COUNT_JOB, settings.SENTIMENT_JOB]).exclude(
            state=Job.State.DONE
        )
    return show(
        request,
        member,
        "impact/page.html",
        impact=context,
        event=event,
        window=window,
        others=others,
        against=against,
        limits={"hours": MOST_HOURS, "start": LATEST_START},
        unstaffed=not is_staffed(Queue.HEAVY),
    )


@require_safe
@project_page(Role.RESPONDER)
def download(request: HttpRequest, member: Member) -> HttpResponse:
    settings.require_viewer(member.user, member.project)
    table = request.GET.get("table", "levels")
    lines = export_impact(member.user, member.project, _event(request, member), _window(request), table)
    return HttpResponse(
        lines, "text/csv", headers={"Content-Disposition": f'attachment; filename="impact-{table}.csv"'}
    )


@project_page(Role.LEAD)
def lexicon(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    language = request.GET.get("language", project.language)
    language = language if language in settings.LANGUAGES else "en"
    form = LexiconForm(settings.lexicons_of(project)[language], posted(request))
    if form.is_valid():
        with refusals_on(form):
            terms = {name: form.cleaned_data[name].splitlines() for name in LISTS}
            set_lexicon(member.user, project, language, None if "reset" in request.POST else terms)
            messages.success(
                request, _("The {language} lexicon is saved.").format(language=settings.LANGUAGES[language])
            )
            return redirect(request.get_full_path())
    return show(
        request,
        member,
        "impact/lexicon.html",
        form=form,
        language=language,
        languages=settings.LANGUAGES,
        chosen=settings.settings_of(project),
        model=settings.sentiment_model(project),
    )


@require_POST
@project_page(Role.LEAD)
def control(request: HttpRequest, member: Member) -> HttpResponse:
    if "model" in request.POST:
        set_sentiment_model(member.user, member.project, request.POST["model"])
    retry_impact(member.user, member.project)
    return redirect("impact", member.project.slug)


def _event(request: HttpRequest, member: Member) -> Event:
    wanted = request.GET.get("event")
    for event in member.project.events.all():
        if wanted in (None, str(event.pk)):
            return event
    raise NotFound(_("This project has no such event."))


def _window(request: HttpRequest) -> Window:
    try:
        start, hours = (int(request.GET.get(name) or getattr(Window, name)) for name in ("start", "hours"))
    except ValueError:
        raise Refused(_("A window's start and length are whole numbers of hours.")) from None
    return Window(start, hours, request.GET.get("rule", Window.rule))


urlpatterns = [
    path("impact/", impact, name="impact"),
    path("impact/csv/", download, name="impact-csv"),
    path("impact/lexicon/", lexicon, name="impact-lexicon"),
    path("impact/control/", control, name="impact-control"),
]
