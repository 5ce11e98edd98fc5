"""A project's authors as `formats.timelines` writes them: coarse and pseudonymous, unless identified."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, QuerySet
from more_itertools import chunked

from annotate.formats.records import Record
from annotate.formats.timelines import POSTS
from annotate.kinds.base import Answer
from annotate.models import Author, Event, Item, Project
from annotate.queries.authors import timeline_posts, zones_of
from annotate.queries.events import shapes_of

SMALLEST_GROUP = 5
_PAGE = 500
_POST_BANDS = (10, 30, 100, 300)
_KM_BANDS = (1, 10, 100)


def exported_authors(project: Project, items: QuerySet[Item], field: str, *, identified: bool) -> Iterator[Record]:
    """With the answers in that field of their items. By pseudonym, since any other order would hint at handles."""
    for event in project.events.all():
        everyone = project.authors.filter(event=event)
        sizes = dict(everyone.values_list("zone").annotate(Count("pk")))
        ids = list(everyone.filter(item__in=items).order_by("pseudonym").values_list("pk", flat=True))
        for batch in chunked(ids, _PAGE):
            page = Author.objects.filter(pk__in=batch, item__isnull=False).order_by("pseudonym")
            authors = list(page.select_related("item").defer("item__suggestion", "item__options"))
            given = Item.objects.filter(author__in=authors).values_list("pk", field)
            answers = {item: answer for item, answer in given if answer}
            homes = [answers.get(author.item_id or 0, {}).get("home") or author.home for author in authors]
            for author, home, zone in zip(authors, homes, zones_of(event, homes), strict=True):
                answer = answers.get(author.item_id or 0, {})
                fields = _coarse(event, author, answer) | {
                    "has_home": home is not None,
                    "vulnerable": bool(zone) if home and shapes_of(event, "zones") else None,
                    # A zone with few homes in it is nearly an address.
                    "zone": zone if zone and (identified or sizes.get(zone, 0) >= SMALLEST_GROUP) else None,
                }
                if identified:
                    fields |= _exact(event, author, answer, home)
                yield Record(
                    event=event.name,
                    external_id=author.pseudonym,
                    text="",
                    author=author.handle,  # For erasure to find them in a release. No writer of authors reads it.
                    answer=answer or None,
                    extra=fields,
                )


def _coarse(event: Event, author: Author, answer: Answer) -> dict[str, Any]:
    return {
        "pseudonym": author.pseudonym,
        "event": event.name,
        "label": answer.get("label"),
        "confidence": answer.get("confidence"),
        **{f"{name}_day": day_of(answer.get(name), event.onset) for name in ("left", "returned")},
        "in_cohort": bool(author.item and not author.item.withdrawn),
        "post_count_band": _band(author.post_count, _POST_BANDS),
        "farthest_km_band": None if answer.get("home") else _band(author.farthest_km, _KM_BANDS),
        "has_cluster": author.cluster_count > 0,
        "home_corrected": bool(answer.get("home")),
    }


def _exact(event: Event, author: Author, answer: Answer, home: Sequence[float] | None) -> dict[str, Any]:
    track = getattr(author, "track", None)
    clusters = dict(zip(track.posts, track.memberships, strict=True)) if track else {}
    fixes = dict(zip(track.posts, track.fixes, strict=True)) if track else {}
    evidence = set(answer.get("evidence", ()))
    rows = timeline_posts(event.pk).filter(author=author.handle).order_by("posted_at", "pk")
    posts = [
        {
            "id": external_id,
            "created_at": time and time.isoformat(),
            "text": text,
            "lat": lat,
            "lon": lon,
            "bbox": box,
            "position": fixes.get(key),
            "cluster": clusters[key] if clusters.get(key, -1) >= 0 else None,
            "evidence": key in evidence,
        }
        for key, external_id, time, text, lat, lon, box in rows.values_list(
            "pk", "external_id", "posted_at", "text", "lat", "lon", "box"
        )
    ]
    return {
        "author": author.handle,
        "onset": event.onset and event.onset.isoformat(),
        "left": answer.get("left"),
        "returned": answer.get("returned"),
        "home_lat": home[0] if home else None,
        "home_lon": home[1] if home else None,
        POSTS: posts,
    }


def day_of(time: str | None, onset: datetime | None) -> int | None:
    """0 for the 24 hours from onset, and -1 for those before."""
    return (datetime.fromisoformat(time) - onset) // timedelta(days=1) if time and onset else None


def _band(value: float | None, edges: Sequence[int]) -> str | None:
    """In words, because a spreadsheet would take 1-10 for a date. A band holds its lower edge."""
    if value is None:
        return None
    above = bisect_right(edges, value)
    if above == len(edges):
        return f"{edges[-1]} or more"
    return f"{edges[above - 1]} to {edges[above]}" if above else f"under {edges[0]}"
