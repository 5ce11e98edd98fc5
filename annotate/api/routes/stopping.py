"""When to stop labelling, and silver: the model's labels for the rest, at a precision that the audit supports."""

from typing import Annotated, TypedDict

from annotate.actions import silver
from annotate.api.routing import route
from annotate.api.shapes import Rules, expose
from annotate.models import Certificate, Curve, Job, Member, Role
from annotate.queries.advice import Advice, advise, curve_of, outcome_of, points_of
from annotate.queries.silver import latest_request, silver_count, standing_certificate

Precision = Annotated[float, Rules(min_value=silver.LEAST_PRECISION, max_value=silver.MOST_PRECISION)]
expose(Curve, "audited measured_at gain tuned_right", points=points_of)
expose(Certificate, "precision loose state created_at threshold audited supporting wrong more", outcome=outcome_of)


class Stopping(TypedDict):
    curve: Curve | None
    advice: Advice | None


class Silver(TypedDict):
    count: int
    standing: Annotated[Certificate | None, Rules(help_text="The promise under which the silver was labelled.")]
    latest: Certificate | None


class ItemCount(TypedDict):
    items: int


@route("GET", "stopping/", Role.LEAD)
def get_stop_advice(member: Member) -> Stopping:
    """The learning curve as it was last measured, and what follows from it."""
    curve = curve_of(member.project)
    return {"curve": curve, "advice": advise(member.project, curve) if curve else None}


@route("POST", "stopping/measure/", Role.LEAD, status=202)
def measure_curve(member: Member) -> Job:
    """Measures the curve again."""
    return silver.ask_for_curve(member.user, member.project)


@route("POST", "stopping/audit/", Role.LEAD)
def collect_audit(member: Member, count: int) -> ItemCount:
    """Makes the next `count` new items audit items, and says how many the pool can give."""
    return {"items": silver.collect_audit(member.user, member.project, count)}


@route("GET", "silver/", Role.LEAD)
def get_silver(member: Member) -> Silver:
    """How much there is, and what came of the latest request. `items/?view=silver` lists it."""
    project = member.project
    return {
        "count": silver_count(project),
        "standing": standing_certificate(project),
        "latest": latest_request(project),
    }


@route("POST", "silver/", Role.LEAD, status=202)
def ask_for_silver(member: Member, precision: Precision, loose: bool = False) -> Certificate:
    """Each different request makes the next one's test stricter. For mentions, `loose` leaves their types aside."""
    return silver.ask_for_silver(member.user, member.project, precision, loose=loose)


@route("DELETE", "silver/", Role.LEAD)
def withdraw_silver(member: Member) -> ItemCount:
    """Stops any request, and says how many items go back to the queue."""
    return {"items": silver.withdraw_silver(member.user, member.project)}
