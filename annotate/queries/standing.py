"""Where a person stands in each of their projects. The queries are few, and none reads the pool or the decisions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import User
from django.db.models import Prefetch

from annotate.jobs.worker import is_staffed
from annotate.models import AuditDraw, Certificate, Decision, Event, Import, Item, Job, Member, Project, Release
from annotate.queries.access import open_invitations
from annotate.queries.advice import Advice, advise, curve_of
from annotate.queries.chains import PAST_JOB, in_order
from annotate.queries.crisis_map.scope import VIEWERS
from annotate.queries.namesakes import names_in_hand
from annotate.queries.queueing import vacancies
from annotate.queries.review import is_expert, queued
from annotate.queries.silver import latest_request, silver_count

_MOST_VACANT = 1000  # Counted. Each takes a look-up.


@dataclass
class Standing:
    member: Member

    @property
    def project(self) -> Project:
        return self.member.project

    @property
    def is_past(self) -> bool:
        """It holds only labels from files, or soon will, so it is there to be learned from."""
        project = self.project
        filling = any(job.name == PAST_JOB for job in self.jobs)
        return not project.answer_count and (filling or 0 < project.item_count == project.decided_count)

    @property
    def sees_map(self) -> bool:
        return bool(self.project.kind.tells) and self.member.role in VIEWERS

    @property
    def is_paused(self) -> bool:
        return self.member.excluded or self.member.standing == Member.Standing.PAUSED

    @cached_property
    def silver(self) -> int:
        return silver_count(self.project)

    @cached_property
    def _started(self) -> int:
        return self.project.items.filter(state=Item.State.STARTED).count()

    @property
    def _undecided(self) -> int:
        return self.project.item_count - self.project.decided_count - self.silver

    @cached_property
    def to_label(self) -> int:
        """The items that this person could still be handed."""
        member, project = self.member, self.project
        if member.is_responder or self.is_paused or not self._undecided:
            return 0
        fresh = self._undecided - project.disputed_count - self._started
        if fresh and project.kind.share_rule:
            waiting = project.items.filter(state=Item.State.FRESH, silvered=False)
            fresh *= waiting.exclude(fingerprint__in=names_in_hand(project)).exists()
        if not self._started:
            return fresh
        held = member.holds.filter(expires_at__isnull=False, item__state=Item.State.STARTED)
        return fresh + held.count() + vacancies(project, member, member.passed)[:_MOST_VACANT].count()

    @cached_property
    def to_review(self) -> dict[str, int]:
        """By review queue, for those that hold something that this person may settle."""
        project = self.project
        if not self.member.is_reviewer or not project.item_count:
            return {}
        queues = ["disputed", *["escalated"] * is_expert(self.member)] if project.disputed_count else []
        counts = {name: queued(project, name).count() for name in [*queues, "flagged", "fixes"]}
        return {name: count for name, count in counts.items() if count}

    @cached_property
    def to_teach(self) -> int:
        """More labels that it needs before its scores sift for other projects. Audit items teach nothing."""
        awaited = max((sieve.awaited for sieve in self.project.sieves.all()), default=0)
        return awaited and awaited - self.project.items.filter(changed__gt=0, audit=False)[:awaited].count()

    @property
    def jobs(self) -> list[Job]:
        """Waiting, running or failed."""
        return self.project.unfinished_jobs  # type: ignore[attr-defined]

    @property
    def imports(self) -> list[Import]:
        """Unconfirmed or running."""
        return self.project.unfinished_imports  # type: ignore[attr-defined]

    @cached_property
    def advice(self) -> Advice | None:
        curve = curve_of(self.project) if self._undecided else None
        return advise(self.project, curve) if curve else None

    @property
    def audit_is_in(self) -> bool:
        """The last request for silver was short of audit answers, and as many have been drawn since."""
        request = latest_request(self.project)
        if request is None or request.state != Certificate.State.SHORT or self.project.audit_wanted:
            return False
        drawn = AuditDraw.objects.filter(item__project=self.project, clock__gte=request.clock)
        return drawn.count() >= max(request.more, 1)

    @cached_property
    def is_finished(self) -> bool:
        """Nothing is left for people, and its feed will bring no more."""
        project, feed = self.project, self.project.feed
        if not project.answer_count or (feed and feed.item_count > feed.decided_count + silver_count(feed)):
            return False
        sieve = getattr(project, "sieve", None)
        if sieve and sieve.awaited and sieve.source.item_count > sieve.source.decided_count:
            return False
        return not project.items.filter(state=Item.State.STARTED, withdrawn=False).exists() and (
            self._undecided == self._started
        )

    @cached_property
    def release(self) -> Release | None:
        return self.project.releases.exclude(state=Release.State.WITHDRAWN).defer("card").order_by("pk").last()

    @property
    def is_released(self) -> bool:
        """No decision has come since its last release."""
        if self.release is None:
            return False
        last = self.project.items.order_by("-changed").values("pk")[:1]
        return not Decision.objects.filter(item__in=last, made_at__gt=self.release.created_at).exists()

    @property
    def is_alone(self) -> bool:
        """Nobody else is in it or invited to it."""
        others = self.project.members.filter(active=True).exclude(pk=self.member.pk)
        return not (others.exists() or open_invitations(self.project).exists())


def standings_of(user: User, event: Event | None = None) -> list[Standing]:
    """In the order of their chains."""
    members = user.memberships.filter(active=True)
    if event:
        members = members.filter(project__events=event)
    imports = Import.objects.filter(state__in=[Import.State.UPLOADED, Import.State.RUNNING]).order_by("pk")
    members = members.select_related("project__feed", "project__sieve__source").prefetch_related(
        "project__events",
        "project__sieves",
        Prefetch("project__jobs", Job.objects.exclude(state=Job.State.DONE).order_by("pk"), "unfinished_jobs"),
        Prefetch("project__imports", imports, "unfinished_imports"),
    )
    by_project = {member.project: member for member in members}
    return [Standing(by_project[project]) for project in in_order(list(by_project))]


def lacks_worker(standings: Sequence[Standing]) -> bool:
    """Whether work waits for one, in a project that the person leads."""
    jobs = (job for each in standings if each.member.is_lead for job in each.jobs)
    return not all(map(is_staffed, {job.queue for job in jobs if job.state != Job.State.FAILED}))


def by_event(standings: Sequence[Standing]) -> list[tuple[Event | None, list[Standing]]]:
    """The newest event first. Projects with no event, or with several, come last under None."""
    groups: dict[Event | None, list[Standing]] = {}
    for standing in standings:
        events = standing.project.events.all()
        groups.setdefault(events[0] if len(events) == 1 else None, []).append(standing)
    return sorted(groups.items(), key=lambda group: -group[0].pk if group[0] else 0)
