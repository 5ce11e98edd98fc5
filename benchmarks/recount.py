"""What `benchmarks.soak` runs inside the installation, through `crisismark shell`."""

import json
from collections import Counter

from django.db import transaction

from annotate.actions.accounts import ensure_user
from annotate.actions.decisions import annotations_of
from annotate.actions.people import set_role
from annotate.actions.tallies import retally
from annotate.actions.tokens import create_token
from annotate.models import Annotation, Contribution, Item, Job, Project, Revision, Role, Tally
from annotate.queries.access import OPERATOR


def print_tokens(count: int) -> None:
    project = Project.objects.get()
    users = [ensure_user(f"simulated-{number}") for number in range(count)]
    for user in users:
        set_role(OPERATOR, project, user, Role.ANNOTATOR)
    print(json.dumps([create_token(OPERATOR, user) for user in users]))


def print_progress() -> None:
    project = Project.objects.get()
    version = project.versions.order_by("number").last()
    unfinished = Job.objects.exclude(state=Job.State.DONE)
    # The model's job goes on scoring the pool, and is well if it has learned every answer.
    stuck = [f"{job.name}: {job.state} {job.error}" for job in unfinished if job.name != "refresh" or job.error]
    print(json.dumps(stuck + ["the model is behind"] * (version is None or version.clock != project.clock)))


@transaction.atomic
def print_recount() -> None:
    project = Project.objects.select_for_update().get()
    states = Counter(project.items.values_list("state", flat=True))
    counted = {
        "item_count": states.total(),
        "decided_count": states[Item.State.DECIDED],
        "disputed_count": states[Item.State.DISPUTED] + states[Item.State.ESCALATED],
        "answer_count": Annotation.objects.count(),
    }
    wrong = [name for name, count in counted.items() if getattr(project, name) != count]
    running = _tallies()
    Tally.objects.all().delete()
    Contribution.objects.all().delete()
    for item in project.items.filter(changed__gt=0).select_related("post"):
        retally(project, item, annotations_of(item))
    wrong += ["the dashboard"] * (running != _tallies() or not running)
    stored = list(Revision.objects.values_list("key", "annotation__item", "annotation__answer"))
    print(json.dumps({"wrong": wrong, "items": counted["item_count"], "stored": stored}))
    transaction.set_rollback(True)


def _tallies() -> dict[str, object]:
    """Rounded, since sums of fractions depend on their order."""
    return {
        scope: (
            items,
            {(block, key): round(n, 4) for block in counts for key, n in counts[block].items() if round(n, 4)},
        )
        for scope, items, counts in Tally.objects.values_list("scope", "items", "counts")
    }
