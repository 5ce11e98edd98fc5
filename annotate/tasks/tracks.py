"""Turns one author's movements into the rows that pages read, so that no web process clusters anything."""

from collections import Counter
from dataclasses import asdict

from annotate.models import Author, Track
from annotate.queries.cohort import UNUSABLE
from learning.evacuation.keywords import is_relevant
from learning.evacuation.movement import trace
from learning.evacuation.rule import judge
from learning.evacuation.suggestions import suggest
from learning.evacuation.timeline import DAY, LABELS, Rules, Timeline

_AGAINST = 0.6  # About how sure a model is of a label that goes against the movement rule.


def track_of(author: Author, timeline: Timeline, rules: Rules) -> Track:
    """Also sets the author's own derived fields. Neither is saved."""
    entries, movement = timeline.entries, trace(timeline, rules)
    relevant = [int(is_relevant(entry, rules)) for entry in entries]
    author.post_count, author.relevant_count, author.cluster_count = len(entries), sum(relevant), len(movement.clusters)
    author.home_lat, author.home_lon = movement.home or (None, None)
    author.time_zone = movement.time_zone
    positions = Counter(movement.positions)
    for position, name in UNUSABLE.items():
        setattr(author, name, positions[position])
    around_onset = (
        km
        for km, entry in zip(movement.km, entries, strict=True)
        if km is not None and abs((entry.time or 0) - (timeline.onset or 0)) <= rules.period_days * DAY
    )
    author.farthest_km = max(around_onset, default=None)
    verdict = judge(timeline, movement, rules)
    return Track(
        author=author,
        posts=[entry.key for entry in entries],
        fixes=movement.positions,
        memberships=movement.cluster_of,
        relevant=relevant,
        clusters=[asdict(cluster) for cluster in movement.clusters],
        centre=timeline.centre,
        suggestions={
            label: suggest(verdict, label, verdict.chance if label == verdict.label else _AGAINST) for label in LABELS
        },
    )
