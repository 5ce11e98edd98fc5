"""How far in space and time posts are from their event's impact, for the model and for the editor's map."""

from collections.abc import Sequence
from datetime import datetime
from math import isnan, nan
from typing import Any, NamedTuple

from annotate.models import Event, Member
from annotate.queries.context import item_in_view
from annotate.queries.events import indexed
from annotate.queries.positions import Position, positions_of

_COARSE_DECIMALS = 2  # About a kilometre, as in a masked post: a district and not a house.


class Impact(NamedTuple):
    km: float
    hours: float
    site: int  # The nearest one's place among the event's, or -1.


def impacts(event: Event, posts: Sequence[tuple[Position | None, datetime | None]]) -> list[Impact]:
    """Time runs from the nearest site's own; or else from the onset; or else from the earliest site's."""
    sites = indexed(event, "sites")
    nearest = sites.shapes.nearest([position[:2] if position else (nan, nan) for position, _ in posts])
    found = []
    for (_, sent), km, site in zip(posts, nearest.km.tolist(), nearest.feature.tolist(), strict=True):
        struck = (sites.times[site] if site >= 0 else None) or event.onset or sites.earliest
        found.append(Impact(km, (sent - struck).total_seconds() / 3600 if sent and struck else nan, site))
    return found


def situation_shown(member: Member, item_id: int) -> dict[str, Any]:
    """The distance is that of the position as shown, or it would give the exact one away."""
    project, post = member.project, item_in_view(member, item_id)[0].post
    position = positions_of(project, [post])[post.pk]
    coarse = bool(position) and not project.show_handles
    if position and coarse:
        lat, lon = round(position.lat, _COARSE_DECIMALS), round(position.lon, _COARSE_DECIMALS)
        position = position._replace(lat=lat, lon=lon, name=project.shown(position.name))
    ((km, hours, site),) = impacts(post.event, [(position, post.posted_at)])
    sites = indexed(post.event, "sites")
    return {
        "event": post.event.name,
        "position": position and {**position._asdict(), "coarse": coarse},
        "dated": post.posted_at is not None,
        "km": None if isnan(km) else round(km, 1),
        "hours": None if isnan(hours) else round(hours, 1),
        "site": sites.lightened(site) if site >= 0 else None,
        "box": sites.shapes.box,
    }
