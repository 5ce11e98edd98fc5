"""Deletes posts' pictures, clips and captions, for undoing an import and for erasure."""

from collections.abc import Iterable
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from more_itertools import chunked

from annotate.models import Attachment, Caption, Frame, Medium

_BATCH = 200


def delete_media(post_ids: Iterable[int]) -> int:
    """Returns how many pictures and clips went. One that another post also carries stays for that post.

    The caller has authorised, and may be in a transaction: files go when it commits. If the posts themselves stay,
    follow with `captions.media_changed`, outside any lock.
    """
    count = 0
    for batch in chunked(post_ids, _BATCH):
        with transaction.atomic():
            attachments = Attachment.objects.filter(post__in=batch)
            carried = set(attachments.exclude(medium=None).values_list("medium", flat=True))
            attachments.delete()
            count += _delete_unused(carried)
    return count


def _delete_unused(ids: set[int]) -> int:
    locked = set(Medium.objects.select_for_update().filter(pk__in=ids).values_list("pk", flat=True))
    unused = locked - set(Attachment.objects.filter(medium__in=locked).values_list("medium", flat=True))
    media, frames = Medium.objects.filter(pk__in=unused), Frame.objects.filter(medium__in=unused)
    names = [*media.values_list("file", flat=True), *frames.values_list("file", flat=True)]
    digests = set(frames.values_list("digest", flat=True))
    media.delete()
    still_shown = Frame.objects.filter(digest__in=digests).values("digest")
    Caption.objects.filter(digest__in=digests).exclude(digest__in=still_shown).delete()
    for name in names:
        transaction.on_commit(partial(default_storage.delete, name), robust=True)
    return len(unused)
