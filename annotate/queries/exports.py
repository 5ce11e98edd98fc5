"""A project's labels, streamed into an export format."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.errors import Refused
from annotate.formats import raw_answers
from annotate.formats.link_privacy import DECIMALS
from annotate.formats.records import SILVER, Record
from annotate.formats.writing import get_writer, pseudonymised
from annotate.models import Project, Role
from annotate.queries.access import Actor, authorise
from annotate.queries.exported_answers import exported_answers
from annotate.queries.exported_posts import SILVER_TIER, Tier, gold_tier, pages, records_of

_CHUNK = 1 << 16  # Bytes.


class Export:
    """Iterate it for the file's bytes. `posts` and `lost` are complete once that ends.

    A file that leaves the server starts from `actions.exporting.start_export`, which logs it.
    """

    def __init__(
        self,
        actor: Actor,
        project: Project,
        format: str,
        *,
        identified: bool = False,
        unlabelled: bool = False,
        silver: bool = False,
    ) -> None:
        authorise(actor, project, Role.LEAD)
        self.writer = get_writer(format, project.kind_name, project.options)
        self.raw = format in raw_answers.FORMATS
        if silver and (self.raw or self.writer.lossy):
            raise Refused(
                _("Silver labels are always marked, and “{format}” has no place for that. Choose JSON Lines.").format(
                    format=format
                )
            )
        self._project, self._format, self._identified, self._silver = project, format, identified, silver
        self._gold = gold_tier(project, unlabelled=unlabelled, beside_silver=silver)
        self.posts = 0  # Or authors, or answers: see `noun`.
        self.lost: Counter[str] = Counter()

    @property
    def noun(self) -> str:
        return "answer" if self.raw else "author" if self._project.kind.by_author else "post"

    @property
    def file_name(self) -> str:
        return f"{self._project.slug}{'-answers' * self.raw}{'-identified' * self._identified}.{self.writer.extension}"

    def __iter__(self) -> Iterator[bytes]:
        chunk = bytearray()
        for piece in self.writer.write(self._counted(), self._project.labels, self.lost):
            chunk += piece
            if len(chunk) > _CHUNK:
                yield bytes(chunk)
                chunk.clear()
        yield bytes(chunk)

    def foresee_losses(self) -> None:
        """Fills `lost` without writing anything."""
        if count := self.writer.count_losses:
            items = self._project.items.filter(self._gold.wanted)
            for answer, __ in chain.from_iterable(pages(items, self._gold.answer)):
                if answer is not None:
                    count(answer, self.lost)

    def losses(self) -> list[str]:
        """Sentences on what the format cannot hold."""
        title = self.writer.title
        return [
            ngettext(
                "{count:,} nested or overlapping span dropped: {format} cannot hold them.",
                "{count:,} nested or overlapping spans dropped: {format} cannot hold them.",
                count,
            ).format(count=count, format=title)
            for count in self.lost.values()
        ]

    def _counted(self) -> Iterator[Record]:
        if self.raw:
            records = exported_answers(self._project, identified=self._identified)
        else:
            records = chain(self._labelled(self._gold), self._labelled(SILVER_TIER) if self._silver else ())
        for record in records:
            self.posts += 1
            yield record

    def _labelled(self, tier: Tier) -> Iterator[Record]:
        kind = self._project.kind
        mapped = self._format == "geojson" and not kind.uses_places
        for whole in records_of(self._project, tier, identified=self._identified):
            post = whole if self._identified or kind.by_author else pseudonymised(whole, kind)
            if mapped and post is not whole and whole.lat is not None and whole.lon is not None:
                post.lat, post.lon = round(whole.lat, DECIMALS), round(whole.lon, DECIMALS)
            if self._silver:
                post.extra[SILVER] = tier is SILVER_TIER
            yield post
