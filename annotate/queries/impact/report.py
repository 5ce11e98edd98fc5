"""Lays assessments out for the templates that the page and the event's report share. Charts are inline SVG."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from more_itertools import chunked

from annotate.queries.crisis_map.scope import Scope
from annotate.queries.impact.assessment import CAVEAT, Impact, Window, assess
from annotate.queries.impact.settings import assessable
from annotate.queries.impact.tables import level_rows
from annotate.retelling import retold

FEWEST_IN_BAR = 5
_MOST_BARS = 96
_LEFT, _WIDTH, _FLOOR, _HEIGHT = 48, 420, 130, 120  # As in templates/impact/chart.html.


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    series: str
    title: str


class Chart(NamedTuple):
    bars: list[Bar]
    top: str
    ticks: list[tuple[float, int]]


def report_context(scope: Scope) -> dict[str, Any] | None:
    impacts = [
        assess(project, scope.event, Window(), patient=True) for project in scope.projects if assessable(project)
    ]
    return laid_out(impacts) if impacts else None


def laid_out(impacts: Sequence[Impact]) -> dict[str, Any]:
    """The assessments share one window, and their volumes one scale."""
    step = ceil(impacts[0].window.hours / _MOST_BARS)
    volumes = [_binned(impact, step, "decided", "model", "posts") for impact in impacts]
    top = max((posts for bins in volumes for *__, posts in bins), default=0) or 1
    panels = []
    for impact, bins in zip(impacts, volumes, strict=True):
        stacks = [{"decided": a / top, "model": b / top, "unlabelled": (n - a - b) / top} for a, b, n in bins]
        titles = [
            _("{posts:,} posts, {decided:,} decided, {model:,} by the model").format(posts=n, decided=a, model=b)
            for a, b, n in bins
        ]
        felt = _binned(impact, step, "negative", "positive")
        shares = [{"negative": a / (a + b), "positive": b / (a + b)} if a + b >= FEWEST_IN_BAR else {} for a, b in felt]
        scored = impact.sentiment.positive + impact.sentiment.negative
        panels.append(
            {
                "of": impact,
                "levels": [row | {"name": retold(row["name"])} for row in level_rows(impact)],
                "volume": _chart(impact, step, stacks, titles, f"{top:,}"),
                "sentiment": _chart(
                    impact,
                    step,
                    shares,
                    [_("{negative:,} negative, {positive:,} positive").format(negative=a, positive=b) for a, b in felt],
                    "100%",
                ),
                "scored": scored,
                "negative": impact.sentiment.negative / scored if scored else None,
            }
        )
    return {"panels": panels, "step": step, "caveat": CAVEAT, "fewest": FEWEST_IN_BAR}


def _binned(impact: Impact, step: int, *names: str) -> list[list[int]]:
    return [[sum(getattr(hour, name) for hour in group) for name in names] for group in chunked(impact.hourly, step)]


def _chart(impact: Impact, step: int, stacks: Sequence[dict[str, float]], titles: Sequence[str], top: str) -> Chart:
    width, start = _WIDTH / max(1, len(stacks)), impact.window.start

    def bars() -> Iterator[Bar]:
        for at, (stack, title) in enumerate(zip(stacks, titles, strict=True)):
            y = float(_FLOOR)
            for series, share in stack.items():
                y -= share * _HEIGHT
                if share:
                    x, y_, wide, high = (round(n, 2) for n in (_LEFT + at * width, y, 0.85 * width, share * _HEIGHT))
                    yield Bar(
                        x,
                        y_,
                        wide,
                        high,
                        series,
                        _("Hour {hour}: {counts}").format(hour=start + at * step, counts=title),
                    )

    marked = range(0, len(stacks) + 1, ceil(len(stacks) / 8) or 1)
    return Chart(list(bars()), top, [(round(_LEFT + at * width, 2), start + at * step) for at in marked])
