import json
from argparse import ArgumentParser
from dataclasses import asdict, replace
from typing import Any

from django.core.management import BaseCommand
from django.core.serializers.json import DjangoJSONEncoder

from annotate.actions.impact import renew_suggestions, set_sentiment_model
from annotate.errors import Refused
from annotate.jobs.awaiting import see_through
from annotate.management.progress import progress_on
from annotate.models import Event, Project
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.impact.assessment import CAVEAT, Impact, Window, assess
from annotate.queries.impact.counting import FIRST_HOURS
from annotate.queries.impact.settings import require_assessable
from annotate.queries.impact.tables import TABLES, level_rows
from annotate.queries.models import fresh_items
from annotate.queries.tuning import serving_model
from annotate.tasks.sentiment import score_window
from annotate.tasks.train import train
from learning.impact.matching import LEVELS, RULES

_SUMMED = ("levels", "decided_levels", "model_levels", "unfiltered_levels")


class Command(BaseCommand):
    help = "Assesses each event's impact: volume, sentiment, and four levels of physical impact by keyword."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        shape = parser.add_mutually_exclusive_group()
        shape.add_argument("--json", action="store_true", dest="as_json")
        shape.add_argument("--csv", choices=list(TABLES), help="print this table")
        parser.add_argument("--event", action="append", default=[], help="only this one; may be repeated")
        parser.add_argument("--start", type=int, default=0, help="hours after the onset")
        parser.add_argument("--hours", type=int, default=FIRST_HOURS)
        parser.add_argument("--rule", choices=list(RULES), default="highest", help="which of a post's levels counts")
        parser.add_argument(
            "--sample", type=int, default=1000, help="posts per event to read for sentiment; 0 for none"
        )
        parser.add_argument("--sentiment-model", help="from now on use this hub name or folder; empty for the default")
        parser.add_argument("--no-training", action="store_true", help="take the model's suggestions as they stand")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        project = find_project(slug)
        require_assessable(OPERATOR, project)
        window = Window(options["start"], options["hours"], options["rule"])
        events = {event.name: event for event in project.events.all()}
        if unknown := set(options["event"]) - set(events):
            raise Refused(f"The project has no event “{min(unknown)}”. It has: {', '.join(events) or 'none'}.")
        if options["sentiment_model"] is not None:
            set_sentiment_model(OPERATOR, project, options["sentiment_model"])
        notes = [str(CAVEAT), *([] if options["no_training"] else self._suggest(project))]
        if not project.item_count:
            notes.append(f"There are no posts. Add some with: crisismark import_posts {slug} FILE")
        names = dict.fromkeys(options["event"] or events)
        impacts = [_assess(project, events[name], window, options["sample"]) for name in names]
        if options["as_json"]:
            sums = {name: {n: sum(getattr(one, name)[n] for one in impacts) for n in LEVELS} for name in _SUMMED}
            whole = {**sums, "notes": notes, "events": [asdict(impact) for impact in impacts]}
            self.stdout.write(json.dumps(whole, cls=DjangoJSONEncoder))
        elif options["csv"]:
            self.stdout.write(b"".join(TABLES[options["csv"]](impacts)).decode(), ending="")
        else:
            self.stdout.write("\n\n".join([*map(_described, impacts), "\n".join(notes)]))

    def _suggest(self, project: Project) -> list[str]:
        """Has the model label what people have not, and says why if it cannot."""
        if not fresh_items(project).exists() or not (project.clock or serving_model(project)):
            return []
        try:
            train(project, progress_on(self.stderr))
            renew_suggestions(project)
            see_through(project.jobs.get(name="refresh"), progress_on(self.stderr))
        except Refused as refusal:
            return [f"The model could not label the remaining posts. {refusal}"]
        return []


def _assess(project: Project, event: Event, window: Window, sample: int) -> Impact:
    error = ""
    try:
        score_window(project, event, window, sample)
    except Refused as refusal:
        error = str(refusal)
    impact = assess(project, event, window, patient=True)
    return replace(impact, sentiment=replace(impact.sentiment, error=error))


def _described(impact: Impact) -> str:
    posts, felt, window = impact.posts, impact.sentiment, impact.window
    lines = [
        f"{impact.event}, hours {window.start} to {window.start + window.hours}: {posts['posts']:,} posts, "
        f"{posts['unrelated']:,} unrelated, {posts['loss']:,} loss descriptions",
        f"{'Level':<26}{'Loss descriptions':>18}{'Decided':>9}{'Model':>9}{'Unfiltered':>16}",
        *(
            f"{row['level']} {row['name']:<24}{row['posts']:>13,}{row['share'] or 0:>5.0%}{row['decided']:>9,}"
            f"{row['model']:>9,}{row['unfiltered_posts']:>11,}{row['unfiltered_share'] or 0:>5.0%}"
            for row in level_rows(impact)
        ),
        f"Sentiment: {felt.negative:,} negative, {felt.positive:,} positive, {felt.unscored:,} not read. {felt.error}",
    ]
    return "\n".join([*lines, *impact.notes])
