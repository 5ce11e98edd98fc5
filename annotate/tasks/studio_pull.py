"""Brings a project of a running Label Studio in, through the reader and the import that its export would take."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import orjson
from django.conf import settings

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import event_for_import
from annotate.actions.studio_projects import create_from_config, name_annotators, remember_partner, take_labels
from annotate.actions.studio_transfers import Order
from annotate.errors import Refused
from annotate.formats.studio_config import read_config
from annotate.jobs.running import Attempt
from annotate.models import Import, Project
from annotate.queries.access import Actor
from annotate.queries.studio_projects import partner_number
from annotate.tasks.studio_client import Partner, connected

EVENT = "crisismark_event"  # In the data of a pushed task, so that it comes back to its own event.
_REPORT_EVERY = 500

Report = Callable[[str, int, int], object]  # (activity, done, total)


def run(attempt: Attempt) -> None:
    order, project = Order.of(attempt.job), attempt.project
    event = project.events.filter(pk=order.event).first()
    with connected(settings.STUDIO_URL, settings.STUDIO_TOKEN) as partner:
        imports = pull(order.actor, partner, project.slug, order.number, event.name if event else "", attempt.report)
    posts, answers = sum(each.added for each in imports), sum(each.annotations for each in imports)
    problems = sum(each.rejected + each.notes for each in imports)
    see = f" The Import page has {problems:,} remarks." if problems else ""
    attempt.report(f"Pulled. New posts: {posts:,}. New answers and skips: {answers:,}.{see}")


def pull(actor: Actor, partner: Partner, slug: str, number: int | None, event: str, report: Report) -> list[Import]:
    """Makes the project if it is new. With no `number`, it pulls from where it last pulled or pushed."""
    project = Project.objects.filter(slug=slug).first()
    number = number or (project and partner_number(project, partner.address))
    if not number:
        raise Refused("Give the number of the project in Label Studio. It is in the address of its page.")
    theirs = partner.sdk.projects.get(id=number)
    config = read_config(xml := theirs.label_config or "")
    if project:
        take_labels(actor, project, config)
    else:
        project = create_from_config(
            actor, theirs.title or slug, xml, slug=slug, guideline=theirs.expert_instruction or ""
        )
    remember_partner(actor, project, partner.address, number)

    with TemporaryDirectory(prefix="crisismark-pull-") as folder:
        events, paths = list(project.events.values_list("name", flat=True)), {}
        with ExitStack() as stack:
            files: dict[str, IO[bytes]] = {}
            for done, task in enumerate(partner.tasks(number)):
                own = task["data"].pop(EVENT, None)
                name = own if own in events else event
                if name not in files:
                    paths[name] = Path(folder, str(len(files)), f"Label Studio project {number}")
                    paths[name].parent.mkdir()
                    files[name] = stack.enter_context(paths[name].open("wb"))
                files[name].write(orjson.dumps(task | {"predictions": []}, option=orjson.OPT_APPEND_NEWLINE))
                if done % _REPORT_EVERY == 0:
                    report("Fetching tasks", done, theirs.task_number or 0)
        # All are settled first, since an event may be refused, or made by another's import.
        named = {path: event_for_import(actor, project, name).name for name, path in paths.items()}
        imports = [
            import_file(
                actor,
                project,
                path,
                Choices(event_name=name, columns={"text": config.field}),
                lambda done, total: report("Importing", done, total),
            )
            for path, name in named.items()
        ]
    # An e-mail address would be the only other name, and it is not needed to tell people apart.
    names = {
        each.id: f"{each.first_name or ''} {each.last_name or ''}".strip() or each.username
        for each in partner.sdk.users.list()
    }
    name_annotators(actor, project, {pk: name for pk, name in names.items() if pk and name})
    return imports
