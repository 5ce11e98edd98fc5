"""Counts an event's posts by the hour, once, so that any window or rule is a sum over hours.

An hour holds "counts", by keys such as `kept` or `loss/decided/highest/3`, and "examples": item ids by the same keys.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotate.models import Event, ImpactCount, Item, Job, Project, Sentiment
from annotate.queries.impact.settings import SENTIMENT_JOB, lexicons_of, matcher_of, sentiment_model
from annotate.queries.models import serving_version
from annotate.queries.tuning import serving_model
from learning.impact.matching import RULES, level_of

HOUR = timedelta(hours=1)
FIRST_HOURS = 48
UNTIMED = "untimed"
EXAMPLES = 3
SMALL = 1000  # So few posts are counted while the page waits.
_PAGE = 1000


def items_of(project: Project, event: Event) -> QuerySet[Item]:
    return project.items.filter(post__event=event)


def has_learned(project: Project) -> bool:
    """Guesses from the labels' descriptions are no filter: they take reports of damage for unrelated posts."""
    version = serving_version(project)
    return bool(version and (version.examples or serving_model(project)))


def counts_of(project: Project, event: Event, *, patient: bool) -> ImpactCount | None:
    """Unless the caller is patient, a large event's counts are the stored ones, which may be stale or missing."""
    stored = project.impact_counts.filter(event=event).first()
    if stored and stored.stamp == stamp_of(project, event):
        return stored
    return count(project, event) if patient or not event.posts.all()[SMALL:].exists() else stored


def stamp_of(project: Project, event: Event) -> str:
    """Suggestions and sentiments tick no clock, but their jobs move whenever they are written."""
    jobs = project.jobs.filter(name__in=["refresh", SENTIMENT_JOB], attempt__gt=0).order_by("name")
    moves = [(job.name, job.attempt, job.state == Job.State.RUNNING, job.done) for job in jobs]
    parts = (
        (project.clock, project.item_count, project.removals, project.labels, event.onset),
        (lexicons_of(project), sentiment_model(project), moves),
    )
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def origin_of(project: Project, event: Event) -> datetime | None:
    """With no onset, the post that starts the busiest 48 hours: the very first may be a stray from years before."""
    if event.onset:
        return event.onset
    times = items_of(project, event).values_list("post__posted_at", flat=True).iterator()
    seconds = np.sort(np.fromiter((time.timestamp() for time in times if time), float))
    within = np.searchsorted(seconds, seconds + (FIRST_HOURS * HOUR).total_seconds()) - np.arange(seconds.size)
    return datetime.fromtimestamp(seconds[within.argmax()], UTC) if seconds.size else None


def count(project: Project, event: Event, on_progress: Callable[[int], object] = lambda done: None) -> ImpactCount:
    """Not yet saved."""
    stamp, origin, matcher = stamp_of(project, event), origin_of(project, event), matcher_of(project)
    bearings = {label["code"]: label.get("bearing", "weak") for label in project.labels}
    units, learned = project.kind.units, has_learned(project)
    hours: dict[str, dict[str, Any]] = defaultdict(lambda: {"counts": Counter(), "examples": defaultdict(list)})
    felt = Sentiment.objects.filter(post=OuterRef("post"), model=sentiment_model(project)).values("positive")
    rows = (
        items_of(project, event)
        .annotate(positive=Subquery(felt))
        .order_by("pk")
        .values_list("pk", "post__text", "post__posted_at", "repeat", "decision__answer", "suggestion", "positive")
    )
    done = last = 0
    while page := list(rows.filter(pk__gt=last)[:_PAGE]):
        for item_id, text, posted_at, repeat, decided, suggested, positive in page:
            hour = hours[str((posted_at - origin) // HOUR) if posted_at and origin else UNTIMED]
            answer = decided or (suggested if learned else None)
            source = "decided" if decided else "model" if answer else "unlabelled"
            bears = {bearings.get(unit.label) for unit in units(answer)} if answer else None
            keys = ["posts", source, *["copies"] * repeat]
            if bears is None or bears & {"strong", "weak"}:
                keys += ["kept", f"kept/{source}"]
                keys += [] if positive is None else ["positive" if positive > 0.5 else "negative"]
            matches = matcher.matches(text)
            levels = [f"{rule}/{level_of(matches, rule)}" for rule in RULES] if matches else []
            keys += [f"all/{level}" for level in levels]
            if bears and "strong" in bears:
                keys.append("loss")
                for key in (f"loss/{source}/{level}" for level in levels):
                    keys.append(key)
                    if len(hour["examples"][key]) < EXAMPLES:
                        hour["examples"][key].append(item_id)
            hour["counts"].update(keys)
        done, last = done + len(page), page[-1][0]
        on_progress(done)
    return ImpactCount(
        project=project, event=event, stamp=stamp, origin=origin, hours=dict(hours), counted_at=timezone.now()
    )
