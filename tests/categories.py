"""Builds categories projects, with suggestions published as a model's are."""

from annotate.actions.grid import FEWEST_LEARNED
from annotate.actions.locking import writing
from annotate.actions.projects import configure, create_project
from annotate.actions.sifting import note_scores
from annotate.models import Decision, Item, ModelVersion
from annotate.queries.access import OPERATOR
from annotate.queries.models import serving_version
from learning.protocol import Prediction
from tests.files import load

LOSS, RESCUE, UNRELATED = "loss_description", "rescue", "unrelated"


def categories_project(slug="quake", preset="earthquake", language="en", **settings):
    project = create_project(OPERATOR, slug, "categories", preset=preset, language=language)
    configure(OPERATOR, project, **{"audit_share": 0, **settings})
    return project


def labels(*codes):
    return {"labels": list(codes)}


def suggest(project, items, **chances):
    """By default, sure that each is a loss description."""
    chances = chances or {LOSS: 0.95}
    code = max(chances, key=chances.get)
    made = Prediction(labels(code), chances[code], [{"code": code, "chance": one} for code, one in chances.items()])
    version = serving_version(project) or ModelVersion.objects.create(
        project=project, number=1, examples=FEWEST_LEARNED, clock=0, answer_count=0, seconds=0
    )
    with writing(project) as locked:
        note_scores(locked, {item.pk: made for item in items})
        Item.objects.filter(pk__in=[item.pk for item in items]).update(
            suggestion=made.answer, options=made.options, confidence=made.confidence, version=version
        )


def load_labelled(project, folder, rows, **choices):
    """Imports a text and its label for each row."""
    return load(project, folder, "text,label\n" + "".join(f'{text},"{label}"\n' for text, label in rows), **choices)


def decisions(project):
    """The codes of each decided post, by its text."""
    rows = Decision.objects.filter(item__project=project).order_by("item").values_list("item__post__text", "answer")
    return {text: answer["labels"] for text, answer in rows}
