"""A project as Label Studio's clients know it: by a number, and with a labelling config."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from annotate.errors import NotFound
from annotate.formats.studio_config import read_config, write_config
from annotate.formats.studio_dialect import Dialect, result_type
from annotate.kinds import all_kinds
from annotate.models import Job, Member, Project, Role, StudioLink
from annotate.queries.access import membership

# Numbers and slugs stand at the same place in an address, and a slug such as 2024 is likely where these are not.
_FIRST_NUMBER = 1_000_000_000
PULL, PUSH = "studio_pull", "studio_push"  # Jobs.


def number_of(project: Project) -> int:
    return _FIRST_NUMBER + project.pk


def projects_of(user: User) -> QuerySet[Project]:
    """The span and choice projects that they are in."""
    kinds = [name for name, kind in all_kinds().items() if result_type(kind)]
    places = user.memberships.filter(active=True, role__gte=Role.ANNOTATOR)
    return Project.objects.filter(members__in=places, kind_name__in=kinds).order_by("-pk")


def member_by_number(user: User, number: int, role: Role = Role.ANNOTATOR) -> Member:
    slug = projects_of(user).filter(pk=number - _FIRST_NUMBER).values_list("slug", flat=True).first()
    if slug is None:
        raise NotFound(_("There is no such span or choice project, or you are not in it."))
    return membership(user, slug, role)


def backend_path(project: Project) -> str:
    """Label Studio adds the name of each call to it."""
    return reverse("studio-health", args=[project.slug]).removesuffix("health")


def link_of(project: Project) -> StudioLink:
    """An empty one, unsaved, if it has none."""
    return StudioLink.objects.filter(project=project).first() or StudioLink(project=project)


def partner_number(project: Project, address: str) -> int | None:
    """Of the project at that Label Studio that it was last pulled from or pushed to."""
    link = link_of(project)
    return link.number if link.address == address else None


def last_transfer(project: Project) -> Job | None:
    return project.jobs.filter(name__in=[PULL, PUSH]).first()


def config_of(project: Project) -> tuple[Dialect, str]:
    """How its results are written, and the XML that says so: as it was given, until the project's labels change."""
    given = link_of(project).config
    first = Dialect(project.kind, project.labels, read_config(given) if given else None)
    if given and first.covering() == first.config:
        return first, given
    return Dialect(project.kind, project.labels, first.covering()), write_config(first.covering())
