"""Which posts a project's sieve lets through."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import F
from more_itertools import chunked

from annotate.kinds import all_kinds
from annotate.kinds.base import Answer
from annotate.models import Item, Project, Sieve
from annotate.queries.surveys import survey

_BATCH = 900
_JUDGED = ("decision__answer", "suggestion", "options")


class Yield(NamedTuple):
    """What a sieve makes of its source's posts."""

    decided: int  # Pass on a decision.
    suggested: int  # Pass on the model's score.
    waiting: int  # Have neither yet.
    total: int
    estimated: bool  # From a random sample, since the source is large.


def sieve_of(project: Project) -> Sieve | None:
    return Sieve.objects.filter(project=project).select_related("source").first() if project.pk else None


def labels_learned(source: Project) -> int:
    return source.versions.order_by("-number").values_list("examples", flat=True).first() or 0


def sifting_kinds() -> list[str]:
    return [name for name, kind in all_kinds().items() if kind.strength]


def passing(project: Project, post_ids: Collection[int]) -> set[int]:
    """Those that are not held back. A sieve has no say on posts that its source lacks."""
    judged = verdicts(project, post_ids)
    return {post for post in post_ids if judged.get(post, True)}


def verdicts(project: Project, post_ids: Collection[int]) -> dict[int, bool]:
    """Whether each post passes, of those that the project's sieve has a say on."""
    sieve = sieve_of(project)
    if sieve is None or not post_ids:
        return {}
    # The sum keeps SQLite from choosing the project's index, by which it would read every item.
    items = Item.objects.alias(owner=F("project") + 0).filter(owner=sieve.source_id)
    ids = list(post_ids)
    judged = {
        post: passes(sieve, *judgement)
        for batch in chunked(ids, _BATCH)
        for post, *judgement in items.filter(post__in=batch).values_list("post", *_JUDGED)
    }
    # The source may lack a post because its own sieve holds it back.
    earlier = verdicts(sieve.source, [post for post in ids if post not in judged])
    return judged | {post: False for post, passed in earlier.items() if not passed}


def passes(
    sieve: Sieve, decided: Answer | None, suggestion: Answer | None, options: Sequence[Mapping[str, Any]] | None
) -> bool:
    """People's decision stands, whatever the model says."""
    strength = sieve.source.kind.strength
    assert strength, "Only such a kind is made a source."
    if decided is not None:
        return strength(decided, None, sieve.codes) >= sieve.threshold
    return sieve.by_model and suggestion is not None and strength(suggestion, options, sieve.codes) >= sieve.threshold


def yield_of(sieve: Sieve) -> Yield:
    """The sieve need not be saved."""
    source = Project.objects.get(pk=sieve.source_id)  # For its totals as they are now.
    rows, estimated = survey(source, *_JUDGED)
    decided = suggested = waiting = 0.0
    for weight, answer, suggestion, options in rows:
        waiting += weight * (answer is None and (suggestion is None or not sieve.by_model))
        if passes(sieve, answer, suggestion, options):
            decided += weight * (answer is not None)
            suggested += weight * (answer is None)
    return Yield(round(decided), round(suggested), round(waiting), source.item_count, estimated)
