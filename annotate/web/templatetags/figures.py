"""Shows a figure with its interval and n, as a link to the items behind it."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotate.kinds.scoreboard import Measure
from annotate.models import Project
from annotate.queries.agreement import Slice
from learning.agreement_intervals import Estimate

register = template.Library()


@register.simple_tag
def behind(project: Project, scope: str, measure: str = "") -> str:
    query = {"scope": scope, "measure": measure} if measure else {"scope": scope}
    return f"{reverse('dashboard-items', args=[project.slug])}?{urlencode(query)}"


@register.simple_tag
def figure(project: Project, part: Slice, measure: str) -> str:
    link = behind(project, part.tally.scope, measure)
    return linked_estimate(part.figures[measure], link, percent=part.scoreboard.measures[measure].percent)


@register.simple_tag
def linked_estimate(estimate: Estimate, link: str, percent: bool = False) -> str:
    value, interval, bar = _("undefined"), "", ""
    if estimate.value is not None and estimate.low is not None and estimate.high is not None:
        numbers = estimate.value, estimate.low, estimate.high
        value, low, high = (f"{number:z.0%}" if percent else f"{number:z.2f}" for number in numbers)
        interval = (_("{low} to {high}").format(low=low, high=high) if estimate.low < 0 else f"{low}–{high}") + ", "
        # Attributes, because the Content Security Policy forbids inline styles. The scale runs from 0 to 1.
        bar = format_html(
            '<svg aria-hidden="true"><line class="scale" x2="100%" y1="50%" y2="50%"/>'
            '<line x1="{1}" x2="{2}" y1="50%" y2="50%"/><circle cx="{0}" cy="50%" r="4"/></svg>',
            *(f"{max(0, number):.1%}" for number in numbers),
        )
    return format_html(
        '<a class="figure{}" href="{}"><b>{}</b> {}<small>{}n&nbsp;=&nbsp;{}</small></a>',
        "" if bar else " undefined",
        link,
        value,
        bar,
        interval,
        f"{estimate.n:,}",
    )


@register.filter
def measures(part: Slice, names: Iterable[str]) -> list[tuple[str, Measure]]:
    """Those of the named measures that the slice has."""
    return [(name, part.scoreboard.measures[name]) for name in names if name in part.figures]


@register.filter
def columns(part: Slice | None, wide: bool) -> list[tuple[str, Measure]]:
    return measures(part, part.scoreboard.wide_columns if wide else part.scoreboard.columns) if part else []


@register.filter
def why_no_kappa(part: Slice) -> str:
    name, reason = part.scoreboard.kappa
    return str(reason) if part.figures[name].n and part.figures[name].value is None else ""


@register.filter
def rate(hourly: float) -> str:
    return f"{hourly:,.0f}" if hourly >= 10 else f"{hourly:.2g}"


@register.filter
def moment(when: datetime | None) -> str:
    """A forecast time, no finer than is useful so far ahead."""
    if when is None:
        return _("years away")
    return format_date(when, "j M, H:i" if when - timezone.now() < timedelta(days=2) else "j M Y")
