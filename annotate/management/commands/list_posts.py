import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from annotate.errors import NotFound
from annotate.queries.access import find_project
from annotate.queries.posts import VIEWS, matching
from annotate.queries.shown import Shown


class Command(BaseCommand):
    help = "Prints a project's posts as JSON lines, masked as its pages are."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--search", default="", help="words that must all be in the post, or its id")
        parser.add_argument("--event", metavar="NAME")
        parser.add_argument("--state", choices=list(VIEWS), default="")
        parser.add_argument("--label", default="", metavar="CODE", help="a label in the decision")
        parser.add_argument("--limit", type=int, default=30)

    def handle(self, *args: Any, slug: str, search: str, state: str, label: str, limit: int, **options: Any) -> None:
        project = find_project(slug)
        event = project.events.filter(name=options["event"]).first()
        if options["event"] and event is None:
            raise NotFound(f"This project has no event “{options['event']}”.")
        if label and label.casefold() not in map(str.casefold, project.codes):
            raise NotFound(f"This project has no label {label}. It has: {', '.join(project.codes)}.")
        items = matching(project, search, event, state, label).select_related("post__event", "decision")
        for item in items.order_by("pk")[: max(0, limit)].iterator():
            shown = Shown(item, project)
            line: dict[str, Any] = {
                "id": shown.pseudonym or shown.post_id,
                "event": item.post.event.name,
                "text": shown.text,
                "state": "silver" if item.is_silver else item.state,
            }
            decision = shown.listed(item.decision.answer) if hasattr(item, "decision") else None
            if shown.subject:
                line["mention"] = shown.subject
                decision = decision and project.kind.tidy(decision)  # A file's own fields are not masked.
            self.stdout.write(json.dumps({**line, "decision": decision}, ensure_ascii=False))
