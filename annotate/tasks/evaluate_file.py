"""Scores a project's serving model on a labelled file, storing nothing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from annotate.formats.records import Record
from annotate.kinds.links.learner import measure
from annotate.models import Project
from annotate.queries.asking import Origin, asker
from annotate.queries.asking.excerpt import excerpts_of
from annotate.queries.examples import labelled_posts
from annotate.queries.score_sheet import Tested
from annotate.queries.tuning import serving_model
from annotate.tasks.predict import serving_learner
from learning.links.evaluation import Scores


class LinkScores(NamedTuple):
    scores: Scores
    left_out: int  # Posts.


def unseen_posts(project: Project, posts: Sequence[Record]) -> list[Record]:
    """Without a post whose id or text has a label in a project that the model learns from. An id comes once."""
    tuned = serving_model(project)
    for teacher in Project.objects.filter(pk__in=[project.pk, *(tuned.clocks if tuned else ())]):
        ids, texts = labelled_posts(teacher)
        posts = [post for post in posts if post.external_id not in ids and post.text not in texts]
    return list({post.external_id: post for post in posts}.values())


def evaluate_posts(project: Project, posts: Iterable[Record], origin: Origin) -> Iterator[tuple[Record, Tested]]:
    """For a kind whose items are whole posts."""
    learner = serving_learner(project)
    for place, (post, (question,)) in enumerate(asker(project.kind).of_records(posts, origin)):
        yield post, Tested(place, origin.event, learner.predict(learner.encode(question)).answer, post.answer or {})


def evaluate_links(project: Project, posts: Sequence[Record], event: str) -> LinkScores:
    unseen = unseen_posts(project, posts)
    learner = serving_learner(project, unseen, event)
    scores = (
        measure(learner.predict(learner.encode(excerpt)), part.answer)
        for post in unseen
        for excerpt, part in zip(excerpts_of(post, event), post.parts, strict=True)
        if part.answer
    )
    return LinkScores(sum(scores, Scores()), len(posts) - len(unseen))
