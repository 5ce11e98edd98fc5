"""An event's chain: its projects in the order in which posts pass through them, and what a new one may learn from."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotate.errors import Forbidden
from annotate.kinds import all_kinds, get_kind
from annotate.models import Event, Project, Sieve, Tuning
from annotate.queries.access import OPERATOR, Actor, projects_led
from annotate.queries.sifting import passes
from annotate.queries.tuning import readable_projects

PAST_JOB = "past_events"
_SAMPLED = 1000


def upstream_of(project: Project) -> int | None:
    """The id of the project from which its items come."""
    sieve = getattr(project, "sieve", None)
    return project.feed_id or (sieve.source_id if sieve else None)


def in_order(projects: Sequence[Project]) -> list[Project]:
    """Each comes after the one that it follows. Timelines come last, since they take no post without an author."""
    by_id = {project.pk: project for project in projects}

    def depth(project: Project) -> int:
        passed = {project.pk}
        while (above := upstream_of(project)) in by_id and above not in passed:
            passed.add(above)
            project = by_id[above]
        return len(passed)

    return sorted(projects, key=lambda project: (project.kind.by_author, depth(project), project.pk))


def chain_led(actor: Actor, event: Event) -> list[Project]:
    """The event's projects that the actor leads."""
    projects = (Project.objects.all() if actor is OPERATOR else projects_led(actor)).filter(events=event)
    if chain := in_order(list(projects.select_related("sieve"))):
        return chain
    raise Forbidden(_("Only a lead of one of this event’s projects can do that."))


def takers(chain: Sequence[Project]) -> list[Project]:
    """Those into which the event's posts are imported. The others get theirs by a sieve or a feed."""
    ids = {project.pk for project in chain}
    return [each for each in chain if upstream_of(each) not in ids and not each.kind.fed_by] or list(chain[:1])


def usual_preset(kind_name: str, language: str) -> str:
    presets = get_kind(kind_name).presets
    return min(presets, key=lambda name: presets[name].language != language)


def past_projects_for(actor: Actor) -> QuerySet[Project]:
    """Those that the actor may learn from, and that have decisions or are about to be given some."""
    kinds = [name for name, kind in all_kinds().items() if kind.tuned_by]
    taught = Q(decided_count__gt=0) | Q(pk__in=Tuning.objects.filter(shared=True).values("project"))
    return readable_projects(actor).filter(taught, kind_name__in=kinds)


def usual_past_projects(actor: Actor) -> QuerySet[Project]:
    """Made-up posts would teach a model nothing about real ones."""
    return past_projects_for(actor).exclude(events__synthetic=True)


def suits(past: Project, project: Project) -> bool:
    """Whether its decisions can teach this project."""
    spoken = past.language == project.language or Project.Language.MIXED in (past.language, project.language)
    alike = past.kind_name == project.kind_name and spoken and not set(past.codes).isdisjoint(project.codes)
    return alike and all(_has_noise(past, sieve) for sieve in project.sieves.all())


def _has_noise(past: Project, sieve: Sieve) -> bool:
    """An encoder that is fine-tuned only on posts that pass, as IDRISI's all do, stops telling them from noise."""
    decided = past.items.filter(changed__gt=0).order_by("-changed").values_list("decision__answer", flat=True)
    return any(not passes(sieve, answer, None, None) for answer in decided[:_SAMPLED] if answer is not None)
