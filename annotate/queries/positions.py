"""Where posts were sent from, or failing that, where they are about."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotate.formats.records import Record
from annotate.kinds import all_kinds
from annotate.models import Decision, Post, Project, Role
from learning.links.place import RUNGS, Place, centre_of


class Position(NamedTuple):
    lat: float
    lon: float
    source: str  # "point", "box" (the middle of the place that it was tagged with) or "link".
    name: str = ""  # Of a linked place.


def own_position(post: Post | Record) -> Position | None:
    """Programs write 0, 0 for a position that they lack."""
    if post.lat is not None and post.lon is not None and (post.lat or post.lon):
        return Position(post.lat, post.lon, "point")
    return Position(*centre_of(post.box), "box") if post.box else None


def positions_of(project: Project, posts: Iterable[Post]) -> dict[int, Position | None]:
    """By the post's id."""
    own = {post.pk: own_position(post) for post in posts}
    return own | _linked(project, [pk for pk, position in own.items() if position is None])


def linking_projects(project: Project) -> list[Project]:
    """Those that link places in any of its events."""
    kinds = [name for name, kind in all_kinds().items() if kind.uses_places]
    return list(Project.objects.filter(kind_name__in=kinds, events__projects=project).distinct())


def link_sources(project: Project) -> list[Project]:
    """Those whose decisions every lead of this project may read, since its pages show what they say."""
    others = linking_projects(project)
    return [other for other in others if _users(project, Role.LEAD) <= _users(other, Role.REVIEWER)]


def _users(project: Project, least: Role) -> set[int]:
    return set(project.members.filter(role__gte=least, active=True).values_list("user", flat=True))


def _linked(project: Project, post_ids: Sequence[int]) -> dict[int, Position]:
    """The smallest place that each post names: a street says more than its country."""
    sources = {source.pk for source in link_sources(project)} if post_ids else set()
    if not sources:
        return {}
    finest: dict[int, Place] = {}
    # Asked for by project too, SQLite would read all of the project's items.
    decided = Decision.objects.filter(item__post__in=post_ids, item__withdrawn=False).order_by("item")
    for source, post_id, answer in decided.values_list("item__project", "item__post", "answer"):
        place = answer["place"] if source in sources else None
        if place and (post_id not in finest or RUNGS[place["type"]] > RUNGS[finest[post_id]["type"]]):
            finest[post_id] = place
    return {pk: Position(place["lat"], place["lon"], "link", place["name"]) for pk, place in finest.items()}
