import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotate.errors import Refused
from annotate.formats.label_sets import preset_of
from annotate.formats.source import Options
from annotate.management.reading_options import add_reading_options, reading_options
from annotate.models import Project
from annotate.tasks.learners import kind_learner
from annotate.tasks.simulate import default_learner, read_examples
from learning.simulation import simulate
from learning.strategies import STRATEGIES


class Command(BaseCommand):
    help = "Replays a labelled file through the active loop, and prints the score on another as labels are added."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--kind", required=True)
        parser.add_argument("--pool", required=True, type=Path, help="labelled posts to pick from")
        parser.add_argument("--test", required=True, type=Path, help="labelled posts to score on")
        parser.add_argument("--strategy", default="active", choices=STRATEGIES)
        parser.add_argument("--budget", default=100, type=int, help="how many labels to ask for")
        parser.add_argument("--seed", default=0, type=int)
        parser.add_argument("--language", default=Project.Language.ENGLISH, choices=Project.Language.values)
        parser.add_argument("--encoder", default="", help="a hub name or folder, in place of the language's default")
        add_reading_options(parser)
        parser.add_argument("--media", action="append", default=[], type=Path, help="a folder or zip not beside them")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, kind: str, budget: int, seed: int, **options: Any) -> None:
        if budget < 1 or seed < 0:
            raise Refused("The budget must be at least 1, and the seed at least 0.")
        paths, reading = [options["pool"], options["test"]], Options(**reading_options(options))
        start = preset_of(paths, kind, reading)
        pool, test = (read_examples(path, kind, self.stderr.write, start, reading, options["media"]) for path in paths)
        learner = default_learner(kind, options["language"], options["encoder"], start)
        strategy, score = STRATEGIES[options["strategy"]], kind_learner(kind).score
        curve = simulate(learner, strategy, pool, test, score, budget=budget, seed=seed)
        if options["json"]:
            self.stdout.write(json.dumps({"curve": [point._asdict() for point in curve]}))
        else:
            for point in curve:
                self.stdout.write(f"{point.labels:>6,} labels  {point.score:.3f}")
