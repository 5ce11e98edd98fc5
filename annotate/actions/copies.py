"""Which items are copies of others, and so are handed out last. The caller holds `writing(project)`."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db.models import Min, QuerySet

from annotate.actions.bulk import update_rows
from annotate.folding import fingerprint, media_fingerprint
from annotate.models import Attachment, Item, Project


def with_media(project: Project, prints: Mapping[int, int]) -> dict[int, int]:
    """Posts' fingerprints by their ids. Where pictures are judged too, the same words over another picture differ."""
    if not project.kind.reads_captions:
        return dict(prints)
    stored = Attachment.objects.filter(post__in=list(prints), medium__isnull=False)
    digests = defaultdict(set)
    for post, digest in stored.values_list("post", "medium__digest"):
        digests[post].add(digest)
    return {**prints, **{post: media_fingerprint(prints[post], own) for post, own in digests.items()}}


def compare_again(project: Project, items: QuerySet[Item]) -> None:
    """For a batch of items whose posts have gained or lost media."""
    rows = list(items.values_list("pk", "post", "post__folded", "fingerprint"))
    prints = with_media(project, {post: fingerprint(folded) for _, post, folded, _ in rows})
    moved = {pk: (old, prints[post]) for pk, post, _, old in rows if old != prints[post]}
    update_rows(Item, list(moved), {"fingerprint": [new for _, new in moved.values()], "repeat": [True] * len(moved)})
    keep_originals(project, {mark for marks in moved.values() for mark in marks})


def keep_originals(project: Project, prints: Collection[int]) -> None:
    """Where only copies have one of these fingerprints, the first of them becomes the original."""
    originals = project.items.filter(fingerprint__in=prints, repeat=False).values_list("fingerprint", flat=True)
    orphans = project.items.filter(fingerprint__in=set(prints) - set(originals))
    firsts = orphans.values("fingerprint").annotate(first=Min("pk")).values_list("first", flat=True)
    Item.objects.filter(pk__in=list(firsts)).update(repeat=False)
