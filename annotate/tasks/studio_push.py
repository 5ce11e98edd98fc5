"""Sends a project's posts, with the model's suggestions, to a Label Studio that lacks them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.logbook import log
from annotate.actions.studio_projects import remember_partner
from annotate.actions.studio_transfers import Order
from annotate.formats.columns import columns_of
from annotate.formats.studio_config import read_config
from annotate.formats.studio_dialect import Dialect
from annotate.jobs.running import Attempt
from annotate.kinds.base import Answer
from annotate.models import Deed, Item, Project, Role
from annotate.privacy import mask
from annotate.queries.access import Actor, authorise
from annotate.queries.asking import questions_of
from annotate.queries.studio_projects import config_of, partner_number
from annotate.queries.studio_tasks import data_of
from annotate.tasks.predict import serving_learner
from annotate.tasks.studio_client import Partner, connected
from annotate.tasks.studio_pull import EVENT, Report
from learning.protocol import Learner

# Label Studio shows annotators the predictions of one version, so all of ours have the same.
MODEL_VERSION = "crisismark"
_BATCH = 250
_TITLE = (3, 50)  # The lengths that it allows.


@dataclass
class Pushed:
    number: int
    tasks: int = 0
    predictions: int = 0  # For tasks that were there already.
    known: int = 0

    def __str__(self) -> str:
        return _(
            "Pushed to project {number}. New tasks: {tasks:,}. "
            "Already there: {known:,}, of which {predictions:,} were given a suggestion."
        ).format(number=self.number, tasks=self.tasks, known=self.known, predictions=self.predictions)


class _Present(NamedTuple):
    task: int
    predicted: bool


def run(attempt: Attempt) -> None:
    order = Order.of(attempt.job)
    choices = {"identified": bool(order.identified), "undecided": bool(order.undecided)}
    with connected(settings.STUDIO_URL, settings.STUDIO_TOKEN) as partner:
        attempt.report(str(push(order.actor, partner, attempt.project, order.number, attempt.report, **choices)))


def push(
    actor: Actor,
    partner: Partner,
    project: Project,
    number: int | None,
    report: Report,
    *,
    identified: bool = False,
    undecided: bool = False,
) -> Pushed:
    """With no `number`, it pushes to where it last pulled or pushed, or else to a new project."""
    authorise(actor, project, Role.LEAD)
    sdk, (__, xml) = partner.sdk, config_of(project)
    number = number or partner_number(project, partner.address)
    if not number:
        title = project.name.ljust(_TITLE[0], "_")[: _TITLE[1]]
        number = sdk.projects.create(title=title, label_config=xml).id
        assert number
    theirs = sdk.projects.get(id=number)
    dialect = Dialect(project.kind, project.labels, read_config(theirs.label_config or ""))
    dialect.require_overlap()
    remember_partner(actor, project, partner.address, number)
    detail = (
        gettext_noop("Pushed to project {number} of {address}, identified")
        if identified
        else gettext_noop("Pushed to project {number} of {address}, pseudonymised")
    )
    log(actor, Deed.EXPORT, project, detail.format(number=number, address=partner.address))

    report(_("Reading what is there"), 0, 0)
    field, pushed, suggester = dialect.config.field, Pushed(number), _Suggester(project, dialect)
    present = _present(partner, number, field)
    events = dict(project.events.values_list("pk", "name"))
    for items in _batches(project, undecided=undecided):
        tasks, predictions = [], []
        for item in items:
            text, found = _find(item, present)
            if found is None:
                data = data_of(item.post, project.kind, field, identified=identified)
                data |= {EVENT: events[item.post.event_id]} if item.post.event_id in events else {}
                tasks.append({"data": data, "predictions": suggester.predictions(item, data[field])})
            elif not found.predicted:
                predictions += [each | {"task": found.task} for each in suggester.predictions(item, text)]
        if tasks:
            sdk.projects.import_tasks(id=number, request=tasks)  # type: ignore[arg-type]
        if predictions:
            sdk.projects.import_predictions(id=number, request=predictions)  # type: ignore[arg-type]
        pushed.tasks += len(tasks)
        pushed.predictions += len(predictions)
        pushed.known += len(items) - len(tasks)
        report(_("Pushing"), pushed.tasks + pushed.known, project.item_count - undecided * project.decided_count)
    if not theirs.model_version and (pushed.tasks or pushed.predictions):
        sdk.projects.update(id=number, model_version=MODEL_VERSION)
    return pushed


class _Suggester:
    def __init__(self, project: Project, dialect: Dialect) -> None:
        self._project, self._dialect = project, dialect

    def predictions(self, item: Item, text: str) -> list[dict[str, Any]]:
        """An audit item is always shown blind."""
        if item.audit:
            return []
        answer, score = self._suggestion(item)
        result = self._dialect.result(self._project.kind.requote(answer, text))
        return [{"result": result, "score": score, "model_version": MODEL_VERSION}]

    def _suggestion(self, item: Item) -> tuple[Answer, float | None]:
        if item.version_id and item.suggestion is not None:
            return item.suggestion, item.confidence
        made = self._learner.predict(self._learner.encode(questions_of(self._project, [item.pk])[item.pk]))
        return made.answer, float(made.confidence)

    @cached_property
    def _learner(self) -> Learner[Any, Any]:
        return serving_learner(self._project, event=None)


def _batches(project: Project, *, undecided: bool) -> Iterator[Sequence[Item]]:
    items, last = project.items.filter(withdrawn=False).select_related("post").order_by("pk"), 0
    items = items.exclude(state=Item.State.DECIDED) if undecided else items
    while batch := list(items.filter(pk__gt=last)[:_BATCH]):
        last = batch[-1].pk
        yield batch


def _present(partner: Partner, number: int, field: str) -> dict[bytes, _Present]:
    """A task is under the id that a pull would give its post, and under no id as well if its data has none."""
    present = {}
    for task in partner.tasks(number):
        data = task["data"]
        column = columns_of(tuple(data), (("text", field),)).get("id")
        predicted = any(each.get("model_version") == MODEL_VERSION for each in task["predictions"] or [])
        for post_id in [data[column]] if column and data[column] is not None else [task["id"], ""]:
            present[_key(post_id, data.get(field))] = _Present(task["id"], predicted)
    return present


def _find(item: Item, present: Mapping[bytes, _Present]) -> tuple[str, _Present | None]:
    """Its task, and the text that the task has, which may be masked."""
    for post_id in (item.post.external_id, ""):
        for text in (item.post.text, mask(item.post.text)):
            if found := present.get(_key(post_id, text)):
                return text, found
    return "", None


def _key(post_id: object, text: object) -> bytes:
    return blake2b(f"{str(post_id).strip()}\0{text}".encode(errors="replace"), digest_size=16).digest()
