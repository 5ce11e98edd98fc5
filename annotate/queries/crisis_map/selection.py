"""The marks that a view's filters keep, and how each is shaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from django.db.models import F
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from numpy.typing import NDArray

from annotate.errors import Refused
from annotate.folding import fold
from annotate.formats.mark_blocks import NO_TIME, TYPES, Labels, Source
from annotate.models import Post
from annotate.privacy import mask
from annotate.queries.crisis_map.readings import minute_of
from annotate.queries.crisis_map.scope import Scope
from annotate.queries.crisis_map.table import PROFILE, Table, table_of
from annotate.queries.searching import shortlist

# A shade is a source and a colour. Colour 0 is for what has none.
COLOURS = 12
SHADES = len(Source) * COLOURS
DROPPED = SHADES
MOST_WORDS = 10
_BAND_NAMES = [
    gettext_lazy("No score"),
    gettext_lazy("Relevance under 0.25"),
    gettext_lazy("Relevance 0.25 to 0.75"),
    gettext_lazy("Relevance 0.75 or more"),
]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class View:
    labels: Sequence[str] = ()  # Any of them.
    relevance: float = 0
    types: Sequence[str] = ()
    text: str = ""
    source: Literal["both", "gold", "model"] = "both"
    colour: Literal["category", "relevance", "source"] = "category"
    since: datetime | None = None
    until: datetime | None = None  # Exclusive.


class Count(NamedTuple):
    """Of posts, each once. One is the model's if anything by which the view places, filters or colours it is."""

    gold: int
    model: int
    unlabelled: int


class Selection:
    def __init__(self, scope: Scope, view: View) -> None:
        self.scope, self.view, self.table = scope, view, table_of(scope)
        if unknown := [code for code in view.labels if code not in scope.categories]:
            raise Refused(
                _("None of your projects on this event has the category “{unknown}”.").format(unknown=unknown[0])
            )
        self.zone = ZoneInfo(scope.event.time_zone)
        self.since, self.until = (self._minute(moment) if moment else None for moment in (view.since, view.until))
        many = len(scope.categories) >= COLOURS
        self._coloured = [code for code in scope.categories if not (many and view.labels) or code in view.labels]
        self.shade = self._shades().take(self.table.profile)
        self.at_any_time = self._filtered(self.table)

    @property
    def colours(self) -> list[str]:
        """What each stands for."""
        if self.view.colour != "category":
            return (
                list(map(str, _BAND_NAMES))
                if self.view.colour == "relevance"
                else [_("Own point"), _("Gold"), _("Model")]
            )
        names = [_("No category"), *(self.scope.categories[code] for code in self._coloured)]
        return names if len(names) <= COLOURS else [*names[: COLOURS - 1], _("Other categories")]

    @property
    def kept(self) -> Mask:
        """A post with no time is kept only while the view has no bounds in time."""
        if self.since is None and self.until is None:
            return self.at_any_time
        kept = self.at_any_time & (self.table.minute >= (NO_TIME + 1 if self.since is None else self.since))
        return kept if self.until is None else kept & (self.table.minute < self.until)

    def shades_once(self, rows: Rows, groups: NDArray[Any] | None = None) -> NDArray[np.uint8]:
        """Their shades, with all but one of a post's marks in each group dropped. Gold speaks for the rest."""
        shades, posts = self.shade.take(rows), self.table.post.take(rows)
        same = posts[1:] == posts[:-1]
        repeats = np.flatnonzero(same if groups is None else same & (groups[1:] == groups[:-1])) + 1
        while (better := repeats[shades[repeats] < shades[repeats - 1]]).size:
            shades[better - 1] = shades[better]
        shades[repeats] = DROPPED
        return shades

    def count(self, rows: Rows) -> Count:
        shades = self.shades_once(rows)
        below = [int(np.count_nonzero(shades < COLOURS * (source + 1))) for source in Source]
        return Count(below[0], below[1] - below[0], below[2] - below[1])

    def moment(self, minute: int) -> datetime:
        return datetime.fromtimestamp(60 * minute, self.zone)

    def _minute(self, moment: datetime) -> int:
        if not 1900 <= moment.year <= 5000:
            raise Refused(_("Give a time between the years 1900 and 5000."))
        return minute_of(moment if moment.tzinfo else moment.replace(tzinfo=self.zone))

    def _shades(self) -> NDArray[np.uint8]:
        """For each profile."""
        view = self.view
        verdicts = np.array([self._judge(labels) for labels in self.table.label_sets], np.intp).reshape(-1, 2)
        sets, place, score, band = np.indices((len(verdicts), *PROFILE))
        category, label = verdicts[:, 0][sets], verdicts[:, 1][sets]
        used = [place]
        used += [label] if view.labels or view.colour == "category" else []
        used += [score] if view.relevance or view.colour == "relevance" else []
        model, gold = (np.any(np.array(used) == source, axis=0) for source in (Source.MODEL, Source.GOLD))
        source = np.where(model, Source.MODEL, np.where(gold, Source.GOLD, Source.UNLABELLED))
        colour = {"category": category, "relevance": band, "source": (source + 1) % len(Source)}[view.colour]
        wanted = (category > 0) | (not view.labels)
        if view.source != "both":
            wanted &= source == Source[view.source.upper()]
        return np.where(wanted, source * COLOURS + colour, DROPPED).astype(np.uint8).ravel()

    def _judge(self, labels: Labels) -> tuple[int, int]:
        """The colour and source of the label that speaks for a post. Of several that are asked for, gold does."""
        asked = self.view.labels
        fitting = [
            (source if asked else 0, self._coloured.index(code), source)
            for code, source in labels
            if code in (asked or self.scope.categories)
        ]
        __, place, source = min(fitting, default=(0, -1, Source.UNLABELLED))
        return min(place + 1, COLOURS - 1), source

    def _filtered(self, table: Table) -> Mask:
        kept: Mask = self.shade != DROPPED
        if self.view.relevance:
            kept &= table.score >= np.float32(self.view.relevance)
        if self.view.types:
            kept &= np.logical_or.reduce([table.type == TYPES.index(code) for code in set(self.view.types)])
        if (words := tuple(sorted(set(fold(self.view.text).split())))) and len(kept):
            if len(words) > MOST_WORDS:
                raise Refused(_("Search for at most {most} words.").format(most=MOST_WORDS))
            kept &= np.isin(table.post, _posts_holding(self.scope.event.pk, words, int(table.post[-1]), table.birth))
        return kept


@lru_cache(maxsize=16)
def _posts_holding(event: int, words: tuple[str, ...], last_post: int, _birth: object) -> NDArray[np.int64]:
    """Outside what is masked, or a search would tell who wrote a post and which number it gives."""
    posts = Post.objects.filter(event=event, pk__lte=last_post)
    if (few := shortlist(words)) is not None:
        # The sum keeps SQLite from choosing the event's index, by which it would read them all.
        posts = Post.objects.alias(owner=F("event") + 0, key=F("pk") + 0).filter(few, owner=event, key__lte=last_post)
    for word in words:
        posts = posts.filter(folded__contains=word)
    found = []
    for pk, text in posts.values_list("pk", "text").iterator(5000):
        if (masked := mask(text)) == text or all(word in fold(masked) for word in words):
            found.append(pk)
    return np.array(found, np.int64)
