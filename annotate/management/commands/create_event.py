from argparse import ArgumentParser
from datetime import datetime
from typing import Any

from django.core.management import BaseCommand
from django.db import transaction

from annotate.actions.projects import create_event, take_event
from annotate.models import Event
from annotate.queries.access import OPERATOR, find_project


class Command(BaseCommand):
    help = "Makes an event."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--type", choices=Event.Type.values, default=Event.Type.OTHER)
        parser.add_argument("--onset", type=datetime.fromisoformat, help="local time, such as 2018-08-15T06:00")
        parser.add_argument("--time-zone", default="UTC")
        parser.add_argument("--project", metavar="SLUG", help="a project to add it to")

    @transaction.atomic
    def handle(self, *args: Any, name: str, project: str | None, **options: Any) -> None:
        event = create_event(OPERATOR, name, **{field: options[field] for field in ("type", "onset", "time_zone")})
        if project:
            take_event(OPERATOR, find_project(project), event)
        self.stdout.write(f"Made the event {event}.")
