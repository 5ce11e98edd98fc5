"""Keeps a project's items in step with the decisions of the project that feeds it."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate.actions.decisions import settle
from annotate.actions.items import add_mentions, fingerprint_of, items_of, key_of
from annotate.actions.locking import Turns, wake_feed, writing
from annotate.actions.propagation import offer_to_newcomers, take_back
from annotate.actions.stirring import stir
from annotate.errors import Refused
from annotate.kinds.base import Subject
from annotate.models import Decision, Item, Project, Role
from annotate.queries.access import Actor, authorise
from annotate.queries.namesakes import opinions_on
from annotate.queries.sifting import passing

BATCH = 200


def set_feed(actor: Actor, project: Project, feed: Project | None) -> None:
    """The actor must lead both, since the project's members will read the feed's posts. Items from before stay."""
    authorise(actor, project, Role.LEAD)
    if feed:
        authorise(actor, feed, Role.LEAD)
        if not project.kind.fed_by:
            raise Refused(
                _("A {kind} project takes posts, so no other project can feed it.").format(kind=project.kind_name)
            )
        if feed.kind_name != project.kind.fed_by:
            raise Refused(
                _("A {kind} project is fed by a {feed_kind} project, which {feed} is not.").format(
                    kind=project.kind_name, feed_kind=project.kind.fed_by, feed=feed
                )
            )
    with writing(project) as locked:
        if locked.feed != feed:
            locked.items.filter(fed=True).update(fed=False)
            locked.feed, locked.fed_until = feed, 0
            locked.save(update_fields=["feed", "fed_until"])
            if feed:
                _take_labels(locked, feed)
                wake_feed(locked)
    project.refresh_from_db()


def catch_up(project: Project) -> None:
    """Follows the feed to its end here and now, for a command that may have no worker beside it."""
    Turns(project).exhaust(follow)


def follow(project: Project) -> int:
    """Takes the next batch of the feed's changes, and returns how many there were. Under `writing(project)`."""
    if not project.feed:
        return 0
    batch = take_decisions(
        project, project.feed.items.filter(changed__gt=project.fed_until).order_by("changed")[:BATCH]
    )
    if batch:
        project.fed_until = batch[-1].changed
        project.save(update_fields=["fed_until"])
    return len(batch)


def take_decisions(project: Project, items: QuerySet[Item]) -> list[Item]:
    """Follows these items of the feed, and returns them. Under `writing(project)`."""
    feed, rule = project.feed, project.kind.feed_rule
    batch = list(items.select_related("post", "decision"))
    if not (feed and rule and batch):
        return []
    marked = {each.post: rule.subjects(each.decision.answer) if hasattr(each, "decision") else [] for each in batch}
    present = defaultdict(list)
    for item in items_of(project, [post.pk for post in marked]).select_related("post"):
        present[item.post_id].append(item)
    for post, subjects in marked.items():
        _reconcile(project, present[post.pk], subjects)
    _take_labels(project, feed)
    wanted = passing(project, [post.pk for post in marked])
    marked = {post: subjects for post, subjects in marked.items() if post.pk in wanted}
    project.events.add(*{post.event_id for post, subjects in marked.items() if subjects})
    add_mentions(project, marked, fed=True)
    return batch


def _take_labels(project: Project, feed: Project) -> None:
    """Without their keys, which may be taken here."""
    if new := [{**label, "key": ""} for label in feed.labels if label["code"] not in project.codes]:
        project.labels = [*project.labels, *new]
        project.save(update_fields=["labels"])


def _reconcile(project: Project, items: Sequence[Item], subjects: Sequence[Subject]) -> None:
    """Deals with the items of one post that its decision has changed or lost."""
    wanted = {key_of(subject): subject for subject in subjects}
    unclaimed = wanted.keys() - {item.key for item in items}
    for item in (item for item in items if item.fed):
        # When a reviewer takes an annotator's fix of a span, the link goes with it and is not asked for again.
        fixed = set() if item.key in wanted else unclaimed & _fixed_keys(project, item)
        key = min(fixed, default=item.key)
        unclaimed.discard(key)
        if key not in wanted:
            _withdraw(project, item)
        elif item.withdrawn or item.subject != wanted[key]:
            _restate(project, item, wanted[key])


def _fixed_keys(project: Project, item: Item) -> set[str]:
    rule = project.kind.feed_rule
    answers = list(Decision.objects.filter(item=item).values_list("answer", flat=True)) or opinions_on(item)
    return {key_of(fix.new) for answer in answers if rule for fix in rule.fixes(answer, item.span) if fix.old}


def _restate(project: Project, item: Item, subject: Subject) -> None:
    _unfollow(project, item)
    fingerprint = fingerprint_of(item.post, subject)
    if fingerprint != item.fingerprint:
        _pass_on_first_place(project, item)
        # Whoever shared its link was shown the mentions of another name.
        item.apart = item.state != Item.State.FRESH
        item.repeat = project.items.filter(fingerprint=fingerprint).exists()
    if item.subject != subject and item.state == Item.State.FRESH:
        item.suggestion = item.options = item.confidence = item.version = None
        item.silvered = False
    item.key, item.subject, item.fingerprint, item.withdrawn = key_of(subject), dict(subject), fingerprint, False
    item.save()
    settle(project, item)
    offer_to_newcomers(project, [fingerprint])


def _withdraw(project: Project, item: Item) -> None:
    """Even a lapsed hold keeps it, since its answer may be waiting in a browser that is offline."""
    if item.withdrawn:
        return
    _unfollow(project, item)
    judged = item.state != Item.State.FRESH or item.past_decisions.exclude(method=Decision.Method.PROPAGATED).exists()
    if judged or item.annotations.exists() or item.holds.exists() or item.notes.exists():
        item.withdrawn = True
        item.save(update_fields=["withdrawn"])
        settle(project, item)
    else:
        _pass_on_first_place(project, item)
        stir(project, [item.pk])
        item.delete()
        project.item_count -= 1


def _unfollow(project: Project, item: Item) -> None:
    item.refresh_from_db()  # A namesake that was dealt with before it may have settled it, or let it go.
    if Decision.objects.filter(item=item, method=Decision.Method.PROPAGATED).exists():
        take_back(project, item)


def _pass_on_first_place(project: Project, item: Item) -> None:
    """A name's first mention is handed out before any name's later ones, so each name keeps one."""
    if not item.repeat:
        later = project.items.filter(fingerprint=item.fingerprint).exclude(pk=item.pk).order_by("pk")
        Item.objects.filter(pk__in=list(later.values_list("pk", flat=True)[:1])).update(repeat=False)
