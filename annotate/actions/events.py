"""Changes an event, and tells every project that reads it. Each write holds the event's row, and no project's."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from annotate.actions.logbook import log
from annotate.actions.projects import set_particulars
from annotate.errors import Forbidden, Refused
from annotate.formats.features.checking import Feature, Raw, checked, corner_count
from annotate.formats.features.limits import MAX_CORNERS, MAX_FEATURES, TOO_FINE, TOO_MANY
from annotate.formats.features.reading import read_features
from annotate.formats.source import Options
from annotate.formats.times import Times
from annotate.jobs.scheduling import enqueue
from annotate.models import Deed, Event, Queue
from annotate.queries.access import Actor
from annotate.queries.events import Layer, may_change

NOT_YOURS = gettext_lazy(
    "Other projects use this event too. Only a lead of them all, or an administrator, can change it."
)


def change_event(actor: Actor, event: Event, *, type: str, onset: datetime | None, time_zone: str) -> None:
    """An `onset` with no zone is the clock time in `time_zone`."""
    with _changing(actor, event) as locked:
        set_particulars(locked, type, onset, time_zone)


def add_file(
    actor: Actor, event: Event, layer: Layer, path: Path, *, replace: bool = False, encoding: str = ""
) -> tuple[int, int]:
    """Returns how many of its shapes were new, and how many it has."""
    _authorise(actor, event)
    features = read_features(path, Options(encoding=encoding, time_zone=event.time_zone), sites=layer == "sites")
    with _changing(actor, event) as locked:
        if replace:
            _remove(actor, locked, layer, slice(None))
        kept = getattr(locked, layer)
        _store(locked, layer, [*kept, *features])
        return len(getattr(locked, layer)) - len(kept), len(features)


def add_upload(
    actor: Actor, event: Event, layer: Layer, file: File[bytes], *, replace: bool = False, encoding: str = ""
) -> tuple[int, int]:
    with tempfile.NamedTemporaryFile() as copy:
        copy.writelines(file.chunks())
        copy.flush()
        return add_file(actor, event, layer, Path(copy.name), replace=replace, encoding=encoding)


def add_shape(actor: Actor, event: Event, layer: Layer, geometry: object, properties: Mapping[str, str]) -> None:
    """The properties are its "name" and, for a site, its "time"."""
    with _changing(actor, event) as locked:
        _store(locked, layer, [*getattr(locked, layer), _feature(locked, layer, geometry, properties)])


def describe_shape(actor: Actor, event: Event, layer: Layer, shape_id: str, properties: Mapping[str, str]) -> None:
    with _changing(actor, event) as locked:
        features = list(getattr(locked, layer))
        at = _position(features, layer, shape_id)
        features[at] = _feature(locked, layer, features[at]["geometry"], properties)
        _store(locked, layer, features)


def remove_shape(actor: Actor, event: Event, layer: Layer, shape_id: str) -> None:
    with _changing(actor, event) as locked:
        at = _position(getattr(locked, layer), layer, shape_id)
        _remove(actor, locked, layer, slice(at, at + 1))


def clear_layer(actor: Actor, event: Event, layer: Layer) -> None:
    with _changing(actor, event) as locked:
        _remove(actor, locked, layer, slice(None))


def _remove(actor: Actor, event: Event, layer: Layer, which: slice) -> None:
    features = list(getattr(event, layer))
    if count := len(features[which]):
        detail = (
            gettext_noop("{count:,} of the impact sites of the event {event}")
            if layer == "sites"
            else gettext_noop("{count:,} of the evacuation zones of the event {event}")
        )
        log(actor, Deed.DELETION, None, detail.format(count=count, event=event))
    del features[which]
    setattr(event, layer, features)


def _authorise(actor: Actor, event: Event) -> None:
    if not may_change(actor, event):
        raise Forbidden(NOT_YOURS)


@contextmanager
def _changing(actor: Actor, event: Event) -> Iterator[Event]:
    """Yields the event freshly read. Saving it unchanged would set every model to work for nothing."""
    with transaction.atomic():
        locked = Event.objects.defer(None).select_for_update(no_key=True).get(pk=event.pk)
        _authorise(actor, locked)
        before = _content(locked)
        yield locked
        if _content(locked) != before:
            locked.revision = token_hex(8)
            locked.save()
            _spread(locked)
    event.refresh_from_db()


def _content(event: Event) -> tuple[object, ...]:
    return event.type, event.onset, event.time_zone, event.sites, event.zones


def _spread(event: Event) -> None:
    for project in event.projects.all():
        if project.kind.reads_event:
            enqueue(project, "follow_event", Queue.HEAVY, str(event.pk))


def _feature(event: Event, layer: Layer, geometry: object, properties: Mapping[str, str]) -> Feature:
    times = Times(Options(time_zone=event.time_zone), list) if layer == "sites" else None
    return checked(Raw("", geometry, properties), times)


def _position(features: Sequence[Feature], layer: Layer, shape_id: str) -> int:
    for at, feature in enumerate(features):
        if feature.get("id") == shape_id:
            return at
    raise Refused(
        _("Someone has changed or removed that impact site since this page was opened.")
        if layer == "sites"
        else _("Someone has changed or removed that evacuation zone since this page was opened.")
    )


def _store(event: Event, layer: Layer, features: Sequence[Feature]) -> None:
    distinct = list({feature.get("id", at): feature for at, feature in enumerate(features)}.values())
    if len(distinct) > MAX_FEATURES:
        raise Refused(TOO_MANY)
    if sum(map(corner_count, distinct)) > MAX_CORNERS:
        raise Refused(TOO_FINE)
    setattr(event, layer, distinct)
