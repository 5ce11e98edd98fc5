"""Impact assessment: its lexicons and sentiment model, and the work that keeps it current."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from more_itertools import chunked

from annotate.actions.locking import announce, writing
from annotate.actions.logbook import log
from annotate.actions.model_choice import chosen_model
from annotate.actions.publishing import ask_again
from annotate.errors import Refused
from annotate.jobs.scheduling import enqueue
from annotate.models import Change, Deed, Event, Job, Post, Project, Queue, Role, Sentiment
from annotate.queries.access import Actor, authorise
from annotate.queries.impact.assessment import Impact, Window, assess
from annotate.queries.impact.settings import COUNT_JOB, LANGUAGES, SENTIMENT_JOB, require_assessable, settings_of
from annotate.queries.impact.tables import TABLES
from annotate.queries.models import fresh_items, serving_version
from learning.impact.matching import LISTS, Lexicon, LexiconError, Matcher

_STALE = 1.25
_BATCH = 500


def watch_impact(actor: Actor, project: Project, event: Event, window: Window) -> Impact:
    """The assessment as it stands. What it lacks is asked of the workers, so they work only while someone looks."""
    require_assessable(actor, project)
    impact = assess(project, event, window)
    if impact.stale:
        start_unless_due(project, COUNT_JOB, str(event.pk))
    elif impact.sentiment.unscored:
        start_unless_due(project, SENTIMENT_JOB)
    return impact


def start_unless_due(project: Project, name: str, key: str = "") -> None:
    """A failed job stays failed, or every look at the page would repeat a hopeless download."""
    if not project.jobs.filter(name=name, key=key).exclude(state=Job.State.DONE).exists():
        enqueue(project, name, Queue.HEAVY, key)


def export_impact(actor: Actor, project: Project, event: Event, window: Window, table: str) -> list[bytes]:
    """One table, as CSV."""
    require_assessable(actor, project)
    if table not in TABLES:
        raise Refused(_("The table is one of: {tables}.").format(tables=", ".join(TABLES)))
    log(actor, Deed.EXPORT, project, gettext_noop("Impact table: {table}").format(table=table))
    return list(TABLES[table]([assess(project, event, window, patient=True)]))


def set_lexicon(actor: Actor, project: Project, language: str, lexicon: Lexicon | None) -> None:
    """None brings the built-in one back."""
    authorise(actor, project, Role.LEAD)
    if language not in LANGUAGES:
        raise Refused(_("The lexicon's language is one of: {languages}.").format(languages=", ".join(LANGUAGES)))
    edited = {} if lexicon is None else {language: _checked(lexicon)}
    with writing(project) as locked:
        settings = settings_of(locked)
        settings.lexicons = {name: kept for name, kept in settings.lexicons.items() if name != language} | edited
        settings.save()
        announce(locked, Change.Topic.SETTINGS)


def _checked(lexicon: Lexicon) -> Lexicon:
    if set(lexicon) != set(LISTS):
        raise Refused(_("A lexicon has exactly these lists: {lists}.").format(lists=", ".join(LISTS)))
    tidy = {name: [" ".join(term.split()) for term in lexicon[name] if term.strip()] for name in LISTS}
    try:
        Matcher([tidy])
    except LexiconError as error:
        raise Refused(str(error)) from None
    return tidy


def set_sentiment_model(actor: Actor, project: Project, model: str) -> None:
    """Empty for the language's default. Scores by an earlier model are kept unused."""
    authorise(actor, project, Role.LEAD)
    model = chosen_model(actor, model)
    with writing(project) as locked:
        settings = settings_of(locked)
        settings.sentiment_model = model
        settings.save()
        locked.jobs.filter(name=SENTIMENT_JOB, state=Job.State.FAILED).update(state=Job.State.DONE, error="")
        announce(locked, Change.Topic.SETTINGS)


def retry_impact(actor: Actor, project: Project) -> None:
    """Runs again the counts and the sentiment model, where they failed."""
    authorise(actor, project, Role.LEAD)
    for job in project.jobs.filter(name__in=[COUNT_JOB, SENTIMENT_JOB], state=Job.State.FAILED):
        enqueue(project, job.name, Queue.HEAVY, job.key)


@transaction.atomic
def store_sentiments(model: str, chances: Mapping[int, float]) -> None:
    """By post. One that was erased meanwhile is passed over."""
    posts = Post.objects.filter(pk__in=list(chances)).values_list("pk", flat=True)
    rows = [Sentiment(post_id=post, model=model, positive=chances[post]) for post in posts]
    Sentiment.objects.bulk_create(rows, ignore_conflicts=True)


def renew_suggestions(project: Project) -> None:
    """Asks again for those of a model that knew far fewer labels. Labelling alone renews only the queue's head."""
    if (version := serving_version(project)) is None:
        return
    old = fresh_items(project).filter(silvered=False, version__examples__lt=version.examples / _STALE)
    ids = list(old.values_list("pk", flat=True))
    for batch in chunked(ids, _BATCH):
        ask_again(project, batch)
