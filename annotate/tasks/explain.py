"""Finds the words that drove the suggestion which a member asked about. The job's key is the member's id."""

from typing import Any, cast

from annotate.actions.explaining import publish_explanation
from annotate.jobs.running import Attempt
from annotate.models import Explanation
from annotate.privacy import mask
from annotate.queries.asking import questions_of
from annotate.tasks.predict import serving_learner
from learning.categories.explanation import Explicable, explain
from learning.protocol import Posting


def run(attempt: Attempt) -> None:
    asked = Explanation.objects.filter(member=int(attempt.job.key), result__isnull=True).first()
    if asked is None:
        return
    # A `Posting`, or a named tuple that has one as its `posting`.
    question: Any = questions_of(attempt.project, [asked.item_id])[asked.item_id]
    learner = cast(Explicable, serving_learner(attempt.project))
    plain = isinstance(question, Posting)

    def support(posting: Posting) -> float:
        varied = posting if plain else question._replace(posting=posting)
        return learner.support(learner.encode(varied), asked.suggestion)

    publish_explanation(attempt, asked, explain(_masked(question if plain else question.posting), support))


def _masked(posting: Posting) -> Posting:
    """A caption can quote a handle or a phone number from a screenshot."""
    text, captions, clips = posting
    return Posting(mask(text), [*map(mask, captions)], [[*map(mask, clip)] for clip in clips])
