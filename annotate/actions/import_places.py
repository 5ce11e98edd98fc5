"""Adds the places of a batch's links to the project's gazetteer. It takes the project's lock itself, in turns."""

from collections.abc import Sequence

from django.utils.translation import gettext_noop

from annotate.actions.gazetteer import IMPORTED, add_linked_places, store_entries
from annotate.actions.import_posts import Arrival
from annotate.formats.places.entries import Entry
from annotate.models import Project
from annotate.queries.access import OPERATOR


def store_places(project: Project, arrivals: Sequence[Arrival]) -> None:
    answers = (part.answer for each in arrivals for part in each.record.parts if part.answer and part.answer["place"])
    distinct = {(answer["place"]["id"], answer["mention"]["text"]): answer for answer in answers}
    results, others = [], []
    for (_, wording), answer in distinct.items():
        place, published = answer["place"], answer["published"]
        spelling = wording if wording.strip("0_@ ") else place["name"]  # A masked handle spells nothing.
        if place["source"] == "imported" and isinstance(published.get("osm_json"), dict):
            results.append((published["osm_json"], spelling))  # It has the place's other names.
        elif not published.get("approximate"):
            others.append(Entry(place, spellings=[spelling]))
    if results:
        add_linked_places(OPERATOR, project, results)
    store_entries(project, IMPORTED, gettext_noop("Linked places"), iter(others))
