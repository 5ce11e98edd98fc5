"""Adds places to a project's gazetteer, and removes them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from more_itertools import chunked

from annotate.actions.bulk import insert_rows
from annotate.actions.locking import Turns, wake_model, writing
from annotate.errors import NotFound, Refused
from annotate.formats.limits import MAX_LEADING_FAULTS
from annotate.formats.places.entries import Entry
from annotate.formats.places.nominatim import entry_of
from annotate.formats.places.reading import open_places
from annotate.formats.records import Fault, printable
from annotate.models import PlaceName, PlaceSource, Project, ProjectPlace, Role
from annotate.queries.access import Actor, authorise
from annotate.queries.gazetteer.added import shelf_of
from annotate.queries.gazetteer.situating import Surroundings
from annotate.queries.gazetteer.spelling import keys_of, sound_of
from annotate.retelling import retold

IMPORTED = gettext_noop("Imported links")
_PLACES_AT_ONCE = 1000
_NAMES_AT_ONCE = 2000
# Names are sorted in runs of this many places. In a file's order, every transaction would rewrite pages all over
# the indexes.
_RUN = 50_000
_FAULTS_KEPT = 200

Progress = Callable[[int, float | None], object]  # (rows read, share of the file if known), outside any transaction.


@dataclass
class Loading:
    """The report on a file."""

    format: str
    unit: str
    added: int = 0
    known: int = 0
    rejected: int = 0
    faults: list[Fault] = field(default_factory=list)  # The first of the rejected rows.


class _Name(NamedTuple):
    key: bytes
    place: int
    source: int
    sound: bytes
    form: int
    shelf: int
    new: bool  # Whether its place is.


def load_places(
    actor: Actor, project: Project, path: Path, name: str = "", encoding: str = "", progress: Progress | None = None
) -> Loading:
    """Loads a file as the source `name`. What is there already stays, so loading again finishes an interrupted load."""
    authorise(actor, project, Role.LEAD)
    name = printable(name or path.name)[:255]
    with open_places(path, encoding) as reading:
        report = Loading(reading.title, reading.unit)
        surroundings = Surroundings()

        def entries() -> Iterator[Entry]:
            for count, row in enumerate(reading.entries, 1):
                if progress and count % _PLACES_AT_ONCE == 0:
                    progress(count, reading.share_read())
                if isinstance(row, Entry):
                    report.known += 1
                    yield surroundings.situate(row)
                    continue
                report.rejected += 1
                report.faults += [row] if report.rejected <= _FAULTS_KEPT else []
                if report.rejected == count == MAX_LEADING_FAULTS:
                    return

        report.added = store_entries(project, name, reading.title, entries())
    report.known -= report.added
    if not report.added + report.known:
        said = [_("It holds no places.")]
        said += [
            _("The first fault is in {noun} {number}: {cause}").format(noun=retold(report.unit), number=at, cause=cause)
            for at, cause, __ in report.faults[:1]
        ]
        raise Refused(" ".join(said))
    _tell_model(project)
    return report


def add_linked_places(actor: Actor, project: Project, links: Iterable[tuple[object, str]]) -> int:
    """Takes (Nominatim result, how a post wrote the name) pairs, and returns how many places are new.

    A result that `nominatim.entry_of` refuses is left out; the importer reports it with its row.
    """
    authorise(actor, project, Role.LEAD)

    def entries() -> Iterator[Entry]:
        for result, spelling in links:
            try:
                yield entry_of(result, [spelling])
            except Refused:
                continue

    return store_entries(project, IMPORTED, gettext_noop("Nominatim results"), entries())


def remove_source(actor: Actor, project: Project, name: str) -> int:
    """Returns how many places went with it. Links to them stay, since an answer holds its place."""
    authorise(actor, project, Role.LEAD)
    source = project.place_sources.filter(name=name).first()
    if source is None:
        raise NotFound(_("This project has no source of places called “{name}”.").format(name=name))
    turns = Turns(project)
    tables: list[QuerySet[Any]] = [source.names.all(), source.places.all()]
    for rows in tables:
        while ids := list(rows.values_list("pk", flat=True)[:_PLACES_AT_ONCE]):
            with turns.writing():
                rows.filter(pk__in=ids).delete()
    with writing(project):
        source.delete()
    _tell_model(project)
    return source.place_count


def _tell_model(project: Project) -> None:
    project.refresh_from_db(fields=["item_count"])
    if project.kind.uses_places and project.item_count:
        wake_model(project)


def store_entries(project: Project, name: str, title: str, entries: Iterator[Entry]) -> int:
    """Adds them to the source `name`, and returns how many are new. The caller has authorised it."""
    turns = Turns(project)
    added = 0
    while True:
        names: dict[tuple[bytes, int], _Name] = {}
        for batch in chunked(islice(entries, _RUN), _PLACES_AT_ONCE):
            with turns.writing():
                stored, new = _store_places(project, name, title, batch)
            added += len(new)
            for entry in batch:
                number, source = stored[entry.place["id"]]
                shelf, is_new = shelf_of(entry.place), entry.place["id"] in new
                for key, form in keys_of(entry).items():
                    row = _Name(key.encode(), number, source, sound_of(key).encode(), int(form), shelf, is_new)
                    names.setdefault((row.key, number), row)
        if not names:
            return added
        for rows in chunked(sorted(names.values()), _NAMES_AT_ONCE):
            with turns.writing():
                _store_names(project, rows)


def _store_places(
    project: Project, name: str, title: str, entries: Sequence[Entry]
) -> tuple[dict[str, tuple[int, int]], set[str]]:
    """Returns each place's row and source by its id, and the ids that are new."""
    places = {entry.place["id"]: entry.place for entry in reversed(entries)}
    stored = ProjectPlace.objects.filter(project=project, identifier__in=list(places))
    known = set(stored.values_list("identifier", flat=True))
    new = [place for place in reversed(places.values()) if place["id"] not in known]
    source = project.place_sources.filter(name=name).first()
    if new:
        source = source or PlaceSource.objects.create(project=project, name=name, format=title)
        columns: dict[str, Sequence[Any]] = {"identifier": [place["id"] for place in new], "snapshot": new}
        columns |= {part: [place.get(part) for place in new] for part in ("type", "prominence", "lat", "lon")}
        insert_rows(ProjectPlace, columns, project=project.pk, source=source.pk)
        source.place_count += len(new)
    if source:
        source.save()  # Its time tells a ranker that there may be new names.
    rows = stored.values_list("identifier", "pk", "source")
    return {identifier: (number, owner) for identifier, number, owner in rows}, set(places) - known


def _store_names(project: Project, names: Sequence[_Name]) -> None:
    old = [name for name in names if not name.new]
    stored = PlaceName.objects.filter(project=project, key__in={name.key for name in old})
    known = {(bytes(key), place) for key, place in stored.values_list("key", "place")}
    if missing := [name for name in names if (name.key, name.place) not in known]:
        columns = dict(zip(_Name._fields[:-1], zip(*missing, strict=True), strict=False))
        insert_rows(PlaceName, columns, project=project.pk)
