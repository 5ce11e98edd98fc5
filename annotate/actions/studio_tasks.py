"""Stores the tasks, annotations and predictions that a script written for Label Studio sends."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from secrets import token_hex

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.answers import Submission, submit
from annotate.actions.bulk import insert_rows
from annotate.actions.handing import PAUSED, is_paused, take
from annotate.actions.import_loading import ANNOTATION_COST, announce_end, store_batch
from annotate.actions.import_posts import Arrival
from annotate.actions.items import items_of
from annotate.actions.locking import Turns, writing
from annotate.actions.projects import event_for_import
from annotate.errors import Forbidden, Refused
from annotate.formats.fields import Fields
from annotate.formats.studio_tasks import Predicted, SentTask, read_annotation, read_prediction, read_tasks
from annotate.models import Annotation, GivenPrediction, Hold, Import, Item, Member, Project, Reason, Role
from annotate.privacy import mask
from annotate.queries.access import authorise
from annotate.queries.studio_projects import config_of

SOURCE = "Label Studio's SDK"
_BATCH = 1000


def import_tasks(member: Member, sent: object) -> list[int]:
    """Returns each task's item, which it may share with a task that was sent before. An erased author's have none."""
    project = member.project
    authorise(member.user, project, Role.LEAD)
    events = list(project.events.all())
    event = events[0] if len(events) == 1 else next((each for each in events if each.name == project.slug), None)
    tasks = read_tasks(sent, config_of(project)[0], event.time_zone if event else "UTC")
    turns, ids = Turns(project), []
    for batch in _batches(tasks):
        arrivals = [Arrival.of(task.record) for task in batch]
        with turns.writing() as locked:
            report = _report(member, event.name if event else project.slug)
            store_batch(locked, report, arrivals, [])
            items = dict(items_of(locked, [each.post_id for each in arrivals]).values_list("post", "pk"))
            stored = [(items[one.post_id], task) for one, task in zip(arrivals, batch, strict=True) if one.post_id]
            _store(locked, [(pk, task.record.text, one) for pk, task in stored for one in task.predictions])
            announce_end(report)
        ids += [pk for pk, __ in stored]
    return ids


def add_prediction(member: Member, item: Item, sent: Fields) -> GivenPrediction:
    authorise(member.user, member.project, Role.LEAD)
    with writing(member.project) as project:
        given = read_prediction(sent, config_of(project)[0], _quoted_text(member, item, sent))
        _store(project, [(item.pk, item.post.text, given)])
        answer = project.kind.requote(given.answer, item.post.text)
        return next(each for each in item.predictions.all() if _told(each) == given._replace(answer=answer))


def annotate(member: Member, item: Item, sent: Fields) -> Annotation:
    """Answers a task by its id, or revises the member's answer to it."""
    with writing(member.project) as project:
        item.refresh_from_db()
        if not item.annotations.filter(member=member).exists() and not item.holds.filter(member=member).exists():
            _claim(project, member, item).save()
        who, answer, seconds = read_annotation(sent, config_of(project)[0], _quoted_text(member, item, sent))
        if who not in ("", str(member.user_id)):
            raise Refused(
                _("An annotation is by the token's owner. Import tasks with their annotations to add others'.")
            )
        shown = answer and project.kind.requote(answer, project.shown(item.post.text))
        return submit(member, Submission(key=token_hex(16), item=item.pk, answer=shown, seconds=seconds))


def _claim(project: Project, member: Member, item: Item) -> Hold:
    """An annotator can pick only what the queue might have given them, and not where that would dodge its checks."""
    vacant = item.state == Item.State.FRESH or item.vacancies > 0
    if is_paused(member):
        raise Forbidden(PAUSED)
    if not member.is_reviewer and (not vacant or project.items.filter(gold=True).exists()):
        raise Forbidden(_("Task {number} was not handed to you. Ask for the next item first.").format(number=item.pk))
    if vacant:
        return take(project, member, item, Reason.UNRANKED if item.state == Item.State.FRESH else Reason.OVERLAP)
    return Hold(item=item, member=member, reason=Reason.OVERLAP)


def _quoted_text(member: Member, item: Item, sent: Fields) -> str:
    """A lead's script may quote the text that it imported. For anyone else that would be a way to test guesses."""
    text, result = item.post.text, sent.get("result")
    values = [entry.get("value") for entry in result if isinstance(entry, dict)] if isinstance(result, list) else []
    quotes = [value["text"] for value in values if isinstance(value, dict) and isinstance(value.get("text"), str)]
    masked = mask(text)
    unmasked = member.is_lead and any(quote in text and quote not in masked for quote in quotes)
    return text if unmasked else member.project.shown(text)


def _batches(tasks: Sequence[SentTask]) -> Iterator[Sequence[SentTask]]:
    start = cost = 0
    for end, task in enumerate(tasks, 1):
        cost += 1 + len(task.predictions) + ANNOTATION_COST * len(task.record.signed)
        if cost >= _BATCH or end == len(tasks):
            yield tasks[start:end]
            start, cost = end, 0


def _report(member: Member, event_name: str) -> Import:
    """Calls in a row share one, or a script that adds a task at a time would fill the Import page."""
    event = event_for_import(member.user, member.project, event_name)
    last = member.project.imports.order_by("pk").last()
    if last and (last.name, last.state, last.made_by_id, last.event_id) == (
        SOURCE,
        Import.State.DONE,
        member.user_id,
        event.pk,
    ):
        return last
    return member.project.imports.create(
        name=SOURCE,
        made_by=member.user,
        event=event,
        state=Import.State.DONE,
        format="Label Studio JSON",
        unit=gettext_noop("task"),
    )


def _store(project: Project, sent: Iterable[tuple[int, str, Predicted]]) -> None:
    """Takes (item, its text, prediction). One that the item already has is not stored again, so a retry is safe."""
    rows = [(pk, one._replace(answer=project.kind.requote(one.answer, text))) for pk, text, one in sent]
    known: defaultdict[int, list[Predicted]] = defaultdict(list)
    for each in GivenPrediction.objects.filter(item__in={pk for pk, __ in rows}):
        known[each.item_id].append(_told(each))
    new = []
    for pk, one in rows:
        if one not in known[pk]:
            known[pk].append(one)
            new.append((pk, *one))
    if new:
        insert_rows(GivenPrediction, dict(zip(("item", *Predicted._fields), zip(*new, strict=True), strict=True)))


def _told(given: GivenPrediction) -> Predicted:
    return Predicted(given.answer, given.score, given.model_version)
