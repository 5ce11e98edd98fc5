"""A project's fine-tuned models, and the past projects that it may learn from."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotate.errors import Refused
from annotate.models import Job, PastProject, Project, TunedModel, Tuning
from annotate.queries.access import OPERATOR, Actor, projects_led
from annotate.queries.models import clock_before_last

JOB = "tune_encoder"
REVISITED = 3000  # Of the labels that a fine-tuned encoder has learned, the fast head learns only the latest.


def require_fine_tuning(project: Project) -> None:
    if not project.kind.tuned_by:
        raise Refused(_("A {kind} project has no encoder to fine-tune.").format(kind=project.kind_name))


def tuning_of(project: Project) -> Tuning:
    return Tuning.objects.filter(project=project).first() or Tuning(project=project)


def base_choice(project: Project) -> str:
    """The base that was named, or else what decides the default. A model goes on only from one of the same choice."""
    return named_base(project) or ("English" if project.language == Project.Language.ENGLISH else "multilingual")


def named_base(project: Project) -> str:
    return (tuning_of(project).base if project.pk else "") or project.encoder


def serving_model(project: Project) -> TunedModel | None:
    return project.tuned_models.filter(serving=True).first() if project.pk else None


def learned_by_encoder(project: Project) -> int:
    """The clock up to which the fast head can leave the labels to the serving encoder."""
    model = serving_model(project)
    return min(model.clocks.get(project.pk, 0), clock_before_last(project, REVISITED)) if model else 0


def unfinished_model(project: Project) -> TunedModel | None:
    return project.tuned_models.filter(state__in=TunedModel.UNFINISHED).first()


def tuning_job(project: Project) -> Job | None:
    return project.jobs.filter(name=JOB).first()


def teachers_for(actor: Actor, project: Project) -> QuerySet[Project]:
    """The other projects of its kind whose decisions the actor may read."""
    return readable_projects(actor).filter(kind_name=project.kind_name).exclude(pk=project.pk)


def readable_projects(actor: Actor) -> QuerySet[Project]:
    every = Project.objects.all()
    if actor is OPERATOR:
        return every
    shared = Tuning.objects.filter(shared=True).values("project")
    return every.filter(Q(pk__in=projects_led(actor)) | Q(pk__in=shared)) if actor.is_active else every.none()


def ticks_of(project: Project) -> list[tuple[PastProject, bool]]:
    """Each with whether it still holds: the person who ticked it may have lost their place in that project."""
    return [
        (tick, teachers_for(tick.ticked_by or OPERATOR, project).filter(pk=tick.source_id).exists())
        for tick in project.past_projects.select_related("source", "ticked_by").order_by("source")
    ]


def past_projects(project: Project) -> list[Project]:
    return [tick.source for tick, holds in ticks_of(project) if holds]
