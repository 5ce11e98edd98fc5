"""Sieves, which give a project only the posts that another lets through, and the scores behind a threshold."""

from typing import Annotated, Any, TypedDict

from django.utils.translation import gettext as _

from annotate.actions import sifting
from annotate.api.routes.projects import Slug
from annotate.api.routing import route
from annotate.api.shapes import Rules, Share, expose
from annotate.errors import NotFound
from annotate.models import Member, Role, Sieve
from annotate.queries.access import membership
from annotate.queries.scores import Passing, audit_of, passing_of, report_of, require_scores
from annotate.queries.sifting import Yield, sieve_of, yield_of
from learning.agreement_intervals import Estimate
from learning.relevance.measures import Measures

Codes = Annotated[
    tuple[str, ...], Rules(max_length=100, help_text="The source's labels that pass. None for relevance.")
]
Awaited = Annotated[
    int,
    Rules(min_value=0, max_value=10_000, help_text="`by_model` comes on once the model has learned this many labels."),
]
expose(Sieve, "threshold by_model awaited", source="source.slug", codes=list[str])


class Scores(TypedDict):
    audit: Measures
    left_out: Measures | None
    passing: Annotated[Passing, Rules(help_text="At each threshold from 0 to 1, by hundredths.")]
    recalls: Annotated[list[Estimate], Rules(help_text="At the same thresholds, on the audit stream.")]
    decays: Annotated[list[dict[str, Any] | None], Rules(help_text="With distance, and with time.")]


@route("GET", "sieve/", Role.LEAD)
def get_sieve(member: Member) -> Sieve:
    """404 if nothing is held back."""
    if sieve := sieve_of(member.project):
        return sieve
    raise NotFound(_("This project has no sieve."))


@route("PUT", "sieve/", Role.LEAD)
def set_sieve(
    member: Member,
    source: Slug,
    codes: Codes = (),
    threshold: Share = sifting.THRESHOLD,
    by_model: bool = True,
    awaited: Awaited = 0,
) -> Sieve:
    """Follows a categories or relevance project that you lead. `by_model` passes undecided posts on their score."""
    chosen = membership(member.user, source, Role.LEAD).project
    sifting.set_sieve(member.user, member.project, chosen, codes, threshold, by_model=by_model, awaited=awaited)
    return get_sieve(member)


@route("DELETE", "sieve/", Role.LEAD)
def remove_sieve(member: Member) -> None:
    """Stops sifting."""
    sifting.set_sieve(member.user, member.project, None)


@route("POST", "sieve/preview/", Role.LEAD)
def preview_sieve(
    member: Member, source: Slug, codes: Codes = (), threshold: Share = sifting.THRESHOLD, by_model: bool = True
) -> Yield:
    """How many posts would pass. Nothing is changed."""
    chosen = membership(member.user, source, Role.LEAD).project
    return yield_of(sifting.draft_sieve(member.project, chosen, codes, threshold, by_model=by_model))


@route("GET", "scores/", Role.LEAD)
def get_scores(member: Member) -> Scores:
    """For relevance: the model's accuracy, and what each threshold would let through."""
    project = member.project
    require_scores(project)
    audit, report = audit_of(project), report_of(project)
    return Scores(
        audit=audit.measures,
        left_out=report.get("left_out"),
        passing=passing_of(project),
        recalls=audit.recalls,
        decays=report.get("decays", []),
    )
