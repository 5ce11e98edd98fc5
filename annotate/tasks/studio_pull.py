"""Brings a project of a running Label Studio in, through the reader and the import that its export would take."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import orjson
from django.conf import settings
from django.utils.translation import gettext as _

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import event_for_import
from annotate.actions.studio_projects import create_from_config, name_annotators, remember_partner, take_labels
from annotate.actions.studio_transfers import Order
from annotate.errors import Refused
from annotate.formats.studio_config import Config, read_config
from annotate.jobs.running import Attempt
from annotate.kinds.categories.columns import NONE_APPLIES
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
    said = _("Pulled. New posts: {posts:,}. New answers and skips: {answers:,}.").format(posts=posts, answers=answers)
    remarks = _("The Import page has {problems:,} remarks.").format(problems=problems)
    attempt.report(f"{said} {remarks}" if problems else said)


def pull(actor: Actor, partner: Partner, slug: str, number: int | None, event: str, report: Report) -> list[Import]:
    """Makes the project if it is new. With no `number`, it pulls from where it last pulled or pushed."""
    project = Project.objects.filter(slug=slug).first()
    number = number or (partner_number(project, partner.address) if project else None)
    if not number:
        raise Refused(_("Give the number of the project in Label Studio. It is in the address of its page."))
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
                files[name].write(_row(task, config))
                if done % _REPORT_EVERY == 0:
                    report(_("Fetching tasks"), done, theirs.task_number or 0)
        # All are settled first, since an event may be refused, or made by another's import.
        named = {path: event_for_import(actor, project, name).name for name, path in paths.items()}
        imports = [
            import_file(
                actor,
                project,
                path,
                Choices(event_name=name, columns={"text": config.field}),
                lambda done, total: report(_("Importing"), done, total),
            )
            for path, name in named.items()
        ]
    name_annotators(actor, project, {each.id: name for each in partner.sdk.users.list() if (name := _name(each))})
    return imports


def _row(task: dict[str, Any], config: Config) -> bytes:
    """It says what the reader would otherwise have to guess from a file's first answers."""
    if config.multiple and any(not (each["result"] or each.get("was_cancelled")) for each in task["annotations"] or []):
        task["data"][NONE_APPLIES] = True
    return orjson.dumps(task | {"predictions": [], "usual_type": config.type}, option=orjson.OPT_APPEND_NEWLINE)


def _name(user: Any) -> str:
    """Many accounts have only an e-mail address."""
    return (
        f"{user.first_name or ''} {user.last_name or ''}".strip() or user.username or (user.email or "").split("@")[0]
    )
