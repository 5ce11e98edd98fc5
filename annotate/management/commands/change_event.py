from argparse import ArgumentParser
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.core.management import BaseCommand
from django.db import transaction

from annotate.actions.events import add_file, change_event, clear_layer
from annotate.errors import NotFound, Refused
from annotate.jobs.running import run_job
from annotate.models import Event, Job
from annotate.queries.access import OPERATOR
from annotate.queries.events import LAYERS


class Command(BaseCommand):
    help = "Changes an event's type, onset, time zone, impact sites or evacuation zones, and shows them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--type", choices=Event.Type.values)
        parser.add_argument("--onset", type=datetime.fromisoformat, help="local time, such as 2018-08-15T06:00")
        parser.add_argument("--time-zone")
        for layer, noun in LAYERS.items():
            parser.add_argument(
                f"--{layer}", type=Path, nargs="+", default=[], metavar="FILE", help=f"adds the {noun}s in each"
            )
        parser.add_argument(
            "--clear", nargs="+", default=[], choices=["onset", *LAYERS], help="removes these before adding any"
        )
        parser.add_argument("--encoding", default="", help="of a file that is not in UTF-8, such as cp1252")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        event = Event.objects.filter(name=name).first()
        if event is None:
            known = ", ".join(Event.objects.values_list("name", flat=True)) or "none yet"
            raise NotFound(f"There is no event “{name}”. There are: {known}.")
        _change(event, options)
        # With no worker running, the next `train` would otherwise not know of the change.
        for job in Job.objects.filter(name="follow_event", key=str(event.pk), state=Job.State.QUEUED):
            run_job(job.pk)
        onset = f"{event.onset.astimezone(ZoneInfo(event.time_zone)):%Y-%m-%d %H:%M}" if event.onset else "unknown"
        self.stdout.write(f"{event}: {event.type}, onset {onset} ({event.time_zone}).")
        for layer, noun in LAYERS.items():
            count = len(getattr(event, layer))
            self.stdout.write(f"{count:,} {noun}{'s' * (count != 1)}.")


@transaction.atomic
def _change(event: Event, options: dict[str, Any]) -> None:
    """All of it or none."""
    onset = options["onset"] or (None if "onset" in options["clear"] else event.onset)
    zone = options["time_zone"] or event.time_zone
    change_event(OPERATOR, event, type=options["type"] or event.type, onset=onset, time_zone=zone)
    for layer in LAYERS:
        if layer in options["clear"]:
            clear_layer(OPERATOR, event, layer)
        for path in options[layer]:
            try:
                add_file(OPERATOR, event, layer, path, encoding=options["encoding"])
            except Refused as refusal:
                raise Refused(f"{path}: {refusal}") from None
