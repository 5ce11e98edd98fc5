"""Gives a project's posts their sentiment. The order is random, so what is done so far is a fair sample."""

from collections.abc import Callable
from contextlib import closing
from itertools import islice

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from annotate.actions.impact import store_sentiments
from annotate.errors import Refused
from annotate.jobs.running import Attempt
from annotate.jobs.slicing import Slices
from annotate.models import Event, Item, Project, Sentiment
from annotate.queries.impact.assessment import Window
from annotate.queries.impact.counting import HOUR, origin_of
from annotate.queries.impact.settings import sentiment_model
from inference.sentiment import SentimentError, positivity

ROUND = 2000  # Posts for each start of the model. Other long jobs get their turn between rounds.
_BATCH = 32


def run(attempt: Attempt) -> None:
    project = attempt.project
    model, slices = sentiment_model(project), Slices(attempt)
    left = _unscored(project, model)
    if not (waiting := left.count()):
        return
    first = (_within(left, project, event, Window()) for event in project.events.all())
    items = next((items for items in first if items.exists()), left)
    before = project.item_count - waiting
    _score(items, model, ROUND, lambda done: slices.pause(_("Reading sentiment"), before + done, project.item_count))
    attempt.run_again()


def score_window(project: Project, event: Event, window: Window, most: int) -> None:
    """Scores posts here and now, until `most` of the window's have a sentiment."""
    model = sentiment_model(project)
    left = _within(_unscored(project, model), project, event, window)
    scored = _within(project.items.all(), project, event, window).count() - left.count()
    _score(left, model, max(0, most - scored), lambda done: None)


def _unscored(project: Project, model: str) -> QuerySet[Item]:
    return project.items.filter(~Exists(Sentiment.objects.filter(post=OuterRef("post"), model=model)))


def _within(items: QuerySet[Item], project: Project, event: Event, window: Window) -> QuerySet[Item]:
    when = Q(post__posted_at=None) if window.takes_untimed else Q(pk__in=[])
    if origin := origin_of(project, event):
        start = origin + window.start * HOUR
        when |= Q(post__posted_at__gte=start, post__posted_at__lt=start + window.hours * HOUR)
    return items.filter(when, post__event=event)


def _score(items: QuerySet[Item], model: str, most: int, on_progress: Callable[[int], object]) -> None:
    texts = dict(items.order_by("draw").values_list("post", "post__text")[:most])
    if not texts:
        return
    done = 0
    on_progress(done)
    try:
        with closing(positivity(model, list(texts.values()))) as chances:
            pairs = zip(texts, chances, strict=True)
            while batch := dict(islice(pairs, _BATCH)):
                store_sentiments(model, batch)
                on_progress(done := done + len(batch))
    except SentimentError as error:
        raise Refused(str(error)) from None
