"""Impact assessment. Responders, reviewers and leads may read it, and annotators may not."""

from typing import Annotated, Literal, TypedDict

from django.http import StreamingHttpResponse

from annotate.actions import impact
from annotate.api.downloads import streamed
from annotate.api.routes.events import event_of
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules
from annotate.models import Member, Role
from annotate.queries.impact.assessment import LATEST_START, MOST_HOURS, Impact, Window
from annotate.queries.impact.counting import FIRST_HOURS
from annotate.queries.impact.settings import lexicons_of, sentiment_model

Start = Annotated[int, Rules(min_value=-LATEST_START, max_value=LATEST_START, help_text="Hours after the onset.")]
Hours = Annotated[int, Rules(min_value=1, max_value=MOST_HOURS)]
Rule = Literal["highest", "lowest"]
Language = Literal["en", "zh"]


class ImpactSetup(TypedDict):
    lexicons: dict[str, dict[str, list[str]]]
    sentiment_model: str


@route("GET", "events/<int:event_id>/impact/", Role.RESPONDER)
def get_impact(
    member: Member, event_id: Id, start: Start = 0, hours: Hours = FIRST_HOURS, rule: Rule = "highest"
) -> Impact:
    """Volume, sentiment and levels. Workers catch up while it is `stale` or posts are `unscored`: ask again."""
    return impact.watch_impact(member.user, member.project, event_of(member, event_id), Window(start, hours, rule))


@route("GET", "events/<int:event_id>/impact/csv/", Role.RESPONDER)
def download_impact(
    member: Member,
    event_id: Id,
    table: Literal["levels", "hourly"] = "levels",
    start: Start = 0,
    hours: Hours = FIRST_HOURS,
    rule: Rule = "highest",
) -> StreamingHttpResponse:
    """One table, counted up to this moment."""
    event, window = event_of(member, event_id), Window(start, hours, rule)
    lines = impact.export_impact(member.user, member.project, event, window, table)
    return streamed(lines, f"impact-{table}.csv", "text/csv")


@route("GET", "impact/", Role.LEAD)
def get_impact_setup(member: Member) -> ImpactSetup:
    """The lexicons and the sentiment model that are in use."""
    lexicons = {
        language: {name: list(terms) for name, terms in lexicon.items()}
        for language, lexicon in lexicons_of(member.project).items()
    }
    return {"lexicons": lexicons, "sentiment_model": sentiment_model(member.project)}


@route("PUT", "impact/lexicon/", Role.LEAD)
def set_lexicon(member: Member, language: Language, terms: dict[str, list[str]] | None) -> None:
    """`terms` has the lists `1` to `4` and `ignore`. Null brings the built-in lexicon back."""
    impact.set_lexicon(member.user, member.project, language, terms)


@route("PUT", "impact/sentiment-model/", Role.LEAD)
def set_sentiment_model(member: Member, model: str) -> None:
    """For administrators: a hub name or folder, or empty for the language's default."""
    impact.set_sentiment_model(member.user, member.project, model)


@route("POST", "impact/retry/", Role.LEAD)
def retry_impact(member: Member) -> None:
    """Runs the counts and the sentiment model again, where they failed."""
    impact.retry_impact(member.user, member.project)
