"""An assessment's tables, for pages and as CSV."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from typing import Any

from django.utils.translation import gettext_noop

from annotate.formats.spreadsheets import csv_lines
from annotate.queries.impact.assessment import Impact, ImpactHour

LEVEL_NAMES = {
    "1": gettext_noop("Not felt, or no damage"),
    "2": gettext_noop("Felt, or slight damage"),
    "3": gettext_noop("Damage or injury"),
}
LEVEL_NAMES["4"] = gettext_noop("Destruction or death")
_LEVEL_COLUMNS = ("level", "name", "posts", "share", "decided", "model", "unfiltered_posts", "unfiltered_share")


def level_rows(impact: Impact) -> Iterator[dict[str, Any]]:
    def figures(levels: dict[str, int], level: str) -> tuple[int, float | None]:
        total = sum(levels.values())
        return levels[level], round(levels[level] / total, 4) if total else None

    for level, name in LEVEL_NAMES.items():
        sources = impact.decided_levels[level], impact.model_levels[level]
        cells = level, name, *figures(impact.levels, level), *sources, *figures(impact.unfiltered_levels, level)
        yield dict(zip(_LEVEL_COLUMNS, cells, strict=True))


def levels_csv(impacts: Sequence[Impact]) -> Iterator[bytes]:
    rows = (
        {"event": impact.event, **asdict(impact.window), "too_few": impact.too_few, **row}
        for impact in impacts
        for row in level_rows(impact)
    )
    return csv_lines(["event", "start", "hours", "rule", "too_few", *_LEVEL_COLUMNS], rows)


def hourly_csv(impacts: Sequence[Impact]) -> Iterator[bytes]:
    rows = (
        {"event": impact.event, **asdict(hour), "starts": hour.starts.isoformat()}
        for impact in impacts
        for hour in impact.hourly
    )
    return csv_lines(["event", *(column.name for column in fields(ImpactHour))], rows)


TABLES = {"levels": levels_csv, "hourly": hourly_csv}
