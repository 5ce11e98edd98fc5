"""A throw-away installation inside the benchmark's own process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import django
from django.core.management import call_command

if TYPE_CHECKING:
    from annotate.models import Project


@contextmanager
def open_scratch_home(**kept: Path | None) -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="crisismark-benchmark-") as home:
        use_home(Path(home), **kept)
        yield


def use_home(home: Path, **kept: Path | None) -> None:
    """Django's models can be imported only after this. `kept` names the home's folders that lie elsewhere."""
    home.mkdir(parents=True, exist_ok=True)
    for name, folder in kept.items():
        if folder and not (home / name).exists():
            folder.mkdir(parents=True, exist_ok=True)
            (home / name).symlink_to(folder.resolve())
    os.environ.update(CRISISMARK_HOME=str(home), DJANGO_SETTINGS_MODULE="annotate.site.settings")
    django.setup()
    call_command("migrate", verbosity=0, skip_checks=True)


def new_project(slug: str) -> "Project":
    """Of any kind, since every project has a gazetteer."""
    from annotate.actions.projects import create_project
    from annotate.queries.access import OPERATOR

    return create_project(OPERATOR, slug, "mentions")
