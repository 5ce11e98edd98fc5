"""Keeps a project's items to the posts that its sieve lets through. Only items that nobody has touched ever leave."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from annotate.actions.copies import keep_originals
from annotate.actions.feeding import take_decisions
from annotate.actions.items import add_items, items_of
from annotate.actions.locking import Turns, wake_authors, wake_feed, wake_model, wake_sieve, writing
from annotate.actions.stirring import stir
from annotate.errors import Refused
from annotate.jobs.scheduling import enqueue
from annotate.kinds.spellings import find_code
from annotate.models import Crossing, Item, Post, Project, Queue, Role, Sieve
from annotate.queries.access import Actor, authorise
from annotate.queries.sifting import labels_learned, passes, sieve_of, sifting_kinds, verdicts
from learning.protocol import Prediction

BATCH = 500
THRESHOLD = 0.5
AWAITED = 100  # Labels, before which a new sieve's scores are guesses.


def set_sieve(
    actor: Actor,
    project: Project,
    source: Project | None,
    codes: Sequence[str] = (),
    threshold: float = THRESHOLD,
    *,
    by_model: bool = True,
    awaited: int | None = None,
) -> None:
    """The actor must lead both, since the project's members will read the source's posts. None stops sifting.

    Without `by_model`, scores come to count once the model has learned `awaited` labels. None keeps a wait under way.
    """
    authorise(actor, project, Role.LEAD)
    if source:
        authorise(actor, source, Role.LEAD)
        codes = draft_sieve(project, source, codes, threshold, by_model=by_model).codes
    with writing(project) as locked:
        old = sieve_of(locked)
        if old and old.source != source:
            old.delete()
            _take_back_everything(locked)
        if source:
            # The source's items are all read again, each as it is by then.
            start = {"clock": Project.objects.get(pk=source.pk).clock, "source_item": 0, "own_item": 0}
            rules = {"source": source, "codes": codes, "threshold": threshold, "by_model": by_model}
            if by_model or awaited is not None:
                rules["awaited"] = 0 if by_model else awaited
            Sieve.objects.update_or_create(project=locked, defaults=rules | start)
        wake_sieve(locked)
        if locked.kind.by_author:
            wake_authors(locked)
    if source and by_model and source.item_count:
        enqueue(source, "refresh", Queue.FAST)


def draft_sieve(project: Project, source: Project, codes: Sequence[str], threshold: float, *, by_model: bool) -> Sieve:
    """Checked, and not saved. Labels may be given by code or by name."""
    if not source.kind.strength:
        raise Refused(
            _("Posts are sifted by a {kinds} project, which {source} is not.").format(
                kinds=_(" or ").join(sifting_kinds()), source=source
            )
        )
    if project.kind.fed_by and not project.feed:
        raise Refused(
            _("A sieve filters what the feed gives. First choose a {fed_by} project as the feed.").format(
                fed_by=project.kind.fed_by
            )
        )
    if not 0 <= threshold <= 1:
        raise Refused(_("The threshold is a number from 0 to 1."))
    upstream: Project | None = source
    while upstream:
        if upstream.pk == project.pk:
            raise Refused(_("A project cannot sift its own posts, even by way of another."))
        upstream = sieve.source if (sieve := sieve_of(upstream)) else None
    wanted = {name: find_code(name, source.labels) for name in codes}
    unknown = next((name for name, code in wanted.items() if code is None), None)
    if unknown is not None or not (wanted or source.kind.fixed_labels):
        known = ", ".join(source.codes)
        if unknown is None:
            raise Refused(_("Choose the labels that pass. {source} has: {known}.").format(source=source, known=known))
        raise Refused(
            _("Unknown label “{unknown}”. {source} has: {known}.").format(unknown=unknown, source=source, known=known)
        )
    chosen = [code for code in source.codes if code in wanted.values()]
    return Sieve(project=project, source=source, codes=chosen, threshold=threshold, by_model=by_model)


def note_scores(source: Project, suggestions: Mapping[int, Prediction]) -> None:
    """Call it before these replace the items' suggestions, under `writing(source)`."""
    before = Item.objects.filter(pk__in=list(suggestions)).values_list("pk", "post", "suggestion", "options")
    for sieve in source.sieves.select_related("project", "source"):
        if sieve.by_model:
            crossed = [
                post
                for pk, post, answer, options in before
                if passes(sieve, None, answer, options)
                != passes(sieve, None, suggestions[pk].answer, suggestions[pk].options)
            ]
            _note(sieve, crossed)
        elif _wait_is_over(sieve):
            wake_sieve(sieve.project)


def catch_up(project: Project) -> None:
    """Follows the sieve to its end here and now, for a command that may have no worker beside it."""
    Turns(project).exhaust(follow)


def follow(project: Project) -> int:
    """Sifts the next batch of posts that may have changed sides, and returns how many. Under `writing(project)`."""
    sieve = sieve_of(project)
    if sieve and _wait_is_over(sieve):
        sieve.by_model, sieve.awaited, sieve.source_item = True, 0, 0
        sieve.save(update_fields=["by_model", "awaited", "source_item"])
        transaction.on_commit(partial(wake_model, sieve.source))  # Its scores date from before it was taught.
    posts = _next_posts(sieve) if sieve else []
    if not posts:
        return 0
    if project.kind.by_author:
        handles = set(Post.objects.filter(pk__in=posts).values_list("author", flat=True))
        authors = project.authors.filter(event__in=project.events.all(), handle__in=handles)
        if authors.update(siftings=F("siftings") + 1):
            wake_authors(project)
        return len(posts)
    judged = verdicts(project, posts)
    wanted = [post for post, passed in judged.items() if passed]
    _drop(project, [post for post, passed in judged.items() if not passed])
    if project.feed:
        take_decisions(project, items_of(project.feed, wanted).filter(decision__isnull=False))
    elif not project.kind.fed_by:
        new = set(wanted) - set(items_of(project, wanted).values_list("post", flat=True))
        arrivals = list(Post.objects.filter(pk__in=new).only("folded", "event").order_by("pk"))
        project.events.add(*{post.event_id for post in arrivals})
        add_items(project, arrivals)
    return len(posts)


def _wait_is_over(sieve: Sieve) -> bool:
    return sieve.awaited > 0 and labels_learned(sieve.source) >= sieve.awaited


def _next_posts(sieve: Sieve) -> list[int]:
    source, own = sieve.source.items, sieve.project.items
    # Its own come last, so that a large source does not keep the first passing posts waiting.
    for mark, items, order in (("clock", source, "changed"), ("source_item", source, "pk"), ("own_item", own, "pk")):
        ahead = items.filter(**{f"{order}__gt": getattr(sieve, mark)}).order_by(order)
        if rows := list(ahead.values_list(order, "post")[:BATCH]):
            Sieve.objects.filter(pk=sieve.pk).update(**{mark: rows[-1][0]})
            return [post for __, post in rows]
    crossing = sieve.crossings.order_by("pk").first()
    if crossing is None:
        return []
    crossing.delete()
    return list(crossing.posts)


def _drop(project: Project, post_ids: Collection[int]) -> None:
    """Even a lapsed hold keeps an item, since its answer may be waiting in a browser that is offline."""
    untouched = items_of(project, post_ids).filter(
        state=Item.State.FRESH, annotations=None, holds=None, notes=None, past_decisions=None
    )
    if project.kind.fed_by:
        untouched = untouched.filter(fed=True)  # An imported mention could not be made again.
    rows = list(untouched.values_list("pk", "post", "fingerprint", "repeat"))
    if not rows:
        return
    stir(project, ids := [pk for pk, *__ in rows])
    Item.objects.filter(pk__in=ids).only("pk").delete()
    project.item_count -= len(rows)
    keep_originals(project, {mark for __, __, mark, repeat in rows if not repeat})
    for sieve in project.sieves.select_related("project"):
        _note(sieve, [post for __, post, __, __ in rows])


def _note(sieve: Sieve, post_ids: Sequence[int]) -> None:
    if post_ids:
        Crossing.objects.create(sieve=sieve, posts=post_ids)
        wake_sieve(sieve.project)


def _take_back_everything(project: Project) -> None:
    """What the sieve held back is no longer held back."""
    if project.feed:
        project.fed_until = 0
        project.save(update_fields=["fed_until"])
        wake_feed(project)
    elif not project.kind.fed_by:
        for event in project.events.all():
            enqueue(project, "take_event", Queue.HEAVY, str(event.pk))
