"""A project's posts and decisions, streamed into an export format."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from annotate.formats.records import Record
from annotate.formats.writing import get_writer, pseudonymised
from annotate.models import Project, Role
from annotate.queries.access import Actor, authorise

_PAGE = 1000
_POSTS_PER_CHUNK = 200
_POST_FIELDS = ("external_id", "text", "posted_at", "author", "lat", "lon", "extra")


class Export:
    """Iterate it for the file's bytes. `posts` and `lost` are complete once that ends."""

    def __init__(
        self, actor: Actor, project: Project, format: str, *, identified: bool = False, unlabelled: bool = False
    ) -> None:
        authorise(actor, project, Role.LEAD)
        self.writer = get_writer(format, project.kind_name)
        self._project, self._identified = project, identified
        self._items = project.items.all() if unlabelled else project.items.filter(decision__isnull=False)
        self.posts = 0
        self.lost: Counter[str] = Counter()

    def __iter__(self) -> Iterator[bytes]:
        parts = self.writer.write(self._records(), self._project.labels, self.lost)
        while chunk := list(islice(parts, _POSTS_PER_CHUNK)):
            yield b"".join(chunk)

    def foresee_losses(self) -> None:
        """Fills `lost` without writing anything."""
        if count := self.writer.count_losses:
            for answer, *_ in self._rows():
                if answer is not None:
                    count(answer, self.lost)

    def losses(self) -> list[str]:
        """Sentences on what the format cannot hold."""
        return [
            f"{count:,} {what}{'' if count == 1 else 's'} dropped: {self.writer.title} cannot hold them."
            for what, count in self.lost.items()
        ]

    def _records(self) -> Iterator[Record]:
        kind = self._project.kind
        for answer, *fields in self._rows(*_POST_FIELDS):
            post = Record(answer=answer, **dict(zip(_POST_FIELDS, fields, strict=False)))
            self.posts += 1
            yield post if self._identified else pseudonymised(post, kind)

    def _rows(self, *post_fields: str) -> Iterator[tuple[Any, ...]]:
        """In the order of import. Each page is a query of its own, so a slow download holds no transaction open."""
        fields = (f"post__{name}" for name in post_fields)
        rows = self._items.order_by("pk").values_list("decision__answer", *fields, "pk")
        last = 0
        while page := list(rows.filter(pk__gt=last)[:_PAGE]):
            last = page[-1][-1]
            yield from page
