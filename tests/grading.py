"""Builds relevance projects and their events for tests."""

from datetime import UTC, datetime, timedelta

from annotate.actions.events import add_shape, change_event
from annotate.actions.projects import configure, create_project, event_for_import
from annotate.models import Post
from annotate.queries.access import OPERATOR
from tests.scenes import add_posts

ONSET = datetime(2024, 7, 14, 20, tzinfo=UTC)
EVENT = "Flood"
DEGREE_KM = 111.195


def point(lat, lon):
    return {"type": "Point", "coordinates": [lon, lat]}


def area(west, south, east, north):
    return {
        "type": "Polygon",
        "coordinates": [[[west, south], [east, south], [east, north], [west, north], [west, south]]],
    }


def relevance_project(slug="grades", site=(10, 76), **settings):
    """On a flood that began at `ONSET`, with one impact site."""
    project = create_project(OPERATOR, slug, "relevance")
    configure(OPERATOR, project, **{"audit_share": 0, **settings})
    event = event_for_import(OPERATOR, project, EVENT)
    change_event(OPERATOR, event, type="flood", onset=ONSET, time_zone="UTC")
    if site:
        add_shape(OPERATOR, event, "sites", point(*site), {"name": "The dam"})
    return project


def add_sent(project, text, lat=None, lon=None, hours=None, **fields):
    """The item of a post that was sent from there, so many hours after the onset. Such items are served in order."""
    (item,) = add_posts(project, text)
    sent = None if hours is None else ONSET + timedelta(hours=hours)
    Post.objects.filter(pk=item.post_id).update(lat=lat, lon=lon, posted_at=sent, **fields)
    project.items.filter(pk=item.pk).update(draw=1 - 1 / (item.pk + 1))
    item.post.refresh_from_db()
    return item
