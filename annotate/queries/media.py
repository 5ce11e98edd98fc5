"""The pictures and clips of posts: as editors are given them, who may open them, and how many there are."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.errors import NotFound
from annotate.formats.records import printable
from annotate.models import Attachment, Frame, Import, Item, Medium, Post, Project
from annotate.queries.captions import media_settings, recipes_for, written
from annotate.queries.prepared import prepared

MOST_SHOWN = 20  # Of one post, and read by its classifier.
ADDRESS = Q(name__istartswith="http://") | Q(name__istartswith="https://") | Q(name__startswith="//")


class Held(NamedTuple):
    """An attachment that has its file."""

    attachment: int
    medium: Medium
    digests: list[str]  # Of its frames, in order.

    @property
    def is_clip(self) -> bool:
        return self.medium.seconds is not None


class Counts(NamedTuple):
    pictures: int
    clips: int
    failed: int
    missing: int
    remote: int  # Named by an address, with no file given for it.

    def __str__(self) -> str:
        parts = [
            (self.pictures, ngettext("{count:,} picture", "{count:,} pictures", self.pictures)),
            (self.clips, ngettext("{count:,} clip", "{count:,} clips", self.clips)),
            (self.failed, _("{count:,} unusable")),
            (self.missing, _("{count:,} not found")),
            (self.remote, _("{count:,} named only by an address, which is never fetched")),
        ]
        listed = ", ".join(wording.format(count=count) for count, wording in parts if count)
        return listed and _("Media: {listed}.").format(listed=listed)


def held_by(post_ids: Collection[int]) -> dict[int, list[Held]]:
    """By post, in the order in which they were named. A file that a post names twice is there once."""
    found: defaultdict[int, dict[int, Held]] = defaultdict(dict)
    digests: defaultdict[int, list[str]] = defaultdict(list)
    for each in sorted(_attachments(list(post_ids)), key=lambda each: each.pk):
        if each.medium and len(found[each.post_id]) < MOST_SHOWN:
            found[each.post_id].setdefault(each.medium.pk, Held(each.pk, each.medium, digests[each.medium.pk]))
    if digests:
        frames = Frame.objects.filter(medium__in=list(digests)).order_by("number")
        for medium, digest in frames.values_list("medium", "digest"):
            digests[medium].append(digest)
    return {post: list(own.values()) for post, own in found.items()}


@prepared
def _attachments(post_ids: list[int]) -> QuerySet[Attachment]:
    return Attachment.objects.filter(post__in=post_ids, medium__isnull=False).select_related("medium")


def captions_of(project: Project, held: dict[int, list[Held]]) -> dict[str, list[str]]:
    digests = {digest for own in held.values() for each in own for digest in each.digests}
    return written(digests, recipes_for(project)) if digests else {}


def shown_media(project: Project, item_id: int, post_ids: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    """By post, with addresses that open for whoever may see the item. Posts without media are left out."""
    held = held_by(post_ids)
    texts = captions_of(project, held)
    veiled = bool(held) and media_settings(project).distressing

    def shown(each: Held) -> dict[str, Any]:
        address = reverse("api-medium", args=[project.slug, item_id, each.attachment])
        frames = [
            {"address": f"{address}?frame={number}"}
            | dict(zip(("caption", "explanation"), map(project.shown, texts.get(digest, ())), strict=False))
            for number, digest in enumerate(each.digests)
        ]
        about = {name: getattr(each.medium, name) for name in ("width", "height", "seconds", "scenes")}
        return {"address": address, **about, "frames": frames, "distressing": veiled}

    return {post: [shown(each) for each in own] for post, own in held.items()}


def shown_name(project: Project, name: str) -> str:
    """A file is often called after its post or author."""
    return _("A file of one post") if project.kind.by_author else printable(name)


def medium_of(project: Project, item: Item, attachment_id: int) -> Medium:
    """That of the item's post or, where the item is an author, of any of their posts in the event."""
    posts = Q(post=item.post_id)
    if project.kind.by_author:
        posts |= Q(post__event=item.post.event_id, post__author=item.post.author)
    found = Attachment.objects.filter(posts, pk=attachment_id).select_related("medium").first()
    if found is None or found.medium is None:
        raise NotFound(_("The post has no such picture or clip."))
    return found.medium


def attachments_in(project: Project) -> QuerySet[Attachment]:
    """Each is checked in turn, so posts without media cost nothing."""
    return Attachment.objects.filter(Exists(Post.objects.filter(pk=OuterRef("post"), event__projects=project)))


def has_media(project: Project) -> bool:
    return attachments_in(project).filter(medium__isnull=False).exists()


def has_clip(post_id: int) -> bool:
    return Attachment.objects.filter(post=post_id, medium__seconds__isnull=False).exists()


def count(attachments: QuerySet[Attachment]) -> Counts:
    waiting = Q(medium=None, problem="")
    return Counts(
        **attachments.aggregate(
            pictures=Count("pk", filter=Q(medium__isnull=False, medium__seconds=None)),
            clips=Count("pk", filter=Q(medium__seconds__isnull=False)),
            failed=Count("pk", filter=~Q(problem="")),
            missing=Count("pk", filter=waiting & ~ADDRESS),
            remote=Count("pk", filter=waiting & ADDRESS),
        )
    )


def counts_of_import(upload: Import) -> str:
    """A sentence, or nothing if the file named no media."""
    return str(count(upload.attachments.all()))
