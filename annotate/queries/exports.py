"""A project's posts and decisions, streamed into an export format."""

from collections import Counter
from collections.abc import Iterator

from annotate.formats.records import Record
from annotate.formats.writing import get_writer, pseudonymised
from annotate.models import Project, Role
from annotate.queries.access import Actor, authorise

_PAGE = 1000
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
        return self.writer.write(self._records(), self._project.labels, self.lost)

    def _records(self) -> Iterator[Record]:
        """In the order of import. Each page is a query of its own, so a slow download holds no transaction open."""
        kind = self._project.kind
        rows = self._items.order_by("pk").values_list("pk", "decision__answer", *(f"post__{f}" for f in _POST_FIELDS))
        last = 0
        while page := list(rows.filter(pk__gt=last)[:_PAGE]):
            last = page[-1][0]
            self.posts += len(page)
            for _, answer, *fields in page:
                post = Record(answer=answer, **dict(zip(_POST_FIELDS, fields, strict=True)))
                yield post if self._identified else pseudonymised(post, kind)

    def losses(self) -> list[str]:
        """Sentences on what the format could not hold."""
        return [
            f"{count:,} {what}{' was' if count == 1 else 's were'} dropped, because this format cannot hold them."
            for what, count in self.lost.items()
        ]
