"""An event's projects as steps: what each is waiting for, and what can be done there."""

from collections.abc import Iterator
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.actions.importing import JOB as IMPORT_JOB
from annotate.models import Import, Job
from annotate.queries.chains import PAST_JOB
from annotate.queries.events import indexed
from annotate.queries.review import queued
from annotate.queries.sifting import labels_learned
from annotate.queries.silver import silver_count
from annotate.queries.standing import Standing
from annotate.queries.status import model_status
from annotate.queries.tuning import JOB as TUNING_JOB
from annotate.queries.tuning import past_projects, serving_model
from annotate.retelling import retold
from annotate.web.agenda import Task, tasks_in


class Note(NamedTuple):
    text: str
    tone: str = ""  # Of a notice: "warning" or "error".
    job: Job | None = None  # Whose progress it shows.
    link: tuple[str, str] | None = None  # Words and address.


class Step(NamedTuple):
    standing: Standing
    notes: list[Note]
    tasks: list[Task]


def step_of(standing: Standing) -> Step:
    notes = [*_arrivals(standing)]
    if standing.member.is_lead:
        notes += [*_imports(standing), *_work(standing), *_learning(standing), *_outcome(standing)]
    return Step(standing, notes, tasks_in(standing))


def _arrivals(standing: Standing) -> Iterator[Note]:
    project, lead = standing.project, standing.member.is_lead
    if sieve := getattr(project, "sieve", None):
        source = sieve.source
        link = (_("Change the sieve"), reverse("settings-sieve", args=[project.slug])) if lead else None
        if sieve.awaited and source.decided_count < source.item_count:
            text = _(
                "The sieve is still untaught: it has learned {learned:,} of {awaited:,} labels. Until then posts "
                "arrive as people decide them, and none is held back on a guess."
            )
            learned = min(labels_learned(source), sieve.awaited)
            yield Note(text.format(learned=learned, awaited=sieve.awaited), link=link)
        elif not (project.feed or project.kind.by_author) and (count := source.item_count - project.item_count) > 0:
            text = ngettext(
                "The sieve has not let {count:,} post through. It stays in the event, and can still pass.",
                "The sieve has not let {count:,} posts through. They stay in the event, and can still pass.",
                count,
            )
            yield Note(text.format(count=count), link=link)
        elif not project.item_count:
            yield Note(_("Posts arrive here as the sieve lets them through."), link=link)
    if feed := project.feed:
        if not standing.to_label and (not project.item_count or feed.decided_count < feed.item_count):
            yield Note(_("They arrive here as posts are decided in “{step}”.").format(step=feed.kind.title))
        if lead and silver_count(feed):
            yield Note(_("Only what people decided arrives here, and no silver."))
    if lead and project.kind.reads_event and (event := project.events.filter(onset=None).first()):
        link = _("Set the onset"), reverse("event", args=[project.slug, event.pk])
        yield Note(_("The model measures posts against the onset, and the event has none."), "warning", link=link)
    if lead and project.kind.by_author and (event := project.events.first()) and not indexed(event, "zones").features:
        link = _("Onset, impact sites and evacuation zones"), reverse("event", args=[project.slug, event.pk])
        text = _("“{event}” has no evacuation zones, so none of its authors is vulnerable.").format(event=event)
        yield Note(text, link=link)


def _imports(standing: Standing) -> Iterator[Note]:
    last = standing.project.imports.order_by("pk").last()
    if last is None:
        return
    link = _("See the report"), reverse("import-report", args=[standing.project.slug, last.pk])
    if last.state == Import.State.FAILED:
        yield Note(retold(last.error), "error", link=link)
    elif last.state == Import.State.DONE and (count := last.rejected):
        text = ngettext("{count:,} row of {file} was rejected.", "{count:,} rows of {file} were rejected.", count)
        yield Note(text.format(file=last.name, count=count), "warning", link=link)
    elif last.state == Import.State.DONE and last.notes:
        yield Note(_("{file} was imported, with notes.").format(file=last.name), link=link)


def _work(standing: Standing) -> Iterator[Note]:
    """A failed job is a task, and the model's own is shown only while it has far to go."""
    for job in standing.jobs:
        if job.state == Job.State.FAILED:
            continue
        if job.done < job.total or (job.state == Job.State.RUNNING and job.name != "refresh"):
            yield Note(retold(job.activity) or _("Starting"), job=job)
        elif job.name == IMPORT_JOB:
            yield Note(_("The posts are waiting to be imported"), job=job)
    if standing.project.item_count and (model := model_status(standing.member))["state"] == "starting":
        yield Note(model["message"])


def _learning(standing: Standing) -> Iterator[Note]:
    project = standing.project
    if not (sources := past_projects(project)):
        return
    names = {"sources": ", ".join(source.name for source in sources)}
    link = _("Models"), reverse("models", args=[project.slug])
    theirs = Job.objects.filter(project__in=sources, name__in=[PAST_JOB, TUNING_JOB]).exclude(state=Job.State.DONE)
    if serving_model(project):
        yield Note(_("Its model is fine-tuned, and learns from {sources}.").format(**names), link=link)
    elif failed := theirs.filter(name=PAST_JOB, state=Job.State.FAILED).first():
        mend = (_("Past events"), reverse("past-events")) if standing.member.user.is_superuser else None
        yield Note(_("{project} could not be brought in.").format(project=failed.project), "warning", link=mend)
    elif (ahead := theirs.exclude(state=Job.State.FAILED)) or any(job.name == TUNING_JOB for job in standing.jobs):
        yield Note(_("It is learning from {sources}. Nobody need wait for that.").format(**names), link=link)
        for job in ahead.filter(state=Job.State.RUNNING):
            yield Note(f"{job.project}: {retold(job.activity)}", job=job)


def _outcome(standing: Standing) -> Iterator[Note]:
    slug = standing.project.slug
    if not standing.to_label and (count := queued(standing.project, "waiting").count()):
        text = ngettext(
            "{count:,} answer waits for someone else’s opinion. Invite them, or settle it yourself.",
            "{count:,} answers wait for someone else’s opinion. Invite them, or settle these yourself.",
            count,
        )
        link = _("Review"), f"{reverse('review', args=[slug])}?queue=waiting"
        yield Note(text.format(count=count), link=link)
    if (advice := standing.advice) and advice.verdict != "stop":
        yield Note(_("Advice on stopping: {advice}.").format(advice=advice.headline))
    if release := standing.release:
        link = release.name, reverse("release", args=[slug, release.name])
        yield Note(_("The latest release:"), link=link)
