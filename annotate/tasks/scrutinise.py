"""The search for wrong labels."""

from collections.abc import Iterator, Sequence
from functools import partial

from django.utils.translation import gettext as _
from more_itertools import chunked

from annotate.actions.locking import Turns
from annotate.jobs.running import Attempt
from annotate.jobs.slicing import Slices
from annotate.kinds.base import Answer
from annotate.kinds.scrutiny import Case, scrutiny_of
from annotate.models import Project, Suspect
from annotate.queries.cases import cases_of
from annotate.queries.suspects import CLEARED, checkable
from annotate.tasks.learners import pretrained_encoder
from annotate.tasks.suspicion import Finding, findings
from annotate.tasks.untaught import untaught
from learning.folds import blocks

BLOCK = 3000  # Decisions that are checked against one another, and whose features are in memory together.
_BATCH = 500
_ENCODING = 2  # Encoding a decision takes about this many times as long as checking it.


def run(attempt: Attempt) -> None:
    project, slices = attempt.project, Slices(attempt)
    cases = cases_of(project, checkable(project), partial(slices.pause, _("Reading the decisions")))
    doubter = scrutiny_of(project.kind_name).doubter(cases, project.label_names)
    done = 0

    def advance(steps: int = 1) -> None:
        nonlocal done
        done += steps
        slices.pause(_("Looking for wrong labels"), done, (_ENCODING + 1) * len(cases))

    for places in blocks([case.group for case in cases], BLOCK):
        block = [cases[place] for place in places]
        new_learner = partial(untaught, project, pretrained_encoder(project), [case.question for case in block])
        reader, features = new_learner(), {}
        for case in block:
            features[case.item] = reader.encode(case.question)
            advance(_ENCODING)
        _store(attempt, block, list(findings(block, features, new_learner, doubter, advance)))


def _store(attempt: Attempt, block: Sequence[Case], found: Sequence[Finding]) -> None:
    """In place of the last search's doubts about these items. What a reviewer has cleared stays cleared."""
    project, turns = attempt.project, Turns(attempt.project)
    suspects = {one.item_id: one for one in _suspects(project, found)}
    for cases in chunked(block, _BATCH):
        batch = project.items.filter(pk__in=[case.item for case in cases])
        with turns.writing(), attempt.publishing():
            ids = {*batch.values_list("pk", flat=True)} - {*batch.filter(CLEARED).values_list("pk", flat=True)}
            Suspect.objects.filter(item__in=ids).delete()
            Suspect.objects.bulk_create(suspects[pk] for pk in ids if pk in suspects)


def _suspects(project: Project, found: Sequence[Finding]) -> Iterator[Suspect]:
    for one in found:
        yield Suspect(
            item_id=one.case.item,
            answer=one.case.answer,
            proposal=_proposal(project, one),
            strength=one.strength,
            reasons=[doubt.wording for doubt in one.doubts],
        )


def _proposal(project: Project, finding: Finding) -> Answer | None:
    """None if the model agrees with the decision, or abstains."""
    kind, answer = project.kind, finding.proposal
    if kind.compare(answer, finding.case.answer).identical or (kind.uses_places and not answer["place"]):
        return None
    return kind.tidy(answer)
