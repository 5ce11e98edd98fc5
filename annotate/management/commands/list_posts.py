import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from annotate.errors import NotFound
from annotate.kinds.base import quoted
from annotate.queries.access import find_project
from annotate.queries.authors import summary_of
from annotate.queries.posts import VIEWS, matching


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
            text = project.shown(item.post.text)
            decision = project.kind.requote(item.decision.answer, text) if hasattr(item, "decision") else None
            line: dict[str, Any] = {
                "id": item.post.external_id,
                "event": item.post.event.name,
                "text": text,
                "state": "silver" if item.is_silver else item.state,
            }
            if project.kind.by_author:
                line |= {"id": item.author.pseudonym, "text": summary_of(item.author)}
                decision = decision and {name: decision[name] for name in ("label", "confidence")}
            if item.subject:
                line["mention"] = quoted(item.subject, text)
                decision = decision and project.kind.tidy(decision)  # A file's own fields are not masked.
            self.stdout.write(json.dumps({**line, "decision": decision}, ensure_ascii=False))
