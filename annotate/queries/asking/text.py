"""A whole post, of which only the text is read."""

from collections.abc import Iterable, Iterator, Sequence

from annotate.formats.records import Record
from annotate.models import Item, Project
from annotate.queries.asking import Asked, Origin


def of_items(project: Project, ids: Sequence[int]) -> dict[int, str]:
    return dict(Item.objects.filter(pk__in=ids).values_list("pk", "post__text"))


def of_records(records: Iterable[Record], origin: Origin) -> Iterator[Asked]:
    return (Asked(record, [record.text]) for record in records)
