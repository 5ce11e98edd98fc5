"""What a scope's projects say of some posts just now, and the marks that follow from it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from django.db.models import F, QuerySet
from django.utils.translation import gettext_noop

from annotate.folding import fold
from annotate.formats.link_privacy import DECIMALS
from annotate.formats.mark_blocks import NO_SCORE, NO_TIME, OWN, TYPES, Labels, Mark, Shape, Source, Spot
from annotate.kinds.findings import Findings, Naming
from annotate.kinds.links.places import PIN
from annotate.models import Item, Post, Project
from annotate.privacy import mask
from annotate.queries.crisis_map.scope import Scope
from learning.links.place import AREA_TYPES, RUNGS, centre_of, distance_km
from learning.mercator import to_grid, z_order

Tier = Literal["gold", "silver", "suggestion", "none"]
_TRUST: tuple[Tier, ...] = ("gold", "silver", "suggestion", "none")
_REGIONS = {"CONT", "CTRY", "STAT", "PROV"}
_AREAS = _REGIONS | AREA_TYPES
_WIDEST_POINT_KM = 60  # From corner to corner. A district or a tagged place that is larger than a city is no point.


class Reading(NamedTuple):
    item: int
    project: Project
    tier: Tier
    findings: Findings

    @property
    def source(self) -> Source:
        return Source.GOLD if self.tier == "gold" else Source.UNLABELLED if self.tier == "none" else Source.MODEL


def posts_of(scope: Scope) -> QuerySet[Post]:
    """For looking up by id. The sum keeps SQLite from choosing the event's index, by which it would read them all."""
    return Post.objects.alias(owner=F("event") + 0).filter(owner=scope.event.pk)


def readings_of(scope: Scope, posts: Collection[int]) -> dict[int, list[Reading]]:
    """The most trusted first. A post that none of the projects asks about is absent."""
    projects = {project.pk: (project, project.kind.findings) for project in scope.projects}
    items = Item.objects.alias(owner=F("project") + 0).filter(post__in=posts, owner__in=projects, withdrawn=False)
    fields = [
        "pk",
        "post",
        "project",
        "subject",
        "state",
        "silvered",
        "decision__answer",
        "silver__answer",
        "suggestion",
    ]
    found = defaultdict(list)
    for pk, post, owner, subject, state, silvered, gold, silver, suggestion in items.values_list(*fields):
        silver = silver if silvered and state == Item.State.FRESH else None
        tier: Tier = "gold" if gold else "silver" if silver else "suggestion" if suggestion else "none"
        project, read = projects[owner]
        answer = gold or silver or suggestion
        findings = read(answer, subject) if answer else Findings(mentions=[Naming(subject)] if subject else ())
        found[post].append(Reading(pk, project, tier, findings))
    return {post: sorted(own, key=lambda each: (_TRUST.index(each.tier), each.item)) for post, own in found.items()}


def marks_of(scope: Scope, posts: Collection[int]) -> Iterator[Mark]:
    """A post's marks come together, and those that share a cell are neighbours."""
    readings = readings_of(scope, posts)
    for pk, text, posted_at, lat, lon, box in (
        posts_of(scope).filter(pk__in=list(readings)).values_list("pk", "text", "posted_at", "lat", "lon", "box")
    ):
        own = readings[pk]
        exact = any(each.project.pk in scope.exact for each in own)
        sites = [*_own_site(lat, lon, box, exact), *_named_sites(scope, text, own)]
        if len(sites) > 1:
            sites.sort(key=lambda site: z_order(site.x, site.y))
        scored = next((each for each in own if each.findings.score is not None), None)
        score = (scored.findings.score or 0.0, scored.source) if scored else (NO_SCORE, Source.UNLABELLED)
        minute, labels = minute_of(posted_at) if posted_at else NO_TIME, _labels(own)
        for x, y, shape, code, source, spot in sites:
            yield Mark(pk, minute, x, y, shape, TYPES.index(code), source, *score, spot, labels)


def minute_of(moment: datetime) -> int:
    return min(int(moment.timestamp() // 60), 2**31 - 1)


class _Site(NamedTuple):
    x: int
    y: int
    shape: Shape
    type: str
    source: Source
    spot: Spot | None


def _own_site(lat: float | None, lon: float | None, box: Any, exact: bool) -> Iterator[_Site]:
    """Programs write 0, 0 for a position that they lack."""
    if lat is None or lon is None or not (lat or lon):
        if not box:
            return
        lat, lon = centre_of(box)
        if _is_wide(box):
            spot = Spot(
                gettext_noop("Tagged by the author"),
                OWN,
                *_coarse(lat, lon),
                tuple(round(edge, DECIMALS) for edge in box),
            )
            yield _Site(*to_grid(*_coarse(lat, lon)), Shape.AREA, OWN, Source.UNLABELLED, spot)
            return
    yield _Site(*to_grid(*(lat, lon) if exact else _coarse(lat, lon)), Shape.POINT, OWN, Source.UNLABELLED, None)


def _is_wide(box: Sequence[float]) -> bool:
    return distance_km((box[1], box[0]), (box[3], box[2])) > _WIDEST_POINT_KM


def _coarse(lat: float, lon: float) -> tuple[float, float]:
    return round(lat, DECIMALS), round(lon, DECIMALS)


def _named_sites(scope: Scope, text: str, readings: Sequence[Reading]) -> list[_Site]:
    """Each place once. Of several projects' answers on one mention, the most trusted counts."""
    sites: dict[Spot | str, _Site] = {}
    settled: set[tuple[int, int]] = set()
    unlinked: list[tuple[Naming, Source]] = []
    for reading in readings:
        for link in reading.findings.links:
            if (offsets := (link.span["start"], link.span["end"])) not in settled:
                settled.add(offsets)
                if site := _linked(link, reading.source, reading.project.pk in scope.exact):
                    sites.setdefault(site.spot or "", site)
                elif link.real:
                    unlinked.append((link, reading.source))
    # People marked these spans, or a model did where people have marked none. A mention awaiting its link is gold.
    marked = next((each for each in readings if each.project.kind.tells == "mentions" and each.tier != "none"), None)
    for reading in readings:
        if reading is marked or reading.tier == "none":
            source = Source.GOLD if reading.tier == "none" else reading.source
            mentions = reading.findings.mentions
            unlinked += [(each, source) for each in mentions if (each.span["start"], each.span["end"]) not in settled]
    linked_names = {fold(site.spot.name) for site in sites.values() if site.spot}
    masked = mask(text) if unlinked else ""
    for naming, source in sorted(unlinked, key=lambda each: each[1]):
        start, end, code = naming.span["start"], naming.span["end"], naming.span["type"]
        name, code = masked[start:end], code if code in RUNGS else "OTHR"
        if name == text[start:end] and fold(name) not in linked_names:
            sites.setdefault(fold(name), _Site(0, 0, Shape.NAME, code, source, Spot(name, code)))
    return list(sites.values())


def _linked(link: Naming, source: Source, exact: bool) -> _Site | None:
    if not (place := link.place):
        return None
    # A state that someone linked to a pin, or to its capital, is a state all the same.
    code = link.span["type"] if link.span["type"] in _REGIONS and place["type"] not in _AREAS else place["type"]
    name, point = place["name"], (place["lat"], place["lon"])
    if place["source"] == PIN:  # It may be on the author's home.
        name, point = mask(name), point if exact else _coarse(*point)
    box = tuple(place["bbox"]) if place["bbox"] and place["type"] in _AREAS else None
    wide = code in _REGIONS or (code in _AREAS and (not box or _is_wide(box)))
    shape = Shape.AREA if wide else Shape.POINT
    return _Site(*to_grid(*point), shape, code, source, Spot(name, code, *point, box))


def _labels(readings: Sequence[Reading]) -> Labels:
    """A model has no say on a label that people have ruled in or out."""
    labels: dict[str, int] = {}
    judged: set[str] = set()
    for reading in readings:
        if reading.findings.labels is not None:
            labels |= {code: int(reading.source) for code in reading.findings.labels if code not in judged}
            judged.update(reading.project.codes)
    return tuple(sorted(labels.items()))
