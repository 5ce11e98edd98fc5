import io
import json

from django.core.management import call_command

from annotate.actions.projects import create_project
from annotate.models import Event
from annotate.queries.access import OPERATOR
from learning.impact.synthetic import ONSET, write_earthquake


def run(*arguments):
    said = io.StringIO()
    call_command(*map(str, arguments), stdout=said)
    return said.getvalue()


def impact(*options, slug="quakes"):
    return json.loads(run("impact", slug, "--json", "--sample", 0, *options))


def new_project(slug="quakes", language="en"):
    return create_project(OPERATOR, slug, "categories", preset="earthquake", language=language)


def add_rows(project, folder, *rows, event="Quake"):
    """Each is a text, a time and a label."""
    lines = (json.dumps({"id": f"r{n}", "text": a, "created_at": b, "label": c}) for n, (a, b, c) in enumerate(rows))
    (folder / "rows.jsonl").write_text("\n".join(lines))
    run("import_posts", project.slug, folder / "rows.jsonl", "--event", event, "--label-column", "label")
    project.refresh_from_db()
    return Event.objects.get(name=event)


def two_earthquakes(folder, language="en", posts=200):
    project = new_project(language=language)
    for name in ("Mild", "Severe"):
        path = write_earthquake(folder / f"{name}.csv", severe=name == "Severe", language=language, posts=posts)
        run("import_posts", project.slug, path, "--event", name, "--label-column", "label")
    Event.objects.update(onset=ONSET, synthetic=True)
    project.refresh_from_db()
    return project
