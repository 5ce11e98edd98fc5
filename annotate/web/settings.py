"""A project's settings: one page for each part, so that saving one never undoes typing in another."""

from copy import copy

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from annotate.actions.feeding import set_feed
from annotate.actions.projects import configure
from annotate.actions.trust import draw_gold
from annotate.models import Member, Project, Role
from annotate.queries.access import feeds_for
from annotate.web.pages import posted, project_page, refusals_on, show
from annotate.web.setting_forms import FeedField, GeneralForm, GuidelineForm, OptionsForm, TeamForm

GOLD_DRAW = 50
_RERANKER_HELP = gettext_lazy(
    "A Hugging Face model's name or a folder on the server, to fine-tune into a second judge of the "
    "candidates. Empty for none, which measured no worse. Only an administrator can change it."
)
_FORMS = {"general": GeneralForm, "guideline": GuidelineForm, "options": OptionsForm, "team": TeamForm}


@project_page(Role.LEAD)
def fields(request: HttpRequest, member: Member, part: str) -> HttpResponse:
    project = member.project
    form = _FORMS[part](posted(request), instance=copy(project))
    if "encoder" in form.fields:
        form.fields["encoder"].disabled = not member.user.is_superuser
        if project.kind.uses_places:
            form.fields["encoder"].label, form.fields["encoder"].help_text = _("Reranker"), _RERANKER_HELP
    if part == "general" and project.kind.fed_by:
        # The present feed stays a choice for a lead who does not lead it.
        feeds = feeds_for(member.user, [project.kind.fed_by]) | Project.objects.filter(pk=project.feed_id or 0)
        form.fields["feed"] = FeedField(feeds.distinct(), initial=project.feed)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            chosen = dict(form.cleaned_data)
            if (feed := chosen.pop("feed", project.feed)) != project.feed:
                set_feed(member.user, project, feed)
            configure(member.user, project, **chosen)
            messages.success(request, _("Saved."))
            return redirect(request.path)
    if part != "team":
        return show(request, member, "settings/fields.html", form=form, part=part)
    presets = [
        (name, preset, all(getattr(project, field) == value for field, value in preset.settings.items()))
        for name, preset in project.kind.team_presets.items()
    ]
    gold = project.items.filter(gold=True).count()
    return show(request, member, "settings/team.html", form=form, part=part, presets=presets, gold=gold, draw=GOLD_DRAW)


@require_POST
@project_page(Role.LEAD)
def team_preset(request: HttpRequest, member: Member) -> HttpResponse:
    preset = member.project.kind.team_preset(request.POST.get("preset", ""))
    configure(member.user, member.project, **preset.settings)
    messages.success(
        request,
        _("Saved. The rules apply to every {noun} that is not yet decided.").format(noun=member.project.kind.noun),
    )
    return redirect("settings-team", member.project.slug)


@require_POST
@project_page(Role.LEAD)
def gold(request: HttpRequest, member: Member) -> HttpResponse:
    if drawn := draw_gold(member.user, member.project, GOLD_DRAW):
        messages.success(
            request, _("{count} more {nouns} are gold questions.").format(count=drawn, nouns=member.project.kind.nouns)
        )
    else:
        messages.warning(request, _("There is nothing to draw from. Import labelled posts, or settle some in Review."))
    return redirect("settings-team", member.project.slug)


urlpatterns = [
    path("settings/", fields, {"part": "general"}, name="settings"),
    path("settings/guideline/", fields, {"part": "guideline"}, name="settings-guideline"),
    path("settings/options/", fields, {"part": "options"}, name="settings-options"),
    path("settings/team/", fields, {"part": "team"}, name="settings-team"),
    path("settings/team/preset/", team_preset, name="team-preset"),
    path("settings/team/gold/", gold, name="draw-gold"),
]
