"""Keeps a project's authors, and gives an item to each one in its cohort."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b

from django.db.models import Exists, OuterRef, Q

from annotate.actions.bulk import insert_rows, update_rows
from annotate.actions.decisions import settle
from annotate.actions.items import insert_items, items_of
from annotate.actions.locking import writing
from annotate.actions.publishing import ask_again
from annotate.models import Annotation, Author, Event, Hold, Item, Note, PastDecision, Project, Track
from annotate.queries.authors import pseudonym_of
from annotate.queries.cohort import in_cohort

KEY = "author"
_DERIVED = (
    *("basis", "post_count", "relevant_count", "cluster_count", "home_lat", "home_lon", "zone", "farthest_km"),
    *("time_zone", "no_point", "box_only", "zero", "swapped"),
)


def add_authors(project: Project, event: Event, first_posts: Mapping[str, int]) -> tuple[dict[str, Author], int]:
    """Makes those that the project lacks, given a post's id by handle. Returns them all, and how many are new."""
    with writing(project):
        authors = project.authors.filter(event=event, handle__in=list(first_posts))
        new = sorted(first_posts.keys() - set(authors.values_list("handle", flat=True)))
        columns: dict[str, Sequence[object]] = {
            "handle": new,
            "pseudonym": [pseudonym_of(project, event.name, handle) for handle in new],
            "first_post": [first_posts[handle] for handle in new],
        }
        insert_rows(Author, columns, project=project.pk, event=event.pk)
        return {author.handle: author for author in authors.all()}, len(new)


def give_items(project: Project, authors: Sequence[Author]) -> None:
    """To those that have none."""
    if not (lacking := {author.first_post_id: author for author in authors if author.item_id is None}):
        return
    with writing(project) as locked:
        insert_items(locked, {post: _fingerprint(author) for post, author in lacking.items()}, key=KEY)
        items = dict(items_of(locked, lacking).values_list("post", "pk"))
        update_rows(Author, [author.pk for author in lacking.values()], {"item": [items[post] for post in lacking]})


def store_tracks(project: Project, tracks: Sequence[Track]) -> None:
    """Saves a batch of tracks with what their authors derive from them, and has the model read them again."""
    with writing(project) as locked:
        # Some may have been removed while they were worked out.
        items = dict(Author.objects.filter(pk__in=[track.author_id for track in tracks]).values_list("pk", "item"))
        kept = [track for track in tracks if track.author_id in items]
        ids = [track.author_id for track in kept]
        update_rows(Author, ids, {name: [getattr(track.author, name) for track in kept] for name in _DERIVED})
        Track.objects.filter(pk__in=ids).delete()
        Track.objects.bulk_create(kept)
        if asked := [item for item in items.values() if item]:
            ask_again(locked, asked)


def follow_cohort(project: Project, ids: Sequence[int]) -> None:
    """Brings a batch of authors into the queue, or out of it. Whatever anyone has done on one stays."""
    with writing(project) as locked:
        authors, wanted = Author.objects.filter(pk__in=ids), in_cohort(locked, locked.settings)
        give_items(locked, list(authors.filter(wanted, item=None)))
        returning = Item.objects.filter(author__in=authors.filter(wanted, item__withdrawn=True))
        _set_withdrawn(locked, list(returning.values_list("pk", flat=True)), False)
        # An import that is under way has authors who are not prepared, of whom nothing can be said yet.
        outside = authors.filter(~wanted, item__withdrawn=False).exclude(basis="").values_list("item", flat=True)
        leaving = Item.objects.filter(pk__in=list(outside))
        # Even a lapsed hold counts, since its answer may be waiting in a browser that is offline.
        traces = (Exists(model.objects.filter(item=OuterRef("pk"))) for model in (Annotation, Hold, Note, PastDecision))
        untouched = leaving.filter(*(~trace for trace in traces), Q(state=Item.State.FRESH))
        locked.item_count -= untouched.delete()[1].get(Item._meta.label, 0)
        _set_withdrawn(locked, list(leaving.values_list("pk", flat=True)), True)


def _set_withdrawn(project: Project, ids: Sequence[int], withdrawn: bool) -> None:
    items = Item.objects.filter(pk__in=ids)
    items.update(withdrawn=withdrawn)
    for item in items.exclude(state=Item.State.DECIDED).select_related("post"):
        settle(project, item)


def _fingerprint(author: Author) -> int:
    """No author is a copy of another."""
    return int.from_bytes(blake2b(author.pseudonym.encode(), digest_size=8).digest(), signed=True)
