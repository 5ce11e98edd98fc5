"""Makes, imports and exports the files that tests need."""

import json

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_project
from annotate.formats.reading import Reading
from annotate.formats.records import Fault, Record
from annotate.formats.source import Options
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.queries.access import OPERATOR
from annotate.queries.exports import Export
from tests.places import nominatim_result


def mention(text, name, type="City/town"):
    return {"text": name, "type": type, "start_offset": text.index(name), "end_offset": text.index(name) + len(name)}


def row(number, text, *names, **fields):
    """A labelled IDRISI row that marks each name, or each (name, type)."""
    mentions = [mention(text, name) if isinstance(name, str) else mention(text, *name) for name in names]
    return {"tweet_id": str(number), "text": text, **fields, "location_mentions": mentions}


def link(text, name, type="City/town", **changes):
    """A mention as IDRISI-D publishes it."""
    features = {
        "event": "Yes",
        "hashtags": "None",
        "urls": "No",
        "replies": "None",
        "other_lms": "No",
        "entities": "No",
    }
    return mention(text, name, type) | {
        "keyword": name,
        "osm_url": "https://www.openstreetmap.org/way/42",
        "nominatim_url": "https://nominatim.openstreetmap.org/ui/details.html?osmtype=W&osmid=42&class=amenity",
        "confidence": 3,
        "features": features,
        "osm_json": nominatim_result(),
        **changes,
    }


def linked_row(number, text, *links, **fields):
    return {"tweet_id": str(number), "text": text, **fields, "location_mentions": list(links)}


def task(number, text, **answers):
    """A Label Studio task. Each annotator gives a list of names, or None to skip."""

    def result(name):
        value = {"start": text.index(name), "end": text.index(name) + len(name), "text": name, "labels": ["City/town"]}
        return {"type": "labels", "value": value}

    annotations = [
        {"completed_by": who, "was_cancelled": names is None, "result": [result(name) for name in names or []]}
        for who, names in answers.items()
    ]
    return {"id": number, "data": {"text": text}, "annotations": annotations}


def jsonl(*rows):
    return "".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in rows)


def saved(folder, content):
    """Its name says nothing of its format."""
    path = folder / "posts.dat"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(folder, content, **options):
    """The posts of a file, and its faults as {line: cause}."""
    rows = list(Reading(saved(folder, content), "mentions", IDRISI_TYPES, Options(**options)))
    faults = {each.line: each.cause for each in rows if isinstance(each, Fault)}
    return [each for each in rows if isinstance(each, Record)], faults


def links_project(slug="links", language="en"):
    return create_project(OPERATOR, slug, "links", language=language)


def load(project, folder, content, **choices):
    return import_file(OPERATOR, project, saved(folder, content), Choices(**choices))


def exported(project, format="idrisi-jsonl", **options):
    text = b"".join(Export(OPERATOR, project, format, **options)).decode()
    return [json.loads(line) for line in text.splitlines()] if format in ("idrisi-jsonl", "idrisi-lmd") else text
