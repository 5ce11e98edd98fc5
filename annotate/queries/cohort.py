"""Which authors a project asks about, and how many they are."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count, Q, Sum, Value
from django.db.models.functions import Lower, Replace
from django.utils.translation import gettext as _

from annotate.models import Event, Post, Project
from annotate.queries.events import shapes_of
from annotate.queries.sifting import sieve_of
from annotate.retelling import retold
from learning.evacuation.positions import TITLES, Position

COHORT_OPTIONS = ("vulnerable_only", "min_posts", "unclustered")
# The field of `Author` that counts each sort of position that cannot be used.
UNUSABLE = {Position.NONE: "no_point", Position.BOX: "box_only", Position.ZERO: "zero", Position.SWAPPED: "swapped"}
PREPARED = ~Q(basis="")


def in_cohort(project: Project, settings: Mapping[str, Any]) -> Q:
    """Of `Author`."""
    wanted = PREPARED & Q(post_count__gte=settings["min_posts"])
    if settings["vulnerable_only"]:
        wanted &= ~Q(zone="")
    if not settings["unclustered"]:
        wanted &= Q(cluster_count__gt=0)
    if sieve_of(project):
        wanted &= Q(relevant_count__gt=0)
    return wanted


def size_of(project: Project, settings: Mapping[str, Any]) -> dict[str, int]:
    """Of the cohort that these settings would give, and how it differs from the present one."""
    wanted = in_cohort(project, settings)
    present = Q(item__withdrawn=False)
    return project.authors.aggregate(
        authors=Count("pk", filter=wanted),
        posts=Sum("post_count", filter=wanted, default=0),
        decided=Count("pk", filter=wanted & Q(item__state="decided")),
        joining=Count("pk", filter=wanted & (Q(item=None) | Q(item__withdrawn=True))),
        leaving=Count("pk", filter=~wanted & present),
        kept=Count("pk", filter=~wanted & Q(item__isnull=False) & ~Q(item__state="fresh")),
    )


def census(project: Project) -> dict[str, Any]:
    """Of all the project's authors, in the cohort or not."""
    counts = project.authors.filter(PREPARED).aggregate(
        authors=Count("pk"),
        clustered=Count("pk", filter=Q(cluster_count__gt=0)),
        unclustered=Count("pk", filter=Q(cluster_count=0)),
        homed=Count("pk", filter=Q(home_lat__isnull=False)),
        vulnerable=Count("pk", filter=~Q(zone="")),
        relevant=Count("pk", filter=Q(relevant_count__gt=0)),
        posts=Sum("post_count", default=0),
        **{f"all_{name}": Sum(name, default=0) for name in UNUSABLE.values()},
    )
    unusable = [(retold(TITLES[position]), counts[f"all_{name}"]) for position, name in UNUSABLE.items()]
    return {
        **counts,
        "positions": [(retold(TITLES[Position.POINT]), counts["posts"] - sum(dict(unusable).values())), *unusable],
    }


def cautions(project: Project) -> list[str]:
    """What a lead has to mend before the timelines mean much."""
    found = []
    if (sieve := sieve_of(project)) and not sieve.source.events.filter(pk__in=project.events.all()).exists():
        found.append(
            _("The sieve, {source}, has none of this project's events, so it judges no post.").format(
                source=sieve.source
            )
        )
    for event in project.events.all():
        posts = Post.objects.filter(event=event)
        if event.onset is None:
            found.append(no_onset(event))
        if project.settings["vulnerable_only"] and not shapes_of(event, "zones"):
            found.append(
                _("“{event}” has no evacuation zones, so none of its authors is vulnerable.").format(event=event)
            )
        counts = project.authors.filter(event=event).aggregate(
            placed=Sum("post_count", default=0),
            doubles=Count("pk") - Count(Lower(Replace("handle", Value("@"))), distinct=True),
        )
        if counts["doubles"]:
            found.append(
                _(
                    "Authors of “{event}” whose name is another's but for letter case or an @: {doubles:,}. "
                    "If they are one person, undo the import, and import the file again with one spelling."
                ).format(event=event, doubles=counts["doubles"])
            )
        # The index counts all posts at once, and finding the strays means reading each.
        if posts.count() > counts["placed"] and (strays := posts.filter(Q(author="") | Q(posted_at=None)).count()):
            found.append(
                _("Posts of “{event}” with no author or no time, and so in no timeline: {strays:,}.").format(
                    event=event, strays=strays
                )
            )
    return found


def no_onset(event: Event) -> str:
    return _("“{event}” has no onset, so no home can be found. Set it on the Event page, or with change_event.").format(
        event=event
    )


def in_words(project: Project) -> str:
    """The cohort page's figures, for a command."""
    found, size = census(project), size_of(project, project.settings)["authors"]
    positions = "; ".join(f"{title.lower()}: {count:,}" for title, count in found["positions"])
    return (
        f"Authors: {found['authors']:,}; with no cluster: {found['unclustered']:,}; with a home: {found['homed']:,}; "
        f"vulnerable: {found['vulnerable']:,}; in the cohort: {size:,}.\n"
        f"Their posts, by position. {positions.capitalize()}."
    )


def timeline_projects(event_id: int) -> list[Project]:
    """The projects whose timelines are made of the event's posts."""
    return [project for project in Project.objects.filter(events=event_id) if project.kind.by_author]
