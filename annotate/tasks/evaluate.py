"""Scores a project's serving model on a labelled file, storing nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from annotate.formats.records import Record
from annotate.kinds.links.learner import measure
from annotate.models import Project
from annotate.queries.asking.excerpt import excerpts_of
from annotate.queries.labels import labelled_posts
from annotate.tasks.predict import serving_learner
from learning.links.evaluation import Scores


class Evaluation(NamedTuple):
    scores: Scores
    left_out: int  # Posts.


def evaluate_links(project: Project, posts: Sequence[Record], event: str) -> Evaluation:
    """Leaves out a post if the project has a label for one with its id or its text, and scores a repeated id once."""
    ids, texts = labelled_posts(project)
    unseen = {post.external_id: post for post in posts if post.external_id not in ids and post.text not in texts}
    learner = serving_learner(project, unseen.values(), event)
    scores = (
        measure(learner.predict(learner.encode(excerpt)), part.answer)
        for post in unseen.values()
        for excerpt, part in zip(excerpts_of(post, event), post.parts, strict=True)
        if part.answer
    )
    return Evaluation(sum(scores, Scores()), len(posts) - len(unseen))
