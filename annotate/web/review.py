"""The review queues, and the page on which an item is adjudicated."""

import json
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotate.actions import adjudication
from annotate.actions.outcomes import foresee, rulings_on
from annotate.actions.scrutiny import ask_for_search
from annotate.errors import NotFound, Refused
from annotate.jobs.worker import is_staffed
from annotate.kinds.base import Answer
from annotate.models import Annotation, Item, Member, Project, Queue, Revision, Role
from annotate.queries.corrections import proposals
from annotate.queries.review import (
    QUEUES,
    contrasts,
    is_expert,
    needs_expert,
    next_in,
    queue_of,
    queued,
    queues_of,
    sides,
    stamp,
    type_disputes,
)
from annotate.queries.suspects import doubted, reasons_of, search_of
from annotate.queries.topics import topic_of
from annotate.web.editors import allows_tiles, editor_options
from annotate.web.pages import page_asked, project_page, show
from annotate.web.rulings import ruling

PAGE = 25
_ANSWERS = Annotation.objects.select_related("member__user", "version").order_by("extra", "pk")


@project_page(Role.REVIEWER)
def queue(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    counts = {name: queued(project, name).count() for name in queues_of(project)}
    name = request.GET.get("queue", "")
    if name not in QUEUES:
        name = next((name for name, count in counts.items() if count), "disputed")
    items = queued(project, name).select_related("post", "decision", "suspect")
    page = page_asked(request, items.prefetch_related(Prefetch("annotations", _ANSWERS)), PAGE)
    ranked = QUEUES[name].ranked
    return show(
        request,
        member,
        "review/queue.html",
        queue=name,
        tabs=[(key, QUEUES[key].title, count) for key, count in counts.items()],
        when_empty=QUEUES[name].when_empty.format(noun=project.kind.noun),
        page=page,
        previous=_previous(request, project),
        rulings=project.rulings.filter(withdrawn_at=None).select_related("event").order_by("event", "name"),
        rows=[
            (
                item,
                sides(project, item, list(item.annotations.all()), item.suspect.proposal if ranked else None),
                reasons_of(project, item) if ranked else [],
            )
            for item in page
        ],
        ranked=ranked,
        search=search_of(project) if ranked else None,
        unstaffed=ranked and not is_staffed(Queue.HEAVY),
    )


@require_POST
@project_page(Role.REVIEWER)
def search(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        ask_for_search(member.user, member.project)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(f"{_address(member.project, None)}?queue=doubted")


@project_page(Role.REVIEWER)
@allows_tiles
def review_item(request: HttpRequest, member: Member, item_id: int) -> HttpResponse:
    item = member.project.items.filter(pk=item_id).first()
    if item is None:
        raise NotFound(_("This project has no item {item_id}.").format(item_id=item_id))
    name = request.GET.get("queue", "")
    name = name if name in QUEUES else queue_of(item)
    if request.method != "POST":
        return _item_page(request, member, item, name)
    try:
        news, move_on = _act(request, member, item)
    except Refused as refusal:
        response = _item_page(request, member, item, name, refusal=str(refusal))
        response.status_code = refusal.status
        return response
    if not move_on:
        messages.success(request, news)
        return redirect(request.get_full_path())
    following = next_in(member, name, item)
    return redirect(f"{_address(member.project, following)}?queue={name}&after={item.pk}")


def _act(request: HttpRequest, member: Member, item: Item) -> tuple[str, bool]:
    """Does what the form asks. Returns what to tell the reviewer, and whether they are done with the item."""
    actor, seen, text = member.user, request.POST.get("seen", ""), request.POST.get("text", "")
    action, __, number = request.POST.get("do", "adjudicate").partition(" ")
    match action:
        case "adjudicate":
            adjudication.adjudicate(actor, item, _sent_answer(request), seen, text)
        case "escalate":
            adjudication.escalate(actor, item, seen, text)
        case "unflag":
            adjudication.clear_flag(actor, item, seen)
            return _("The flag is cleared."), request.GET.get("queue") == "flagged"
        case "return":
            adjudication.hand_back(actor, item, seen, text)
            return _("The {noun} is no longer escalated.").format(noun=item.project.kind.noun), False
        case "reopen":
            adjudication.reopen(actor, item, seen)
            return _("The adjudication is withdrawn."), False
        case "comment":
            adjudication.comment(actor, item, text)
            return _("Your comment is saved."), False
        case "gold" | "ungold" as choice:
            adjudication.choose_gold(actor, item, seen, choice == "gold")
            return _("It is now a gold question.") if item.gold else _("It is no longer a gold question."), False
        case "take" | "decline" if number.isdecimal() and len(number) < 19:
            (adjudication.take_fix if action == "take" else adjudication.decline_fix)(actor, item, seen, int(number))
            return _("The fix is taken.") if action == "take" else _("The fix is declined."), not proposals(item)
        case "detach" | "unshare":
            adjudication.keep_apart(actor, item, seen, everywhere=action == "unshare")
            return _("The shared answer is undone. What it had settled goes back to annotators."), False
        case "reshare":
            adjudication.keep_apart(actor, item, seen, apart=False)
            return _("It can share with the name’s other mentions again."), False
        case other:
            raise Refused(_("There is no action “{other}”.").format(other=other))
    return "", True


def _sent_answer(request: HttpRequest) -> object:
    try:
        return json.loads(request.POST.get("answer", ""))
    except (ValueError, RecursionError):
        raise Refused(_("The answer was not sent as JSON.")) from None


def _item_page(request: HttpRequest, member: Member, item: Item, queue: str, refusal: str = "") -> HttpResponse:
    project = member.project
    # Before anything is read for the page, so that a change in between is refused rather than missed.
    item.refresh_from_db()
    seen = stamp(item)
    revisions = Prefetch("revisions", Revision.objects.order_by("-number", "-pk"))
    annotations = list(_ANSWERS.filter(item=item).prefetch_related(revisions))
    in_doubt = doubted(project).filter(pk=item.pk).first()
    found = sides(project, item, annotations, in_doubt.suspect.proposal if in_doubt else None)
    why = None
    if item.state != Item.State.DECIDED:
        why = foresee(project, item, annotations, rulings_on(project, item, [each.answer for each in annotations]))
    source = item.decision.source if hasattr(item, "decision") else None
    names = {unit.name for side in found for unit in side.units}
    text = project.shown(item.post.text)
    suggestion = item.suggestion and project.kind.requote(item.suggestion, text)
    editing: dict[str, Any] = {
        "editor": static(project.kind.editor),
        "options": editor_options(project),
        "topic": topic_of(project, item),
        "suggestion": suggestion,
        "sides": [side.answer for side in found],
        "answer": found[0].answer if found else suggestion,
        "draft": _draft(request, project, text) if refusal else None,
    }
    return show(
        request,
        member,
        "review/item.html",
        item=item,
        seen=seen,
        refusal=refusal,
        comment=request.POST.get("text", ""),
        queue=queue,
        queue_title=QUEUES[queue].title,
        left=queued(project, queue).count(),
        following=f"{_address(project, next_in(member, queue, item))}?queue={queue}",
        previous=_previous(request, project),
        sides=[(side, json.dumps(side.answer)) for side in found],
        contrasts=contrasts(project, found),
        proposals=[(each, each.answer, _changed(project, item, each.answer)) for each in proposals(item)],
        source=source,
        followers=(source or item).followers.count() if project.kind.share_rule else 0,
        why=why,
        doubts=reasons_of(project, in_doubt) if in_doubt else [],
        may_decide=is_expert(member) or not needs_expert(item),
        annotations=annotations,
        notes=item.notes.select_related("made_by__user").order_by("pk"),
        past=item.past_decisions.select_related("made_by__user").order_by("-pk"),
        rulings=project.rulings.filter(event=item.post.event_id, name__in=names, withdrawn_at=None),
        type_disputes=type_disputes(found) if project.kind.named else [],
        editing=editing,
    )


def _changed(project: Project, item: Item, amended: Answer | None) -> set[str]:
    """The keys of the units that the item's decision lacks."""
    if amended is None:
        return set()
    return {unit.key for unit in set(project.kind.units(amended)) - set(project.kind.units(item.decision.answer))}


def _draft(request: HttpRequest, project: Project, text: str) -> Answer | None:
    """An edit that was refused, so that the reviewer need not make it again."""
    if request.POST.get("edited"):
        with suppress(Refused):
            return project.kind.validate(_sent_answer(request), text, project.codes)
    return None


def _previous(request: HttpRequest, project: Project) -> Item | None:
    after = request.GET.get("after", "")
    return project.items.filter(pk=int(after)).first() if after.isdecimal() and len(after) < 19 else None


def _address(project: Project, item_id: int | None) -> str:
    return reverse("review-item", args=[project.slug, item_id]) if item_id else reverse("review", args=[project.slug])


urlpatterns = [
    path("review/", queue, name="review"),
    path("review/search/", search, name="review-search"),
    path("review/name/", ruling, name="ruling"),
    path("review/<int:item_id>/", review_item, name="review-item"),
]
