"""The gazetteer as seen from one item, and so from its event's area."""

from annotate.errors import Refused
from annotate.kinds.base import Subject, quoted
from annotate.kinds.links.places import PIN
from annotate.models import Item, Project, ProjectPlace
from annotate.queries.areas import area_of
from annotate.queries.gazetteer.search import Gazetteer
from learning.links.place import Place, point_of

_SURE = 0.9


class Finder:
    """It never waits for the built-in places, so a request may use it."""

    def __init__(self, project: Project, item: Item | None) -> None:
        self._project, self._item = project, item
        self.gazetteer = Gazetteer(project, wait=False)
        self.area, self._near = area_of(project, item.post.event_id) if item else (None, [])

    def search(self, text: str) -> list[Place]:
        return [match.place for match in self.gazetteer.search(text, self._near[::-1], self.area)]

    def candidates(self) -> list[Place]:
        """For the item's own words, in an order that no model has touched."""
        return self.search(self._words(self._item.subject)) if self._item else []

    def likeliest(self, subject: Subject) -> Place | None:
        """For another mention in the item's post."""
        matches = self.gazetteer.matches(self._words(subject), self._near[::-1], limit=3)
        return next((match.place for match in matches if match.untaught >= _SURE), None)

    def vouched(self, sent: Place) -> Place:
        """The server's own copy of a place that a client sent, since the ranker offers earlier links to others.

        An OpenStreetMap object that the gazetteer lacks may have come from an online search, and is taken as it is.
        """
        if sent["source"] == PIN:
            return sent
        copies = [place for place in self._stored(sent["id"]) if place and place["id"] == sent["id"]]
        if sent not in copies:
            found = self.gazetteer.matches(sent["name"], [point_of(sent)])
            copies += [match.place for match in found if match.place["id"] == sent["id"]]
        if copies:
            return sent if sent in copies else copies[0]
        if sent["id"] == f"osm:{sent['osm_type']}/{sent['osm_id']}":
            return {**sent, "geonames_id": None}
        raise Refused(f"The gazetteer has no “{sent['name']}” with the id {sent['id']}. Search again, or drop a pin.")

    def _stored(self, identifier: str) -> list[Place | None]:
        own = ProjectPlace.objects.filter(project=self._project, identifier=identifier)
        places = list(own.values_list("snapshot", flat=True))
        if item := self._item:
            answers = [item.suggestion, *item.annotations.values_list("answer", flat=True)]
            answers += [item.decision.answer] if hasattr(item, "decision") else []
            places += [*(item.options or []), *(answer["place"] for answer in answers if answer)]
        return places

    def _words(self, subject: Subject) -> str:
        return str(quoted(subject, self._project.shown(self._item.post.text))["text"]) if self._item else ""
