"""A project's posts and decisions, streamed into an export format."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotate.formats.labels import has_parts
from annotate.formats.records import Part, Record
from annotate.formats.writing import get_writer, pseudonymised
from annotate.models import Decision, Item, Project, Role
from annotate.queries.access import Actor, authorise
from annotate.queries.author_exports import exported_authors

_PAGE = 1000
_POSTS_PER_CHUNK = 200
_POST_FIELDS = ("external_id", "text", "posted_at", "author", "lat", "lon", "extra")
_OF_POST = [f"post__{name}" for name in _POST_FIELDS]
_OF_DECISION = ("decision__answer", "decision__method")


class Export:
    """Iterate it for the file's bytes. `posts` and `lost` are complete once that ends."""

    def __init__(
        self, actor: Actor, project: Project, format: str, *, identified: bool = False, unlabelled: bool = False
    ) -> None:
        authorise(actor, project, Role.LEAD)
        self.writer = get_writer(format, project.kind_name, project.options)
        self._project, self._identified, self._unlabelled = project, identified, unlabelled
        self._wanted = Q(withdrawn=False) if unlabelled else Q(withdrawn=False, decision__isnull=False)
        self.posts = 0
        self.lost: Counter[str] = Counter()

    def __iter__(self) -> Iterator[bytes]:
        parts = self.writer.write(self._records(), self._project.labels, self.lost)
        while chunk := list(islice(parts, _POSTS_PER_CHUNK)):
            yield b"".join(chunk)

    def foresee_losses(self) -> None:
        """Fills `lost` without writing anything."""
        if count := self.writer.count_losses:
            for answer, *_ in chain.from_iterable(self._pages(self._items(), "decision__answer")):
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
        if kind.by_author:
            for author in exported_authors(self._project, identified=self._identified, unlabelled=self._unlabelled):
                self.posts += 1
                yield author
            return
        for post in self._divided_posts() if has_parts(self._project.kind_name) else self._whole_posts():
            self.posts += 1
            yield post if self._identified else pseudonymised(post, kind)

    def _whole_posts(self) -> Iterator[Record]:
        for answer, *fields in chain.from_iterable(self._pages(self._items(), "decision__answer", *_OF_POST)):
            yield Record(answer=answer, **dict(zip(_POST_FIELDS, fields, strict=False)))

    def _divided_posts(self) -> Iterator[Record]:
        """A post comes where its first item does, with all its items, whenever they were added."""
        # The sum keeps SQLite from choosing the project's index, by which it would read every item for each post.
        own = Item.objects.alias(owner=F("project") + 0).filter(owner=self._project.pk)
        siblings = own.filter(post=OuterRef("post"))
        earlier = siblings.filter(pk__lt=OuterRef("pk"))
        firsts = self._project.items.filter(~Exists(earlier), Exists(siblings.filter(self._wanted)))
        for page in self._pages(firsts, "post", *_OF_POST):
            parts: defaultdict[int, list[Part]] = defaultdict(list)
            rows = own.filter(self._wanted, post__in=[row[0] for row in page]).order_by("pk")
            for post, subject, answer, method in rows.values_list("post", "subject", *_OF_DECISION):
                parts[post].append(Part(subject, answer, propagated=method == Decision.Method.PROPAGATED))
            for post, *fields in page:
                if parts[post]:  # Unless a decision was undone between the two queries.
                    yield Record(parts=parts[post], **dict(zip(_POST_FIELDS, fields, strict=False)))

    def _items(self) -> QuerySet[Item]:
        return self._project.items.filter(self._wanted)

    def _pages(self, items: QuerySet[Item], *fields: str) -> Iterator[list[tuple[Any, ...]]]:
        """In the order of import. Each page is a query of its own, so a slow download holds no transaction open."""
        rows = items.order_by("pk").values_list(*fields, "pk")
        last = 0
        while page := list(rows.filter(pk__gt=last)[:_PAGE]):
            last = page[-1][-1]
            yield page
