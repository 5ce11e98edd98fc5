"""A project's evaluations, and the examples behind their figures."""

from collections import defaultdict

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate.errors import NotFound, Refused
from annotate.models import Decision, Evaluation, Job, MarkedAnswer, Project
from annotate.queries.score_sheet import tag
from annotate.queries.surveys import survey_decided

JOB = "evaluate"


def evaluations_of(project: Project) -> QuerySet[Evaluation]:
    """The finished ones, the latest first."""
    return project.evaluations.filter(sheet__isnull=False).order_by("-pk")


def pending_evaluation(project: Project) -> Evaluation | None:
    return project.evaluations.filter(sheet__isnull=True).first()


def find_evaluation(project: Project, number: int) -> Evaluation:
    if evaluation := project.evaluations.filter(pk=number).first():
        return evaluation
    raise NotFound(_("This project has no evaluation {number}. Only the latest are kept.").format(number=number))


def evaluation_job(project: Project) -> Job | None:
    return project.jobs.filter(name=JOB).first()


def decided_events(project: Project) -> dict[str, int]:
    """How many decisions each event has to train or test on. Of many it is an estimate, and every event is listed."""
    rows, estimated = survey_decided(project, "post__event__name", "audit", "withdrawn", "decision__method")
    counts = defaultdict(float, dict.fromkeys(project.events.values_list("name", flat=True) if estimated else (), 0))
    for weight, event, audit, withdrawn, method in rows:
        if not (audit or withdrawn or method == Decision.Method.PROPAGATED):
            counts[event] += weight
    return {event: round(counts[event]) for event in sorted(counts)}


def examples_of(evaluation: Evaluation, event: str = "", label: str = "", outcome: str = "") -> QuerySet[MarkedAnswer]:
    """Those with an error come first."""
    if "\0" in event + label + outcome:
        raise Refused(_("No event, label or outcome has a null character."))
    if outcome and evaluation.sheet and outcome not in evaluation.sheet["outcomes"]:
        raise Refused(
            _("Choose one of the outcomes: {outcomes}.").format(outcomes=", ".join(evaluation.sheet["outcomes"]))
        )
    found = evaluation.examples.select_related("item__post__event").order_by("right", "pk")
    if event:
        found = found.filter(item__post__event__name=event)
    return found.filter(tags__contains=tag(outcome, label)) if label or outcome else found


def basis_of(evaluation: Evaluation) -> str:
    """What was scored on what, in a sentence or two."""
    left_out = evaluation.left_out
    if not evaluation.test:
        model = (
            _("Model {model_number}").format(model_number=evaluation.model_number)
            if evaluation.model_number
            else _("The pretrained model")
        )
        basis = _("{model}, on the audit.").format(model=model)
        why = _("Left out, as unsettled, learned from a copy or used to choose a model: {left_out:,}.").format(
            left_out=left_out
        )
    else:
        model, test = (
            _("A fine-tuned encoder") if evaluation.deep else _("The fast learner"),
            ", ".join(evaluation.test),
        )
        if evaluation.train:
            basis = _("{model}, trained on {train} (decisions: {learned:,}), tested on {test}.").format(
                model=model, train=", ".join(evaluation.train), learned=evaluation.learned, test=test
            )
        else:
            basis = _("{model}, untrained, tested on {test}.").format(model=model, test=test)
        why = _("Left out of training, as near-duplicates of what is tested: {left_out:,}.").format(left_out=left_out)
    return f"{basis} {why}" if left_out else basis
