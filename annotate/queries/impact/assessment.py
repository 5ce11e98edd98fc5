"""An event's impact over a window of hours."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.errors import Refused
from annotate.models import Event, ImpactCount, Job, Project
from annotate.privacy import mask
from annotate.queries.impact.counting import EXAMPLES, FIRST_HOURS, HOUR, UNTIMED, counts_of, has_learned, stamp_of
from annotate.queries.impact.settings import SENTIMENT_JOB, matcher_of, sentiment_model
from learning.impact.matching import LEVELS, RULES

CAVEAT = gettext_lazy("This reflects what people posted, not a survey. Places with no power or signal post least.")
FEWEST = 30
MOST_HOURS = 24 * 90
LATEST_START = 24 * 3650
_SOURCES = ("decided", "model")
_TRIED = 50  # Examples of a level, many of which may be copies.


@dataclass(frozen=True)
class Window:
    start: int = 0  # Hours after onset.
    hours: int = FIRST_HOURS
    rule: str = "highest"

    def __post_init__(self) -> None:
        if not 1 <= self.hours <= MOST_HOURS or abs(self.start) > LATEST_START:
            raise Refused(
                _("A window lasts 1 to {most:,} hours, and starts within {latest:,} of the onset.").format(
                    most=MOST_HOURS, latest=LATEST_START
                )
            )
        if self.rule not in RULES:
            raise Refused(_("The rule is one of: {rules}.").format(rules=", ".join(RULES)))

    @property
    def takes_untimed(self) -> bool:
        """A post with no time is taken to be of the first 48 hours, but of no one hour."""
        return self.start <= 0 and self.start + self.hours >= FIRST_HOURS


@dataclass(frozen=True)
class ImpactHour:
    hour: int
    starts: datetime
    posts: int  # Without the unrelated ones.
    decided: int
    model: int
    unrelated: int
    positive: int
    negative: int


@dataclass(frozen=True)
class ImpactWords:
    text: str
    level: int | None = None  # Of a keyword.
    negated: bool = False


@dataclass(frozen=True)
class ImpactExample:
    level: str
    source: str
    words: list[ImpactWords]


@dataclass(frozen=True)
class ImpactSentiment:
    model: str
    positive: int
    negative: int
    unscored: int
    error: str


@dataclass(frozen=True)
class Impact:
    project: str
    event: str
    synthetic: bool
    onset: datetime | None  # The event's, or what stands in for it.
    window: Window
    counted_at: datetime | None  # None until a large event's first count is done.
    stale: bool
    posts: dict[str, int]
    levels: dict[str, int]  # Loss descriptions only.
    decided_levels: dict[str, int]
    model_levels: dict[str, int]
    unfiltered_levels: dict[str, int]
    too_few: bool
    sentiment: ImpactSentiment
    hourly: list[ImpactHour]
    examples: list[ImpactExample]
    notes: list[str] = field(default_factory=list)


def assess(project: Project, event: Event, window: Window, *, patient: bool = False) -> Impact:
    counts = counts_of(project, event, patient=patient) or ImpactCount()
    span = range(window.start, window.start + window.hours)
    keys = [*map(str, span), *[UNTIMED] * window.takes_untimed]
    chosen = [counts.hours[key] for key in keys if key in counts.hours]
    total: Counter[str] = Counter()
    for hour in chosen:
        total.update(hour["counts"])

    def by_level(*groups: str) -> dict[str, int]:
        return {level: sum(total[f"{group}/{window.rule}/{level}"] for group in groups) for level in LEVELS}

    levels = by_level("loss/decided", "loss/model")
    unscored = total["kept"] - total["positive"] - total["negative"]
    failed = project.jobs.filter(name=SENTIMENT_JOB, state=Job.State.FAILED).first()
    untimed = _in_hour(counts, UNTIMED)["posts"]
    outside = sum(hour["counts"]["posts"] for hour in counts.hours.values()) - total["posts"]
    impact = Impact(
        project=project.slug,
        event=event.name,
        synthetic=event.synthetic,
        onset=counts.origin,
        window=window,
        counted_at=counts.counted_at,
        stale=counts.stamp != stamp_of(project, event),
        posts={
            **{name: total[name] for name in ("posts", "decided", "model", "unlabelled", "loss", "copies")},
            **{"unrelated": total["posts"] - total["kept"], "untimed": untimed, "outside": outside},
        },
        levels=levels,
        decided_levels=by_level("loss/decided"),
        model_levels=by_level("loss/model"),
        unfiltered_levels=by_level("all"),
        too_few=sum(levels.values()) < FEWEST,
        sentiment=ImpactSentiment(
            sentiment_model(project),
            total["positive"],
            total["negative"],
            unscored,
            failed.error if failed and unscored else "",
        ),
        hourly=list(_hourly(counts, span)),
        examples=list(_examples(project, chosen, window.rule)),
    )
    impact.notes.extend(_notes(project, event, impact))
    return impact


def _in_hour(counts: ImpactCount, key: object) -> Counter[str]:
    return Counter(counts.hours.get(str(key), {}).get("counts"))


def _hourly(counts: ImpactCount, span: range) -> Iterator[ImpactHour]:
    if counts.origin is None or counts.hours.keys() <= {UNTIMED}:
        return
    for hour in span:
        n = _in_hour(counts, hour)
        volume = n["kept"], n["kept/decided"], n["kept/model"], n["posts"] - n["kept"]
        yield ImpactHour(hour, counts.origin + hour * HOUR, *volume, n["positive"], n["negative"])


def _examples(project: Project, hours: Sequence[dict[str, Any]], rule: str) -> Iterator[ImpactExample]:
    """The earliest of each level, decided ones first. Always masked, since they go into reports."""
    matcher = matcher_of(project)
    for level in reversed(LEVELS):
        found = [
            (item_id, source)
            for source in _SOURCES
            for hour in hours
            for item_id in hour["examples"].get(f"loss/{source}/{rule}/{level}", ())
        ][:_TRIED]
        texts = dict(project.items.filter(pk__in=dict(found)).values_list("pk", "post__text"))
        sources: dict[str, str] = {}
        for item_id, source in found:
            if item_id in texts and len(sources) < EXAMPLES:
                sources.setdefault(texts[item_id], source)
        for text, source in sources.items():
            shown, words, done = mask(text), [], 0
            for start, end, worth, negated in matcher.matches(text):
                words += [ImpactWords(shown[done:start]), ImpactWords(shown[start:end], worth, negated)]
                done = end
            yield ImpactExample(level, source, [*words, ImpactWords(shown[done:])])


def _notes(project: Project, event: Event, impact: Impact) -> Iterator[str]:
    posts, rated = impact.posts, sum(impact.levels.values())
    if impact.counted_at is None:
        yield _("The posts have not been counted yet.")
        return
    if impact.too_few:
        yield _(
            "Too few posts to judge by: loss descriptions with a keyword number {rated}, and it takes {least}."
        ).format(rated=rated, least=FEWEST)
    if impact.onset and not event.onset:
        yield _("The event has no onset, so hours count from the post that starts its busiest 48 hours.")
    if posts["untimed"]:
        if impact.window.takes_untimed:
            yield _("Posts with no time ({untimed:,}) count in the totals, but in no hour.").format(
                untimed=posts["untimed"]
            )
        else:
            yield _("Posts with no time ({untimed:,}) are left out of this window.").format(untimed=posts["untimed"])
    if posts["outside"]:
        yield _("Posts outside the window ({outside:,}) are left out.").format(outside=posts["outside"])
    if posts["unlabelled"]:
        yield (
            _(
                "Posts that neither a person nor the model has labelled ({unlabelled:,}) count in the volume and "
                "the unfiltered levels, but not as loss descriptions."
            ).format(unlabelled=posts["unlabelled"])
        )
        if not has_learned(project):
            yield _("The model has learned from no label yet, so it filters nothing. Label or import some posts.")
    if posts["copies"]:
        yield _("Retweets and copies ({copies:,}) count like other posts.").format(copies=posts["copies"])
    if project.language not in (Project.Language.ENGLISH, Project.Language.CHINESE):
        yield _("Keywords and negation are built in for English and Chinese only.")
