"""For evacuation: the cohort of authors, and how many left. The cohort's rules are among the project's `options`."""

from typing import Annotated, Any, TypedDict

from django.utils.translation import gettext as _

from annotate.api.routes.events import event_of
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules, expose
from annotate.errors import Refused
from annotate.models import Member, Project, Role
from annotate.queries.cohort import cautions, census, size_of
from annotate.queries.evacuation_rates import Sources, rates_of

expose(Sources, "decided suggested", called="EvacuationRates")


class Cohort(TypedDict):
    size: dict[str, int]
    census: dict[str, Any]
    cautions: list[str]


@route("GET", "cohort/", Role.LEAD)
def get_cohort(
    member: Member,
    vulnerable_only: bool | None = None,
    unclustered: bool | None = None,
    min_posts: Annotated[int | None, Rules(min_value=1, max_value=1_000_000)] = None,
) -> Cohort:
    """The cohort's `size`, or the size that other rules would give. The `census` counts all authors."""
    project = _of_authors(member)
    tried = {"vulnerable_only": vulnerable_only, "unclustered": unclustered, "min_posts": min_posts}
    rules = project.settings | {name: value for name, value in tried.items() if value is not None}
    return {"size": size_of(project, rules), "census": census(project), "cautions": cautions(project)}


@route("GET", "events/<int:event_id>/rates/", Role.LEAD)
def get_evacuation_rates(member: Member, event_id: Id) -> Sources:
    """By zone and by hours from onset, for decisions and suggestions apart. A group that is too small is left out."""
    return rates_of(_of_authors(member), event_of(member, event_id))


def _of_authors(member: Member) -> Project:
    if not member.project.kind.by_author:
        raise Refused(_("This kind of project has no cohort of authors."))
    return member.project
