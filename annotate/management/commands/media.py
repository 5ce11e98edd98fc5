from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.captions import configure_media
from annotate.actions.media_uploads import add_media
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.captions import media_settings
from annotate.queries.media_status import media_status

_SWITCHES = {
    "distressing": "blur media until an annotator reveals them",
    "captioning": "have a model caption them for the classifier",
    "explaining": "have it also write an explanation",
}
_TEXTS = {
    "model": "a vision-language model's hub name or folder",
    "prompt": "what it is asked for a caption",
    "explanation_prompt": "what it is asked for an explanation",
}


class Command(BaseCommand):
    help = "Adds pictures and clips to a project's posts or changes their settings, then prints how they stand."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("paths", nargs="*", type=Path, metavar="path", help="a folder, a zip, a picture or a clip")
        for name, about in _SWITCHES.items():
            parser.add_argument(f"--{name}", choices=["yes", "no"], help=about)
        for name, about in _TEXTS.items():
            parser.add_argument(f"--{name.replace('_', '-')}", help=about)

    def handle(self, *args: Any, slug: str, paths: list[Path], **options: Any) -> None:
        project = find_project(slug)
        changes = {name: options[name] == "yes" for name in _SWITCHES if options[name]}
        changes |= {name: options[name] for name in _TEXTS if options[name] is not None}
        if changes:
            configure_media(OPERATOR, project, **changes)
        for path in paths:
            upload = add_media(OPERATOR, project, path)
            self.stdout.write(f"{path}: {upload.stored:,} added, {upload.failed:,} unusable.")
        status, settings = media_status(project), media_settings(project)
        self.stdout.write(str(status.counts) or "No post names a picture or clip.")
        for each in status.unusable:
            self.stdout.write(f"  {each.name}: {each.problem}")
        if status.frames:
            self.stdout.write(f"{status.captioned:,} of {status.frames:,} pictures and keyframes are captioned.")
        for name in _SWITCHES:
            self.stdout.write(f"{name}: {'yes' if getattr(settings, name) else 'no'}")
        for name in _TEXTS:
            self.stdout.write(f"{name.replace('_', '-')}: {getattr(settings, name)}")
