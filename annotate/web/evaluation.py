"""The pages that score a model, and show the examples behind each figure."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _

from annotate.actions.scrutiny import ask_for_evaluation, cancel_evaluation
from annotate.jobs.worker import is_staffed
from annotate.models import MarkedAnswer, Member, Project, Queue, Role
from annotate.queries import evaluations
from annotate.queries.audit import answered_audit
from annotate.queries.review import Side, take_sides
from annotate.queries.score_sheet import Sheet, SheetRow, title_of
from annotate.queries.surveys import SAMPLE
from annotate.web.pages import page_asked, posted, project_page, refusals_on, show

PAGE = 25


@project_page(Role.LEAD)
def evaluation(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    project, form = member.project, forms.Form(posted(request))
    train, test, deep = request.POST.getlist("train"), request.POST.getlist("test"), "deep" in request.POST
    if form.is_valid():
        with refusals_on(form):
            match request.POST.get("do"):
                case "cancel":
                    cancel_evaluation(member.user, project)
                case "audit":
                    ask_for_evaluation(member.user, project)
                case _ if test:
                    ask_for_evaluation(member.user, project, train, test, deep=deep)
                case _:
                    form.add_error(None, _("Tick at least one event to test on."))
            if not form.errors:
                return redirect("evaluation", project.slug)
    finished, pending = list(evaluations.evaluations_of(project)), evaluations.pending_evaluation(project)
    shown = evaluations.find_evaluation(project, number) if number else next(iter(finished), None)
    if not form.is_bound and (last := pending or shown):
        train, test, deep = last.train, last.test, last.deep
    return show(
        request,
        member,
        "evaluation/page.html",
        form=form,
        events=[
            (name, count, name in train, name in test) for name, count in evaluations.decided_events(project).items()
        ],
        estimated=project.decided_count > SAMPLE,
        deep=deep,
        audited=answered_audit(project).count(),
        job=evaluations.evaluation_job(project) if pending else None,
        unstaffed=pending and not is_staffed(Queue.HEAVY),
        shown=shown,
        basis=shown and evaluations.basis_of(shown),
        others=[(one, evaluations.basis_of(one), _headline(one.sheet)) for one in finished if one != shown],
        **_tables(shown.sheet) if shown and shown.sheet else {},
    )


@project_page(Role.LEAD)
def examples(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    project, found = member.project, evaluations.find_evaluation(member.project, number)
    event, label, outcome = (request.GET.get(name, "") for name in ("event", "label", "outcome"))
    page = page_asked(request, evaluations.examples_of(found, event, label, outcome), PAGE)
    return show(
        request,
        member,
        "evaluation/examples.html",
        shown=found,
        basis=evaluations.basis_of(found),
        heading=" · ".join(filter(None, [title_of(outcome), project.label_names.get(label, label), event])),
        page=page,
        rows=[(one, _sides(project, one)) for one in page],
    )


def _sides(project: Project, example: MarkedAnswer) -> list[tuple[str, Side]]:
    found, __ = take_sides(project, example.item, [example.expected, example.predicted])
    return list(
        zip([_("People"), _("The model")] if len(found) > 1 else [_("People and the model")], found, strict=True)
    )


def _headline(sheet: Any) -> tuple[str, float | None]:
    name = sheet["scores"][0]
    return name, sheet["overall"]["scores"][name]


def _tables(sheet: Sheet) -> dict[str, Any]:
    def cells(row: SheetRow, scores: list[str]) -> dict[str, Any]:
        counts = [(name, row["counts"][name]) for name in sheet["outcomes"]]
        return {**row, "scores": [row["scores"][name] for name in scores], "counts": counts}

    several = len(sheet["events"]) > 1
    return {
        "sheet": sheet,
        "outcomes": [title_of(name) for name in sheet["outcomes"]],
        "by_event": [cells(row, sheet["scores"]) for row in [*sheet["events"], *[sheet["overall"]] * several]],
        "means": [sheet["mean_of_events"][name] for name in sheet["scores"]] if several else [],
        "by_label": [cells(row, sheet["label_scores"]) for row in sheet["labels"]],
    }


urlpatterns = [
    path("evaluation/", evaluation, name="evaluation"),
    path("evaluation/<int:number>/", evaluation, name="evaluation-result"),
    path("evaluation/<int:number>/examples/", examples, name="evaluation-examples"),
]
