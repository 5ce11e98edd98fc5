"""The decisions that a fine-tune may use: the project's own, and those of its past projects."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from more_itertools import chunked

from annotate.kinds.base import Answer
from annotate.models import Decision, Item, Project, TunedModel
from annotate.queries.asking import questions_of
from annotate.queries.media_groups import items_sharing_media
from annotate.queries.tuning import base_choice, past_projects, serving_model, tuning_of
from learning.curriculum import held_out
from learning.protocol import Question

FEWEST_HELD_OUT = 5
_ENOUGH_OF_ITS_OWN = 50  # With fewer held out, those of past projects are used as well.
_BATCH = 500
_METHOD = Decision.Method
# People's own. A decision that follows another's, or that a model made, teaches nothing.
_GOLD = (_METHOD.SINGLE, _METHOD.AGREED, _METHOD.VOTED, _METHOD.ADJUDICATED, _METHOD.IMPORTED)


class Decided(NamedTuple):
    item: int
    project: int
    event: str
    fingerprint: int
    changed: int


class Material(NamedTuple):
    projects: list[Project]  # The project itself is first.
    taught: list[Decided]  # Each project's are in the order in which they changed.
    held_out: list[Decided]  # No copy of one of these is taught.

    def new_to(self, model: TunedModel | None) -> list[Decided]:
        clocks = model.clocks if model else {}
        return [one for one in self.taught if one.changed > clocks.get(one.project, -1)]

    def covers(self, model: TunedModel) -> bool:
        """Whether all that the model has learned from may still be learned from."""
        return model.clocks.keys() <= {project.pk for project in self.projects}


def material_for(project: Project) -> Material:
    project = Project.objects.get(pk=project.pk)  # Its clock must be no later than the decisions that are read.
    past, own = past_projects(project), _decided(project)
    # A post that this project has judged, or audits with, must not be taught by another.
    spoken_for = {one.fingerprint for one in own}
    spoken_for.update(project.items.filter(audit=True).values_list("fingerprint", flat=True))
    others = [one for source in past for one in _decided(source) if one.fingerprint not in spoken_for]
    ours, theirs = (held_out(one.fingerprint for one in some) for some in (own, others))
    withheld = ours | theirs
    judges = ours if len(ours) >= _ENOUGH_OF_ITS_OWN else withheld
    # The frames of one clip stay in one split, whatever text each post gives it.
    alike = items_sharing_media([project, *past], (one.item for one in others + own if one.fingerprint in withheld))
    return Material(
        [project, *past],
        [one for one in others + own if one.fingerprint not in withheld and one.item not in alike],
        list({one.fingerprint: one for one in others + own if one.fingerprint in judges}.values()),
    )


def parent_for(material: Material) -> TunedModel | None:
    """The model to go on from: the project's own, or else the one of a past project that has learned the most."""
    project, *past = material.projects
    # One that shares an event may have learned the very posts that this project is judged on.
    events = set(project.events.all())
    inherited = [_bequest(source) for source in past if events.isdisjoint(source.events.all())]
    by_size = sorted(filter(None, inherited), key=lambda model: -model.examples)
    choice, pretrain = base_choice(project), tuning_of(project).pretrain
    for model in filter(None, [serving_model(project), *by_size]):
        if model.choice == choice and material.covers(model) and (model.pretrained or not pretrain):
            return model
    return None


def examples_of(projects: Sequence[Project], chosen: Sequence[Decided]) -> Iterator[tuple[Decided, Question, Answer]]:
    """Without any whose decision has gone since it was listed."""
    for project in projects:
        own = [one for one in chosen if one.project == project.pk]
        for batch in chunked(own, _BATCH):
            decisions = Decision.objects.filter(item__in=[one.item for one in batch], method__in=_GOLD)
            answers = dict(decisions.values_list("item", "answer"))
            questions = questions_of(project, list(answers))
            yield from ((one, questions[one.item], answers[one.item]) for one in batch if one.item in questions)


def unlabelled_texts(project: Project, count: int) -> list[str]:
    """Drawn at random, without copies, and without any post that could come to audit the model."""
    items = project.items.filter(state=Item.State.FRESH, repeat=False, audit=False).order_by("-draw")
    return list(items.values_list("post__text", flat=True)[:count])


def used_to_choose(project: Project) -> QuerySet[Item]:
    """The items by which any model was chosen over another. They cannot also certify one."""
    return project.items.filter(chose_models__isnull=False).distinct()


def _bequest(source: Project) -> TunedModel | None:
    """One that lost to a head with all of its own project's labels can still beat a head that has few."""
    rejected = source.tuned_models.filter(state=TunedModel.State.NO_BETTER).exclude(model="")
    return serving_model(source) or rejected.order_by("number").last()


def _decided(project: Project) -> list[Decided]:
    labelled = project.items.filter(changed__gt=0).order_by("changed", "pk")
    items = labelled.filter(audit=False, withdrawn=False, decision__method__in=_GOLD)
    return list(map(Decided._make, items.values_list("pk", "project", "post__event__name", "fingerprint", "changed")))
