"""Stores what a person submits, exactly once."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate.actions.bulk import insert_row, update_row
from annotate.actions.corrections import send_back
from annotate.actions.decisions import annotations_of, settle
from annotate.actions.locking import writing
from annotate.actions.trust import mark
from annotate.errors import Forbidden, NotFound, Refused
from annotate.kinds.base import Answer
from annotate.models import CHECKS, Annotation, Item, Member, Project, Reason, Revision
from annotate.queries.authors import check_evidence
from annotate.queries.candidates import Finder
from annotate.queries.holds import hold_on, live_reasons
from annotate.queries.prepared import prepared_first, reread


@dataclass(frozen=True, kw_only=True)
class Submission:
    key: str  # Chosen by the sender, and the same on every retry.
    item: int
    answer: object  # None to skip.
    flag: str = ""
    seconds: float = 0
    revision: int | None = None  # One more than the revision that was edited; by default, than the latest.


def submit(member: Member, sent: Submission) -> Annotation:
    """Answers an item that was handed to the member, or revises their answer. Holds `writing(project)`."""
    with writing(member.project) as project:
        item = _item(project, sent.item)
        if item is None:
            raise NotFound(_("This project has no item {item}.").format(item=sent.item))
        item.project = project
        if annotation := _annotation(item, member):
            annotation.item = item
        if annotation and annotation.revisions.filter(key=sent.key).exists():
            return annotation
        if annotation and annotation.reason == Reason.QUIZ:
            raise Refused(_("A quiz answer cannot be changed once its key has been shown."))
        annotation = annotation or _begin(item, member)
        annotation.member = member
        answer = None if sent.answer is None else checked(project, item, sent.answer)
        number = sent.revision or annotation.revision + 1
        # An older revision that arrives late is kept in the history, and changes nothing.
        if number >= annotation.revision:
            _revise(project, annotation, number, answer, sent)
        insert_row(Revision(annotation=annotation, key=sent.key, number=number, answer=answer, flag=sent.flag))
        return annotation


def checked(project: Project, item: Item, answer: object) -> Answer:
    """Validates an answer against the text that was on screen, and makes it quote the post's own."""
    valid = project.kind.validate(answer, project.shown(item.post.text), project.codes)
    if project.kind.uses_places and valid["place"]:
        valid["place"] = Finder(project, item).vouched(valid["place"])
    if project.kind.by_author:
        check_evidence(item, valid["evidence"])
    return project.kind.requote(valid, item.post.text)


def count_answers(project: Project, member: Member, change: int) -> None:
    project.answer_count += change
    reread(member, "answer_count")
    member.answer_count += change
    update_row(member, "answer_count")


@prepared_first
def _item(project: Project, item_id: int) -> QuerySet[Item]:
    return Item.objects.select_related("post").filter(project=project, pk=item_id)


@prepared_first
def _annotation(item: Item, member: Member) -> QuerySet[Annotation]:
    return Annotation.objects.select_related("version").filter(item=item, member=member)


def _begin(item: Item, member: Member) -> Annotation:
    hold = hold_on(item, member)
    if hold is None:
        raise Forbidden(_("Item {number} was not handed to you. Ask for the next item first.").format(number=item.pk))
    hold.delete()
    if hold.version_id != item.version_id and not item.audit and hold.reason not in CHECKS and _untouched(item):
        # A model has been here since the hold was made. Later opinions see what this one saw.
        item.suggestion, item.version_id = hold.suggestion, hold.version_id
        update_row(item, "suggestion", "version")
    return Annotation(
        item=item,
        reason=hold.reason,
        suggestion=hold.suggestion,
        version=hold.version,
        trap=hold.trap,
        revision=0,
    )


def _untouched(item: Item) -> bool:
    return not annotations_of(item) and not live_reasons(item)


def _revise(project: Project, annotation: Annotation, number: int, answer: Answer | None, sent: Submission) -> None:
    item = annotation.item
    if change := (answer is not None) - (annotation.answer is not None):
        count_answers(project, annotation.member, change)
    if change > 0:
        annotation.extra = item.state not in (Item.State.FRESH, Item.State.STARTED)
    if sent.flag and sent.flag != annotation.flag:
        item.flagged = True
        update_row(item, "flagged")
    annotation.answer, annotation.flag, annotation.revision = answer, sent.flag, number
    annotation.seconds += sent.seconds
    if annotation.pk:
        update_row(annotation, "answer", "flag", "revision", "seconds", "extra")
    else:
        insert_row(annotation)
    if annotation.reason in CHECKS:
        reread(annotation.member, "standing", "checked_after")
        mark(project, annotation)
    else:
        send_back(project, item, annotation.member, answer)
    settle(project, item)
