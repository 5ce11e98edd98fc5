from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.erasure import erase_author
from annotate.errors import Refused
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.erasure import find_author
from annotate.tasks.train import train


class Command(BaseCommand):
    help = "Erases an author and all that was derived from them, in every event and project. It cannot be undone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("author", nargs="?", default="", help="their id, handle, or pseudonym in this project")
        parser.add_argument("--post", default="", metavar="ID", help="find them by one of their posts instead")
        parser.add_argument("--event", action="append", default=[], help="only in this event; it can be repeated")
        parser.add_argument("--dry-run", action="store_true", help="say what would go, and change nothing")

    def handle(self, *args: Any, slug: str, author: str, post: str, event: list[str], **options: Any) -> None:
        project = find_project(slug)
        if options["dry_run"]:
            found = find_author(OPERATOR, project, author=author, post=post, events=event)
            lines = [f"Posts in {each.name}: {count:,}" for each, count in found.posts_by_event.items()]
            lines += sorted(f"Project {each.slug}" for each in found.projects())
            lines += [f"Release {each.name} of {each.project.slug}" for each in found.releases(found.surroundings())]
            self.stdout.write("\n".join(lines) or "No post or release holds that author.")
            return
        outcome = erase_author(OPERATOR, project, author=author, post=post, events=event)
        self.stdout.write(f"The author is erased. {outcome}")
        for release in outcome.releases:
            self.stdout.write(f"Release {release.name} of {release.project.slug} is withdrawn.")
        for each in sorted(outcome.retraining, key=lambda each: each.slug):
            try:
                self.stdout.write(f"Model {train(each).number} of {each.slug} has been trained without them.")
            except Refused as refusal:  # The erasure stands, and the other projects still get their turn.
                self.stderr.write(f"{each.slug} has no model until it is trained again. {refusal}")
