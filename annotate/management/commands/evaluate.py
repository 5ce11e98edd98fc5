import json
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

from django.core.management import BaseCommand

from annotate.actions.scrutiny import ask_for_evaluation
from annotate.errors import Refused
from annotate.formats.reading import read_posts
from annotate.formats.records import Record
from annotate.formats.source import Options
from annotate.jobs.awaiting import see_through
from annotate.kinds.base import Answer
from annotate.kinds.scrutiny import scrutiny_of
from annotate.management.progress import progress_on
from annotate.management.reading_options import add_reading_options, reading_options
from annotate.management.sheet_text import sheet_text
from annotate.models import Project
from annotate.queries import evaluations
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.asking import Origin
from annotate.queries.captions import recipes_for
from annotate.queries.score_sheet import Sheet, sheet_of
from annotate.tasks.evaluate_file import evaluate_links, evaluate_posts, unseen_posts
from annotate.tasks.file_media import FileMedia
from annotate.tasks.predict import cautions, event_of_file, time_zone_of
from learning.links.evaluation import figures, table


class Command(BaseCommand):
    help = (
        "Scores a project's model on what it has not learned: a labelled file, or else the audit. "
        "With --test, trains a model of its own and scores that. It never changes the serving model."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("file", type=Path, nargs="?")
        parser.add_argument("--event", default="", help="the file's event; by default the project's only one")
        add_reading_options(parser)
        parser.add_argument("--media", action="append", default=[], type=Path, help="a folder or zip not beside it")
        parser.add_argument("--train", nargs="+", action="extend", default=[], metavar="EVENT")
        parser.add_argument("--test", nargs="+", action="extend", default=[], metavar="EVENT")
        parser.add_argument("--deep", action="store_true", help="with --train: fine-tune the encoder too")
        parser.add_argument(
            "--examples", metavar="OUTCOME", help="also list the items with this outcome, such as missed"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, slug: str, file: Path | None, **options: Any) -> None:
        self._project = project = find_project(slug)
        self._json, self._outcome = options["json"], options["examples"]
        outcomes = scrutiny_of(project.kind_name).outcomes
        if self._outcome is not None and self._outcome not in outcomes:
            raise Refused(f"Choose one of the outcomes: {', '.join(outcomes)}.")
        if file is None:
            if options["event"] or options["label_column"] or options["media"]:
                raise Refused("--event, --label-column and --media describe a file. To choose events, give --test.")
            self._on_decisions(options["train"], options["test"], deep=options["deep"])
        elif options["train"] or options["test"] or options["deep"]:
            raise Refused("Give either a file, or events to train and test on.")
        elif project.kind.by_author:
            raise Refused("A model of authors is scored on the audit, or with --train and --test. Give no file.")
        else:
            self._on_file(file, event_of_file(project, options["event"]), reading_options(options), options["media"])

    def _on_decisions(self, train: Sequence[str], test: Sequence[str], *, deep: bool) -> None:
        project = self._project
        asked = ask_for_evaluation(OPERATOR, project, train, test, deep=deep)
        if not test:
            self._caution(project.events.values_list("name", flat=True).first() or "")
        see_through(project.jobs.get(name=evaluations.JOB), progress_on(self.stderr))
        found = evaluations.evaluations_of(project).filter(pk=asked.pk).first()
        if found is None:
            raise Refused("The evaluation was cancelled, or another took its place.")
        behind = evaluations.examples_of(found, outcome=self._outcome) if self._outcome else ()
        examples = [
            {"item": one.item_id, **self._example(one.item.post.text, one.predicted, one.expected)} for one in behind
        ]
        facts = {"learned": found.learned, "left_out": found.left_out}
        self._write(evaluations.basis_of(found), facts, cast(Sheet, found.sheet), examples)

    def _on_file(self, file: Path, event: str, reading: dict[str, Any], media: Sequence[Path]) -> None:
        project = self._project
        options = Options(time_zone=time_zone_of(project, event), settings=project.options, **reading)
        posts = list(read_posts(file, project.kind_name, project.labels, options=options))
        if project.kind.fed_by:
            self._on_links(file, posts, event)
            return
        labelled = [post for post in posts if post.answer is not None]
        if not labelled:
            raise Refused(f"{file}: No post in it has a label. If a column holds them, give --label-column.")
        if not (unseen := unseen_posts(project, labelled)):
            raise Refused(f"{file}: The model learns from every labelled post in it, so none can test it.")
        self._caution(event)
        ids = {post.external_id for post in unseen}
        rows = [post for post in labelled if post.external_id in ids]  # Those that repeat an id add their media.
        captioned = FileMedia(file, media, recipes_for(project), self.stderr.write).captioned(partial(iter, rows))
        results = list(evaluate_posts(project, unseen_posts(project, list(captioned)), Origin(file, project, event)))
        marks = scrutiny_of(project.kind_name).marks
        examples = [
            {"post": post.external_id, **self._example(post.text, one.predicted, one.expected)}
            for post, one in results
            if any(mark.outcome == self._outcome for mark in marks(one.predicted, one.expected))
        ]
        left_out = len(posts) - len(unseen)
        basis = f"Left out {left_out:,} of {len(posts):,} posts, as unlabelled, learned from or repeated."
        self._write(basis, {"posts_left_out": left_out}, sheet_of(project, [one for _, one in results]), examples)

    def _on_links(self, file: Path, posts: Sequence[Record], event: str) -> None:
        if self._outcome:
            raise Refused("For links, --examples goes with the audit or with --test. For a file, use predict.")
        if not any(part.answer and part.answer["place"] for post in posts for part in post.parts):
            raise Refused(f"{file}: No mention in it is linked to a place.")
        self._caution(event)
        scores, left_out = evaluate_links(self._project, posts, event)
        if self._json:
            self.stdout.write(json.dumps({"posts_left_out": left_out, **figures(scores)}))
        else:
            self.stdout.write(f"Left out {left_out:,} of {len(posts):,} posts, as labelled in the project or repeated.")
            self.stdout.write(table(scores))

    def _caution(self, event: str) -> None:
        for caution in cautions(self._project, event):
            self.stderr.write(caution)

    def _example(self, text: str, predicted: Answer, expected: Answer) -> dict[str, Any]:
        kind = self._project.kind
        text = "" if kind.by_author else self._project.shown(text)
        ours, theirs = (kind.withhold(kind.requote(kind.tidy(answer), text)) for answer in (predicted, expected))
        return {"text": text, "predicted": ours, "expected": theirs}

    def _write(self, basis: str, facts: dict[str, int], sheet: Sheet, examples: Sequence[dict[str, Any]]) -> None:
        if self._json:
            self.stdout.write(json.dumps({**facts, **sheet, "examples": examples}))
            return
        self.stdout.write(f"{basis}\n\n{sheet_text(sheet)}")
        for one in examples:
            self.stdout.write(f"\n{one.get('post') or one['item']}: {' '.join(one['text'].split())}")
            self.stdout.write(f"  people: {_told(self._project, one['expected'])}")
            self.stdout.write(f"  model:  {_told(self._project, one['predicted'])}")


def _told(project: Project, answer: Answer) -> str:
    return "; ".join(f"{unit.wording} [{unit.label}]".strip() for unit in project.kind.units(answer)) or "nothing"
