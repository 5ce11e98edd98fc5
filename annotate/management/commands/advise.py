import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.silver import ask_for_curve
from annotate.jobs.awaiting import see_through
from annotate.models import Curve
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.advice import advise, points_of


class Command(BaseCommand):
    help = "Measures the learning curve on the audit, and says whether more labelling is worth it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        project = find_project(slug)
        see_through(ask_for_curve(OPERATOR, project))
        curve = Curve.objects.get(project=project)
        advice, points = advise(project, curve), points_of(curve)
        tuned = None if curve.tuned_right is None else curve.tuned_right / curve.audited
        if options["json"]:
            report = {
                "audited": curve.audited,
                "curve": [{"labels": n, "right": at.value, "low": at.low, "high": at.high} for n, at in points.items()],
                "gain": curve.gain and dict(zip(("value", "low", "high"), curve.gain, strict=True)),
                "fine_tuned": tuned,
                "verdict": advice.verdict,
                "advice": f"{advice.headline}. {advice.reason}",
            }
            self.stdout.write(json.dumps(report))
            return
        if points:
            self.stdout.write(f"Labels  Wholly right, of {curve.audited:,} audit answers")
        for labels, point in points.items():
            self.stdout.write(f"{labels:6,}  {point.value:.0%} ({point.low:.0%} to {point.high:.0%})")
        if tuned is not None:
            self.stdout.write(f"That is the pretrained encoder. The fine-tuned one gets {tuned:.0%} wholly right.")
        self.stdout.write(f"{advice.headline}. {advice.reason}")
        if advice.audit:
            self.stdout.write(f"To collect them: crisismark silver {slug} --collect {advice.audit}")
