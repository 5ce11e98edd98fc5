"""What a person should do next, in words, and where."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.models import Event, Import, Job, Project
from annotate.queries.chains import PAST_JOB, upstream_of
from annotate.queries.standing import Standing, by_event
from annotate.queries.tuning import JOB as TUNING_JOB
from annotate.retelling import retold


class Urgency(IntEnum):
    """The most useful first: what holds up others, then what spares effort, then the work itself."""

    MEND = auto()
    SET_UP = auto()
    SETTLE = auto()
    CONCLUDE = auto()
    TEACH = auto()
    LABEL = auto()
    REFINE = auto()
    WATCH = auto()


class Task(NamedTuple):
    urgency: Urgency
    action: str
    address: str
    about: Project | Event
    reason: str = ""

    @property
    def is_trouble(self) -> bool:
        return self.urgency == Urgency.MEND


def agenda(standings: Sequence[Standing]) -> list[Task]:
    tasks = [
        task
        for event, chain in by_event(standings)
        for task in (*(_of_event(event, chain) if event else ()), *(task for one in chain for task in tasks_in(one)))
    ]
    return sorted(tasks, key=lambda task: task.urgency)


def tasks_in(standing: Standing) -> list[Task]:
    tasks = [*_reviewing(standing), *filter(None, [labelling(standing)])]
    if standing.member.is_lead:
        tasks += [*_mending(standing), *_leading(standing)]
    return sorted(tasks, key=lambda task: task.urgency)


def labelling(standing: Standing) -> Task | None:
    project, count = standing.project, standing.to_label
    if not count:
        return None
    urgency, reason, sieves = Urgency.LABEL, "", project.sieves.all()
    if project.audit_wanted:
        urgency, count = Urgency.TEACH, min(count, project.audit_wanted)
        reason = _("A lead has asked for these. They come with no suggestion, and measure the model.")
    elif standing.to_teach:
        urgency, count = Urgency.TEACH, min(count, standing.to_teach)
        reason = _("These teach the model which posts matter, so that it can sift the rest.")
    elif sieves and all(sieve.by_model or sieve.awaited for sieve in sieves):
        urgency, reason = Urgency.REFINE, _("The model has enough labels to sift by. More would make it surer.")
    action = ngettext("Label {count:,} {noun}", "Label {count:,} {nouns}", count)
    action = action.format(count=count, noun=project.kind.noun, nouns=project.kind.nouns)
    return Task(urgency, action, reverse("label", args=[project.slug]), project, reason)


def _reviewing(standing: Standing) -> Iterator[Task]:
    project = standing.project
    for queue, count in standing.to_review.items():
        action = {
            "disputed": ngettext("Settle {count:,} dispute", "Settle {count:,} disputes", count),
            "escalated": ngettext("Settle {count:,} escalation", "Settle {count:,} escalations", count),
            "flagged": ngettext("Look at {count:,} flag", "Look at {count:,} flags", count),
            "fixes": ngettext("Review {count:,} fix", "Review {count:,} fixes", count),
        }[queue]
        address = f"{reverse('review', args=[project.slug])}?queue={queue}"
        yield Task(Urgency.SETTLE, action.format(count=count), address, project)


def _mending(standing: Standing) -> Iterator[Task]:
    project = standing.project
    for job in [job for job in standing.jobs if job.state == Job.State.FAILED][:1]:
        public = job.name == PAST_JOB and standing.member.user.is_superuser
        address = reverse("past-events") if public else reverse("project", args=[project.slug])
        yield Task(Urgency.MEND, _("A job failed: see why"), address, project, retold(job.error))
    for upload in [each for each in standing.imports if each.state == Import.State.UPLOADED][-1:]:
        reason = _("{file} is uploaded, and waits for you to confirm how it is read.").format(file=upload.name)
        address = reverse("import-report", args=[project.slug, upload.pk])
        yield Task(Urgency.SET_UP, _("Check the import"), address, project, reason)


def _leading(standing: Standing) -> Iterator[Task]:
    project = standing.project
    if not project.item_count:
        filling = any(job.name not in ("refresh", TUNING_JOB) for job in standing.jobs)
        if not (upstream_of(project) or standing.imports or filling):
            events = project.events.all()
            if len(events) == 1 and not project.kind.fed_by:
                address = f"{reverse('event-overview', args=[events[0].pk])}#posts"
            else:
                address = reverse("import", args=[project.slug])
            yield Task(Urgency.SET_UP, _("Add posts"), address, project, _("There is nothing to label yet."))
    elif standing.is_finished:
        if not standing.is_released:
            reason = _("Nothing is left for people to label.")
            yield Task(Urgency.CONCLUDE, _("Cut a release"), reverse("releases", args=[project.slug]), project, reason)
    elif standing.audit_is_in:
        reason = _("The audit answers that it needed are in.")
        address = reverse("stopping", args=[project.slug])
        yield Task(Urgency.CONCLUDE, _("Ask for silver again"), address, project, reason)
    elif not standing.silver and standing.advice and standing.advice.verdict == "stop":
        reason = _("The model advises stopping: more labels would teach it little.")
        address = reverse("stopping", args=[project.slug])
        yield Task(Urgency.CONCLUDE, _("Let the model label the rest"), address, project, reason)


def _of_event(event: Event, chain: Sequence[Standing]) -> Iterator[Task]:
    first = chain[0]
    untouched = not any(each.project.answer_count or each.is_past for each in chain)
    if untouched and first.member.is_lead and first.project.item_count and first.is_alone:
        address = f"{reverse('event-overview', args=[event.pk])}#people"
        yield Task(Urgency.SET_UP, _("Invite people"), address, event, _("You are the only one here so far."))
    mapped = [each for each in chain if each.sees_map]
    if any(each.member.is_responder or each.project.answer_count for each in mapped):
        yield Task(Urgency.WATCH, _("Open the situation map"), reverse("event-map", args=[event.pk]), event)
