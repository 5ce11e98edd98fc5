"""Makes a project of a Label Studio labelling config, and keeps what ties the two."""

from collections.abc import Mapping
from itertools import chain, count

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from annotate.actions.import_labels import stand_in_name
from annotate.actions.labels import set_labels
from annotate.actions.projects import configure, create_project
from annotate.formats.records import printable
from annotate.formats.studio_config import CHOICES, Config, read_config
from annotate.formats.studio_dialect import KINDS, Dialect, with_values
from annotate.models import Event, Project, Role, StudioLink
from annotate.queries.access import Actor, authorise


@transaction.atomic
def create_from_config(actor: Actor, title: str, xml: str, *, slug: str = "", guideline: str = "") -> Project:
    """With no `slug`, it takes a free one that is like the title."""
    config = read_config(xml)
    project = create_project(actor, slug or _free_slug(title), KINDS[config.type], name=title)
    configure(actor, project, guideline=guideline, **({"multiple": config.multiple} if config.type == CHOICES else {}))
    labels = with_values([], config)
    Dialect(project.kind, labels, config)  # It refuses values that came to one label.
    set_labels(actor, project, labels)
    StudioLink.objects.create(project=project, config=xml)
    return project


@transaction.atomic
def take_labels(actor: Actor, project: Project, config: Config) -> None:
    """Adds those that the project lacks, so that no answer is left out for want of one."""
    authorise(actor, project, Role.LEAD)
    Dialect(project.kind, project.labels, config)  # It refuses a config that asks another sort of question.
    if config.multiple and "multiple" in project.kind.options:
        configure(actor, project, multiple=True)
    if not project.kind.fixed_labels and (labels := with_values(project.labels, config)) != project.labels:
        set_labels(actor, project, labels)


def remember_partner(actor: Actor, project: Project, address: str, number: int) -> None:
    authorise(actor, project, Role.LEAD)
    StudioLink.objects.update_or_create(project=project, defaults={"address": address, "number": number})


def name_annotators(actor: Actor, project: Project, names: Mapping[int, str]) -> None:
    """An import knows annotators only by their ids in Label Studio."""
    authorise(actor, project, Role.LEAD)
    for number, name in names.items():
        User.objects.filter(username=stand_in_name(project, str(number))).update(first_name=printable(name)[:150])


def _free_slug(title: str) -> str:
    """Never all digits, which an address could take for a number. The project's event will have this name too."""
    stem = slugify(title)[:60]
    stem = stem if stem and not stem.isdigit() else f"project-{stem}".strip("-")
    taken = set(Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    taken |= set(Event.objects.filter(name__startswith=stem).values_list("name", flat=True))
    return next(slug for slug in chain([stem], (f"{stem}-{number}" for number in count(2))) if slug not in taken)
