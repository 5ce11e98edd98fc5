"""The gazetteer as seen from one item, and so from its event's area."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from annotate.errors import Refused
from annotate.kinds.base import Subject, quoted
from annotate.kinds.links.places import PIN
from annotate.models import Item, OnlineReply, Project, ProjectPlace
from annotate.queries.areas import area_of
from annotate.queries.gazetteer.search import Gazetteer
from learning.links.place import Place, Whereabouts, point_of

_SURE = 0.9


class Finder:
    """It never waits for the built-in places, so a request may use it."""

    def __init__(self, project: Project, item: Item | None) -> None:
        self._project, self._item = project, item
        self.gazetteer = Gazetteer(project, wait=False)
        self.area, self._near = area_of(project, item.post.event_id) if item else Whereabouts(None, [])

    def search(self, text: str) -> list[Place]:
        return [match.place for match in self.gazetteer.search(text, self._near[::-1], self.area)]

    def candidates(self) -> list[Place]:
        """For the item's own words, in an order that no model has touched."""
        return self.search(self._words(self._item.span)) if self._item else []

    def likeliest(self, subject: Subject) -> Place | None:
        """For another mention in the item's post."""
        matches = self.gazetteer.matches(self._words(subject), self._near[::-1], limit=3)
        return next((match.place for match in matches if match.untaught >= _SURE), None)

    def vouched(self, sent: Place) -> Place:
        """The server's own copy of a place that a client sent, since the ranker offers earlier links to others."""
        if sent["source"] == PIN:
            return sent
        first = None
        for place in self._copies(sent):
            if place == sent:
                return place
            if first is None and place and place["id"] == sent["id"]:
                first = place
        if first:
            return first
        raise Refused(
            _("The gazetteer has no “{name}” with the id {id}. Search again, or drop a pin.").format(
                name=sent["name"], id=sent["id"]
            )
        )

    def _copies(self, sent: Place) -> Iterator[Place | None]:
        """Wherever the sender may have had it from, the cheapest to ask first."""
        if item := self._item:
            yield from item.options or []
        yield from ProjectPlace.objects.filter(project=self._project, identifier=sent["id"]).values_list(
            "snapshot", flat=True
        )
        if item:
            answers = [item.suggestion, *item.annotations.values_list("answer", flat=True)]
            answers += [item.decision.answer] if hasattr(item, "decision") else []
            yield from (answer["place"] for answer in answers if answer)
        yield from (match.place for match in self.gazetteer.matches(sent["name"], [point_of(sent)], limit=100))
        for places in OnlineReply.objects.filter(places__icontains=f'"{sent["id"]}"').values_list("places", flat=True):
            yield from places

    def _words(self, subject: Subject) -> str:
        return str(quoted(subject, self._project.shown(self._item.post.text))["text"]) if self._item else ""
