"""What a lead does about fine-tuning: choose what it learns from, start and stop it, and pick the model that serves."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from secrets import token_hex
from typing import Any

from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.locking import announce, wake_model, writing
from annotate.actions.logbook import log
from annotate.actions.model_choice import chosen_model
from annotate.errors import Forbidden, NotFound, Refused
from annotate.jobs.scheduling import enqueue
from annotate.models import Change, Deed, Project, Queue, Role, TunedModel, Tuning
from annotate.queries.access import OPERATOR, Actor, authorise
from annotate.queries.curriculum import FEWEST_HELD_OUT, material_for, parent_for
from annotate.queries.tuning import (
    JOB,
    past_projects,
    require_fine_tuning,
    teachers_for,
    tuning_of,
    unfinished_model,
)

FEWEST_NEW = 500  # Decisions before a fine-tune starts by itself,
GROWTH = 0.25  # or this share of those that there were at the last, if that is more.


class NothingToLearn(Refused):
    """A fine-tune would have too little to be judged on, or nothing new."""


def configure_tuning(actor: Actor, project: Project, **chosen: Any) -> None:
    """Changes fields of `Tuning`. A fine-tune under way on another base is discarded."""
    _authorise(actor, project)
    with writing(project):
        tuning = tuning_of(project)
        changed = {name for name, value in chosen.items() if getattr(tuning, name) != value}
        if "base" in changed:
            chosen["base"] = chosen_model(actor, chosen["base"])
        Tuning.objects.update_or_create(project=project, defaults=chosen)
        if "shared" in changed and chosen["shared"]:
            log(actor, Deed.DISCLOSURE, project, gettext_noop("Every lead may learn from its decisions"))
        if changed & {"base", "pretrain"}:
            _discard(project)
        announce(project, Change.Topic.SETTINGS)


def tick_past_projects(actor: Actor, project: Project, sources: Collection[Project]) -> None:
    """Learns from exactly these from now on. One that another lead ticked can be kept by a lead who cannot read it."""
    _authorise(actor, project)
    with writing(project):
        before, readable = set(past_projects(project)), set(teachers_for(actor, project))
        if refused := set(sources) - before - readable:
            slug = min(source.slug for source in refused)
            raise Forbidden(
                _("{slug} is not another {kind} project that you may read.").format(slug=slug, kind=project.kind_name)
            )
        project.past_projects.exclude(source__in=before & set(sources)).delete()
        for source in set(sources) - before:
            project.past_projects.create(source=source, ticked_by=None if actor is OPERATOR else actor)
        if before != set(sources):
            _discard(project)
        announce(project, Change.Topic.SETTINGS)
    if set(sources) - before and tuning_of(project).automatic:
        start_if_possible(project)


def start_tuning(actor: Actor, project: Project, *, afresh: bool = False) -> TunedModel:
    """Resumes the unfinished fine-tune if there is one, unless the model is to start `afresh` from its base."""
    _authorise(actor, project)
    if afresh or not unfinished_model(project):
        _check_material(project, afresh=afresh)  # It reads every decision, so not under the lock.
    return _start(project, afresh=afresh)


def _start(project: Project, *, afresh: bool = False) -> TunedModel:
    with writing(project) as locked:
        if afresh:
            _discard(project)
        model = unfinished_model(project)
        if model is None:
            number = project.tuned_models.count() + 1
            name = f"{project.slug}-{number}-{token_hex(4)}"
            model = TunedModel(project=project, number=number, name=name, afresh=afresh, decided=locked.decided_count)
        model.state = TunedModel.State.TRAINING
        model.save()
        enqueue(project, JOB, Queue.HEAVY)
        announce(project, Change.Topic.JOB)
    return model


def start_if_due(project: Project) -> None:
    """Not while one is unfinished: if it was cancelled or it failed, the next step is the lead's."""
    if project.decided_count < FEWEST_NEW or not project.kind.tuned_by:
        return
    if project.decided_count >= due_at(project) and tuning_of(project).automatic and not unfinished_model(project):
        _start(project)


def due_at(project: Project) -> int:
    """The number of decisions at which the next fine-tune starts by itself."""
    last = project.tuned_models.order_by("-number").values_list("decided", flat=True).first() or 0
    return last + max(FEWEST_NEW, round(GROWTH * last))


def cancel_tuning(actor: Actor, project: Project) -> None:
    _authorise(actor, project)
    with writing(project):
        project.tuned_models.filter(state=TunedModel.State.TRAINING).update(state=TunedModel.State.CANCELLED)
        announce(project, Change.Topic.JOB)


def discard_tuning(actor: Actor, project: Project) -> None:
    _authorise(actor, project)
    with writing(project):
        _discard(project)


def serve_model(actor: Actor, project: Project, number: int) -> None:
    """Rolls back, or forward again. Number 0 is the pretrained encoder."""
    _authorise(actor, project)
    with writing(project):
        model = find_model(project, number) if number else None
        if model and not model.encoder:
            if model.state == TunedModel.State.BETTER:
                raise Refused(_("Fine-tune {number} cannot serve: it is no longer kept.").format(number=number))
            raise Refused(_("Fine-tune {number} cannot serve: it never did.").format(number=number))
        put_in_service(project, model)


def download_model(actor: Actor, project: Project, number: int) -> FieldFile:
    """Weights hold something of what they learned, so the actor must be able to read all of that."""
    _authorise(actor, project)
    model = find_model(project, number)
    if not model.model:
        raise NotFound(_("Fine-tune {number} is unfinished, or no longer kept.").format(number=number))
    readable = {project.pk, *teachers_for(actor, project).values_list("pk", flat=True)}
    if actor is not OPERATOR and not model.clocks.keys() <= readable:
        raise Forbidden(_("This model learned from a project that you may not read."))
    log(actor, Deed.EXPORT, project, gettext_noop("Fine-tuned model {number}").format(number=number))
    return model.model


def forget_project(source: Project) -> None:
    """Withdraws every model that has learned from the project, or is doing so. Weights cannot unlearn one post."""
    kept = TunedModel.objects.filter(project__kind_name=source.kind_name).exclude(plan="", model="", encoder="")
    for model in [*kept.select_related("project"), *source.tuned_models.filter(state__in=TunedModel.UNFINISHED)]:
        if model.project != source and source.pk not in model.clocks:
            continue
        with writing(model.project):
            model.refresh_from_db()
            if model.state in TunedModel.UNFINISHED:
                _discard(model.project)
            drop_files(model, "model", "encoder")
            if model.serving:
                put_in_service(model.project, None)


def find_model(project: Project, number: int) -> TunedModel:
    model = project.tuned_models.filter(number=number).first()
    if model is None:
        raise NotFound(_("This project has no fine-tune {number}.").format(number=number))
    return model


def put_in_service(project: Project, model: TunedModel | None) -> None:
    """The caller holds `writing(project)`."""
    project.tuned_models.filter(serving=True).update(serving=False)
    if model:
        project.tuned_models.filter(pk=model.pk).update(serving=True)
    wake_model(project)
    announce(project, Change.Topic.MODEL)


def drop_files(model: TunedModel, *fields: str) -> None:
    """They are deleted once the transaction commits."""
    for file in filter(None, (getattr(model, field) for field in fields)):
        transaction.on_commit(partial(file.storage.delete, file.name), robust=True)
    TunedModel.objects.filter(pk=model.pk).update(**dict.fromkeys(fields, ""))


def _authorise(actor: Actor, project: Project) -> None:
    authorise(actor, project, Role.LEAD)
    require_fine_tuning(project)


def _check_material(project: Project, *, afresh: bool) -> None:
    material = material_for(project)
    if len(material.held_out) < FEWEST_HELD_OUT or not material.taught:
        raise NothingToLearn(
            _(
                "There are too few decisions to fine-tune on and to judge the result by. "
                "Label about 100 {nouns}, or learn from a past project."
            ).format(nouns=project.kind.nouns)
        )
    parent = None if afresh else parent_for(material)
    if parent and parent.project == project and not material.new_to(parent):
        raise NothingToLearn(
            _("Fine-tune {number} is serving, and there are no decisions that are new to it.").format(
                number=parent.number
            )
        )


def start_if_possible(project: Project) -> None:
    with suppress(NothingToLearn):
        start_tuning(OPERATOR, project)


def _discard(project: Project) -> None:
    if model := unfinished_model(project):
        project.tuned_models.filter(pk=model.pk).update(state=TunedModel.State.DISCARDED)
        drop_files(model, "plan", "checkpoint")
        # With nothing left to do, a run clears any failure from the project's pages.
        enqueue(project, JOB, Queue.HEAVY)
        announce(project, Change.Topic.JOB)
