"""Stores a picture or clip once, by its content."""

from secrets import token_hex

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from annotate.formats.media.finding import Entry
from annotate.formats.media.reading import Clean, clean, copy_of
from annotate.models import Attachment, Frame, Medium


def attach(attachment_id: int, entry: Entry) -> None:
    """Refuses a file that is of no use. The slow work is done outside any transaction."""
    with copy_of(entry) as (digest, copy):
        if _point_at(attachment_id, digest):
            return
        made = clean(copy)
    names: list[str] = []
    kept = False
    try:
        for content, extension in _files(made):
            name = token_hex(16)
            names.append(default_storage.save(f"media/{name[:2]}/{name}.{extension}", ContentFile(content)))
        kept = _keep(attachment_id, digest, made, names)
    finally:
        for name in () if kept else names:
            default_storage.delete(name)


def _files(made: Clean) -> list[tuple[bytes, str]]:
    return [(made.content, "jpg" if made.seconds is None else "webm"), *((each.jpeg, "jpg") for each in made.stills)]


@transaction.atomic
def _point_at(attachment_id: int, digest: str) -> bool:
    medium = Medium.objects.select_for_update().filter(digest=digest).first()
    if medium:
        Attachment.objects.filter(pk=attachment_id).update(medium=medium, problem="")
    return medium is not None


@transaction.atomic
def _keep(attachment_id: int, digest: str, made: Clean, names: list[str]) -> bool:
    """False if the post was erased meanwhile, or another import stored the same content first."""
    if not Attachment.objects.select_for_update().filter(pk=attachment_id).exists():
        return False
    about = {"width": made.width, "height": made.height, "seconds": made.seconds, "scenes": made.scenes}
    medium, new = Medium.objects.get_or_create(digest=digest, defaults={"file": names[0], **about})
    if new:
        Frame.objects.bulk_create(
            Frame(medium=medium, number=number, file=name, digest=still.digest, likeness=still.likeness)
            for number, (still, name) in enumerate(zip(made.stills, names[1:], strict=True))
        )
    Attachment.objects.filter(pk=attachment_id).update(medium=medium, problem="")
    return new
