"""Stores what a person submits, exactly once."""

from dataclasses import dataclass

from django.db.models import F

from annotate.actions.corrections import send_back
from annotate.actions.decisions import settle
from annotate.actions.locking import writing
from annotate.actions.trust import mark
from annotate.errors import Forbidden, NotFound, Refused
from annotate.kinds.base import Answer
from annotate.models import CHECKS, Annotation, Item, Member, Project, Reason, Revision
from annotate.queries.authors import check_evidence
from annotate.queries.finding import Finder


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
        item = project.items.select_related("post").filter(pk=sent.item).first()
        if item is None:
            raise NotFound(f"This project has no item {sent.item}.")
        annotation = item.annotations.filter(member=member).first()
        if annotation and annotation.revisions.filter(key=sent.key).exists():
            return annotation
        if annotation and annotation.reason == Reason.QUIZ:
            raise Refused("A quiz answer cannot be changed once its key has been shown.")
        annotation = annotation or _begin(item, member)
        annotation.member = member
        answer = None if sent.answer is None else checked(project, item, sent.answer)
        number = sent.revision or annotation.revision + 1
        # An older revision that arrives late is kept in the history, and changes nothing.
        if number >= annotation.revision:
            _revise(project, annotation, number, answer, sent)
        Revision.objects.create(annotation=annotation, key=sent.key, number=number, answer=answer, flag=sent.flag)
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
    member.answer_count += change
    Member.objects.filter(pk=member.pk).update(answer_count=F("answer_count") + change)


def _begin(item: Item, member: Member) -> Annotation:
    hold = item.holds.filter(member=member).first()
    if hold is None:
        raise Forbidden(f"Item {item.pk} was not handed to you. Ask for the next item first.")
    hold.delete()
    if hold.version_id != item.version_id and not item.audit and hold.reason not in CHECKS and _untouched(item):
        # A model has been here since the hold was made. Later opinions see what this one saw.
        item.suggestion, item.version_id = hold.suggestion, hold.version_id
        item.save(update_fields=["suggestion", "version"])
    return Annotation(
        item=item,
        reason=hold.reason,
        suggestion=hold.suggestion,
        version_id=hold.version_id,
        trap=hold.trap,
        revision=0,
    )


def _untouched(item: Item) -> bool:
    return not item.annotations.exists() and not item.holds.filter(expires_at__isnull=False).exists()


def _revise(project: Project, annotation: Annotation, number: int, answer: Answer | None, sent: Submission) -> None:
    item = annotation.item
    if change := (answer is not None) - (annotation.answer is not None):
        count_answers(project, annotation.member, change)
    if change > 0:
        annotation.extra = item.state not in (Item.State.FRESH, Item.State.STARTED)
    if sent.flag and sent.flag != annotation.flag:
        item.flagged = True
        item.save(update_fields=["flagged"])
    annotation.answer, annotation.flag, annotation.revision = answer, sent.flag, number
    annotation.seconds += sent.seconds
    annotation.save()
    if annotation.reason in CHECKS:
        annotation.member.refresh_from_db(fields=["standing", "checked_after"])
        mark(project, annotation)
    else:
        send_back(project, item, annotation.member, answer)
    settle(project, item)
