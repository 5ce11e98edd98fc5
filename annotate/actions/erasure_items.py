"""Takes an erased author's items out of one project. The caller holds `writing(project)`."""

from collections.abc import Collection, Iterable

from annotate.actions.item_removal import remove_items
from annotate.actions.pins import follow_pins
from annotate.actions.silver import clear_silver
from annotate.models import Decision, Item, PastDecision, Post, Project
from annotate.queries.authors import timeline_posts
from annotate.queries.erasure import Footprint, batches


def erase_items(project: Project, found: Footprint) -> int:
    """With their answers, the decisions that followed theirs, and the pins and rulings that only they gave rise to."""
    _spare_retweeters(project, found)
    count = 0
    for items in found.items():
        ids = list(items.filter(project=project).values_list("pk", flat=True))
        decisions = list(Decision.objects.filter(item__in=ids))
        led = set(Item.objects.filter(pk__in=ids, changed__gt=0).values_list("fingerprint", flat=True))
        remove_items(project, ids)
        for decision in decisions if project.kind.uses_places else ():
            follow_pins(project, decision, None)
        if project.kind.share_rule:  # Their history has copies of the links that they followed.
            namesakes = project.items.filter(fingerprint__in=led)
            PastDecision.objects.filter(item__in=namesakes, method=Decision.Method.PROPAGATED).delete()
        if project.kind.uses_places and decisions:  # So has silver.
            clear_silver(project)
        count += len(ids)
    project.areas.filter(event__in=found.posts_by_event).delete()
    project.impact_counts.filter(event__in=found.posts_by_event).delete()
    _drop_rulings(project, found)
    return count


def _spare_retweeters(project: Project, found: Footprint) -> None:
    """Another author's item hangs on their first post, which may be a retweet that is about to go."""
    for batch in batches(found.posts):
        for author in project.authors.filter(first_post__in=batch):
            posts = timeline_posts(author.event_id).filter(author=author.handle)
            if first := _first_apart_from(posts.order_by("pk").values_list("pk", flat=True), found.posts):
                project.authors.filter(pk=author.pk).update(first_post=first)
                Item.objects.filter(pk=author.item_id or 0).update(post=first)


def _drop_rulings(project: Project, found: Footprint) -> None:
    for ruling in project.rulings.filter(event__in=found.posts_by_event):
        naming = Post.objects.filter(event=ruling.event_id)
        for word in ruling.name.split():
            naming = naming.filter(folded__contains=word)
        if not _first_apart_from(naming.values_list("pk", flat=True)[: len(found.posts) + 1], found.posts):
            ruling.delete()


def _first_apart_from(posts: Iterable[int], erased: Collection[int]) -> int | None:
    return next((post for post in posts if post not in erased), None)
