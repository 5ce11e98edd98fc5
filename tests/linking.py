"""Builds links projects for tests, on a small gazetteer of their own beside the built-in one."""

from annotate.actions.gazetteer import store_entries
from annotate.actions.handing import next_items
from annotate.actions.items import add_mentions
from annotate.actions.locking import writing
from annotate.actions.projects import configure, create_project, event_for_import
from annotate.folding import fold
from annotate.formats.places.entries import Entry
from annotate.kinds.links.answers import make_answer
from annotate.models import Item, Post
from annotate.queries.access import OPERATOR
from learning.links.place import make_place
from tests.scenes import client_of, marks, send


def _place(id, name, type, lat, lon, address, **known):
    return make_place(id=f"own:{id}", name=name, type=type, lat=lat, lon=lon, source="own", address=address, **known)


# Invented names, so that the built-in places make no difference.
QUOLM = _place("town", "Quolmwick", "CITY", 10.1, 76.35, "Quolmwick, Upper Vardany", prominence=0.6)
QUOLM_BOUNDS = _place("bounds", "Quolmwick Town", "CITY", 10.11, 76.36, "Quolmwick Town, Upper Vardany")
FAR_QUOLM = _place("far", "Quolmwick", "CITY", 45.0, -93.0, "Quolmwick, Lakeland", prominence=0.3)
VARDANY = _place("state", "Upper Vardany", "STAT", 10.5, 76.5, "Upper Vardany", bbox=[75.0, 9.0, 78.0, 12.0])
PIN = {"name": "Zelbrath shelter", "type": "HPOI", "lat": 10.2, "lon": 76.4, "source": "pin"}
SHARED = {"except": []}


def links_project(slug="links", feed=None, **settings):
    project = create_project(OPERATOR, slug, "links", **({"feed": feed} if feed else {}))
    configure(OPERATOR, project, **{"audit_share": 0, **settings})
    store_entries(project, "towns.csv", "CSV", map(Entry, [QUOLM, QUOLM_BOUNDS, FAR_QUOLM, VARDANY]))
    return project


def add_named(project, *texts, names=("Quolmwick",), type="CITY", event="", **fields):
    """An item for each name in each new post. With no model they are served in this order, a name's first one first."""
    event = event_for_import(OPERATOR, project, event)
    first = event.posts.count()
    posts = Post.objects.bulk_create(
        Post(event=event, external_id=str(number), text=text, folded=fold(text), **fields)
        for number, text in enumerate(texts, first + 1)
    )
    with writing(project) as locked:
        by_post = add_mentions(locked, {post: marks(post.text, *names, type=type)["spans"] for post in posts})
    items = [item for post in posts for item in by_post[post.pk]]
    for item in items:
        item.draw = 1 - 1 / (item.pk + 1)
    Item.objects.bulk_update(items, ["draw"])
    return items


def link(item, place=QUOLM, reason=None, **given):
    return make_answer(given.pop("mention", item.subject), None if reason else place, reason, **given)


def link_next(member, *place, **given):
    """Takes the member's next item and links it. Returns the item."""
    (hold,) = next_items(member).holds
    send(member, hold.item, link(hold.item, *place, **given))
    return hold.item


def context(member, item):
    return client_of(member).get(f"/api/projects/{member.project.slug}/items/{item.pk}/context/")


def search(member, text):
    return client_of(member).get(f"/api/projects/{member.project.slug}/places/", {"q": text}).json()["places"]


def decided(items):
    """Each item's (method, place id or reason), or None."""
    fresh = Item.objects.select_related("decision").in_bulk([item.pk for item in items])
    found = [getattr(fresh[item.pk], "decision", None) for item in items]
    return [each and (each.method, (each.answer["place"] or {}).get("id") or each.answer["reason"]) for each in found]
