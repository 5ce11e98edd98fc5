"""A project's evaluations, and the examples behind their figures."""

from django.db.models import Count, QuerySet

from annotate.errors import NotFound, Refused
from annotate.models import Evaluation, Job, MarkedAnswer, Project
from annotate.queries.score_sheet import tag
from annotate.queries.suspects import checkable

JOB = "evaluate"


def evaluations_of(project: Project) -> QuerySet[Evaluation]:
    """The finished ones, the latest first."""
    return project.evaluations.filter(sheet__isnull=False).order_by("-pk")


def pending_evaluation(project: Project) -> Evaluation | None:
    return project.evaluations.filter(sheet__isnull=True).first()


def find_evaluation(project: Project, number: int) -> Evaluation:
    if evaluation := project.evaluations.filter(pk=number).first():
        return evaluation
    raise NotFound(f"This project has no evaluation {number}. Only the latest are kept.")


def evaluation_job(project: Project) -> Job | None:
    return project.jobs.filter(name=JOB).first()


def decided_events(project: Project) -> dict[str, int]:
    """How many decisions each event has to train or test on."""
    return dict(checkable(project).values_list("post__event__name").annotate(Count("pk")).order_by("post__event__name"))


def examples_of(evaluation: Evaluation, event: str = "", label: str = "", outcome: str = "") -> QuerySet[MarkedAnswer]:
    """Those with an error come first."""
    if "\0" in event + label + outcome:
        raise Refused("No event, label or outcome has a null character.")
    if outcome and evaluation.sheet and outcome not in evaluation.sheet["outcomes"]:
        raise Refused(f"Choose one of the outcomes: {', '.join(evaluation.sheet['outcomes'])}.")
    found = evaluation.examples.select_related("item__post__event").order_by("right", "pk")
    if event:
        found = found.filter(item__post__event__name=event)
    return found.filter(tags__contains=tag(outcome, label)) if label or outcome else found


def basis_of(evaluation: Evaluation) -> str:
    """What was scored on what, in a sentence or two."""
    left_out = evaluation.left_out
    if not evaluation.test:
        model = f"Model {evaluation.model_number}" if evaluation.model_number else "The pretrained model"
        why = f" Left out, as unsettled, learned from a copy or used to choose a model: {left_out:,}."
        return f"{model}, on the audit.{why * bool(left_out)}"
    model = "A fine-tuned encoder" if evaluation.deep else "The fast learner"
    trained = f"trained on {', '.join(evaluation.train)} (decisions: {evaluation.learned:,})"
    why = f" Left out of training, as near-duplicates of what is tested: {left_out:,}."
    tested = f"tested on {', '.join(evaluation.test)}"
    return f"{model}, {trained if evaluation.train else 'untrained'}, {tested}.{why * bool(left_out)}"
