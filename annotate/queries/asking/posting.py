"""A whole post, with what a model saw in its pictures and clips."""

from collections.abc import Iterable, Iterator, Sequence

from annotate.formats.records import Record
from annotate.models import Project
from annotate.queries.asking import Asked, Origin, text
from learning.protocol import Posting


def of_items(project: Project, ids: Sequence[int]) -> dict[int, Posting]:
    return {pk: Posting(post) for pk, post in text.of_items(project, ids).items()}


def of_records(records: Iterable[Record], origin: Origin) -> Iterator[Asked]:
    return (Asked(record, [Posting(record.text)]) for record in records)
