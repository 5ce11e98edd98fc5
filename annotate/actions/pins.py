"""Keeps decided pins, and places found online, in the project's gazetteer. The caller holds `writing(project)`."""

from django.db.models import F
from django.utils import timezone

from annotate.actions.gazetteer import store_entries
from annotate.formats.places.entries import Entry
from annotate.kinds.links.places import HOMES
from annotate.models import Decision, PlaceName, PlaceSource, Project, ProjectPlace
from annotate.privacy import mask
from learning.links.place import Place


def follow_pins(project: Project, old: Decision | None, new: Decision | None) -> None:
    """Call it once `new` has taken the place of `old`."""
    was, pin = _pin_of(old), _pin_of(new)
    if new and pin and not _is_from_a_file(project, pin):
        wording = new.answer["mention"]["text"]
        entry = Entry(pin, spellings=[wording] if mask(wording) == wording else [])
        store_entries(project, *HOMES[pin["source"]], iter([entry]))
    if was and (not pin or pin["id"] != was["id"]):
        _remove_if_unused(project, was)


def _pin_of(decision: Decision | None) -> Place | None:
    place = decision.answer["place"] if decision else None
    return place if place and place["source"] in HOMES else None


def _is_from_a_file(project: Project, place: Place) -> bool:
    stored = ProjectPlace.objects.filter(project=project, identifier=place["id"])
    return stored.exclude(source__name=HOMES[place["source"]][0]).exists()


def _remove_if_unused(project: Project, pin: Place) -> None:
    home, _ = HOMES[pin["source"]]
    stored = ProjectPlace.objects.filter(project=project, identifier=pin["id"], source__name=home).first()
    # Propagated decisions go where their source goes, though perhaps not at once.
    users = Decision.objects.filter(item__project=project, source=None, answer__place__id=pin["id"])
    if stored and not users.exists():
        PlaceName.objects.filter(source=stored.source_id, place=stored).delete()
        PlaceSource.objects.filter(pk=stored.source_id).update(
            place_count=F("place_count") - 1, changed_at=timezone.now()
        )
        stored.delete()
