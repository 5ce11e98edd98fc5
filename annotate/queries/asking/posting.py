"""A whole post, with what a model saw in its pictures and clips."""

from collections.abc import Iterable, Iterator, Sequence

from annotate.formats.records import Record
from annotate.models import Item, Project
from annotate.queries.asking import Asked, Origin
from annotate.queries.captions import read_together
from annotate.queries.media import captions_of, held_by
from learning.protocol import Posting


def of_items(project: Project, ids: Sequence[int]) -> dict[int, Posting]:
    rows = list(Item.objects.filter(pk__in=ids).values_list("pk", "post", "post__text"))
    held = held_by([post for _, post, _ in rows])
    texts = captions_of(project, held)
    return {
        pk: Posting(text, *read_together([(each.is_clip, each.digests) for each in held.get(post, ())], texts))
        for pk, post, text in rows
    }


def of_records(records: Iterable[Record], origin: Origin) -> Iterator[Asked]:
    """Their captions are those that `tasks.file_media` has given them."""
    return (Asked(record, [Posting(record.text, record.captions, record.clips)]) for record in records)
