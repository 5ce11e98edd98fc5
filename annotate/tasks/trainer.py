"""What a worker keeps in memory of one project's model, and the short step by which it advances."""

import time
from collections import OrderedDict
from collections.abc import Callable
from copy import copy
from itertools import chain

from django.utils.translation import gettext as _

from annotate.actions.locking import writing
from annotate.actions.publishing import (
    Fitted,
    confirm_version,
    publish_suggestions,
    publish_version,
    withdraw_outdated_suggestions,
)
from annotate.jobs.running import Attempt
from annotate.kinds.base import Answer
from annotate.models import ModelVersion, Project
from annotate.queries.asking import questions_of
from annotate.queries.examples import labels_since
from annotate.queries.models import (
    answered_since,
    clock_before_last,
    clock_of,
    held_unscored,
    holds_up_others,
    no_longer_fresh,
    serving_version,
)
from annotate.queries.tuning import learned_by_encoder
from annotate.tasks.briefing import Briefing
from annotate.tasks.learners import encoder_of, open_learner, stored_head
from annotate.tasks.sweep import Sweep
from learning.loop import MOST_FITS, ActiveLoop
from learning.protocol import Prediction, Question, Restored
from learning.storage import dump_head, load_head
from learning.strategies import active

RANKED = 50  # More than a team takes between two refits.
SHORT_SLICE = 0.15  # Seconds of encoding when an answer is waiting to be learned or shown.
LONG_SLICE = 1.0
_GROWTH = 1.5  # While a backlog is encoded, the head is refitted each time that its examples grow by this factor.
_STALE = 1.25  # Where scores sift posts, the whole pool is scored again each time that the examples grow by this.


class Trainer:
    """Everything here can be made again from the database and the stored head."""

    def __init__(self, attempt: Attempt) -> None:
        project = attempt.project
        self.version = serving_version(project)
        self._setup = _setup(project)
        learner = open_learner(project)
        self.loop = ActiveLoop(learner, active, seed=project.pk)
        self.backlog: OrderedDict[int, tuple[Question, Answer]] = OrderedDict()  # Labels that wait to be encoded.
        self._sweep = Sweep()
        self._briefing = Briefing.of(learner)
        self._read = max(clock_before_last(project, self.loop.examples.max_items), learned_by_encoder(project))

        restored = self.version if load_head(learner, stored_head(self.version)) is Restored.ALL else None
        if self.version and not restored:
            withdraw_outdated_suggestions(attempt)
        self._learned = restored.clock if restored else 0
        self._restored_examples = restored.examples if restored else 0
        self._behind = not restored or restored.clock != project.clock  # The head does not fit the labels yet.
        self._refit_now = not restored
        self._fitted_examples = 0
        self._unconverged_fits = 0
        self._swept_examples = 0

    def serves(self, project: Project) -> bool:
        """False once the project's settings have changed, another process has trained it, or its head is lost."""
        version = serving_version(project)
        stored = version is not None and version.file.storage.exists(version.file.name or "")
        return stored and self.version == version and self._setup == _setup(project)

    def step(self, attempt: Attempt) -> bool:
        """Learns, suggests and ranks for about a second. Says whether work remains."""
        project = copy(attempt.project)  # Publishing refreshes the totals, and a version needs them as they were.
        if self._briefing and self._briefing.update(project):
            self._sweep.start_again()
        self._read_labels(project)
        catching_up = bool(self.backlog)
        self._study(_slice(project, hurry=self._refit_now or holds_up_others(project)))
        fitted = self._refit(project) if self._refit_due() else None
        self._keep_scores_fresh(project)
        if self._briefing:
            self._briefing.count_waiting(project, taught=catching_up)
        suggestions, ranked = self._suggest(project, _slice(project, hurry=catching_up or fitted is not None))
        # One transaction, so that a page that hears of a model finds its suggestions.
        with writing(attempt.project):
            self.version = version = publish_version(attempt, fitted) if fitted else self.version
            assert version, "The first step fits unless a version was restored."
            if not self._behind and version.clock != project.clock:
                confirm_version(attempt, version, project.clock)
            publish_suggestions(attempt, version, suggestions, ranked)
        if self._briefing:
            self._briefing.publish(attempt, version)
        self._report(attempt, project)
        filling = not self.loop.candidates.full and not self._sweep.laps
        return bool(self.backlog or self._behind or self._sweep.unscored or self._sweep.outdated or filling)

    def _read_labels(self, project: Project) -> None:
        if project.clock <= self._read:
            return
        urgent = answered_since(project, max(self._read, self._learned))
        for item_id, question, answer in labels_since(project, self._read):
            self._behind |= self.backlog.pop(item_id, None) is not None
            if answer is None:
                self._refit_now |= self.loop.forget(item_id)
                continue
            self.backlog[item_id] = question, answer
            if item_id in urgent:
                self.backlog.move_to_end(item_id, last=False)
                self._refit_now = True
        self._behind |= self._refit_now or (bool(self.backlog) and project.clock > self._learned)
        self._read = project.clock
        # The loop would drop these as soon as the later ones were encoded.
        for item_id in list(self.backlog)[: -self.loop.examples.max_items]:
            if item_id not in urgent:
                del self.backlog[item_id]
                self.loop.forget(item_id)

    def _study(self, time_is_up: Callable[[], bool]) -> None:
        while self.backlog:
            item_id, (question, answer) = self.backlog.popitem(last=False)
            self.loop.teach(item_id, question, answer)
            if time_is_up():
                return

    def _keep_scores_fresh(self, project: Project) -> None:
        examples = len(self.loop.examples.entries)
        due = examples > _STALE * self._swept_examples and not (self.backlog or self._sweep.outdated)
        if due and project.sieves.filter(by_model=True).exists():
            self._swept_examples = examples
            self._sweep.start_again()

    def _refit_due(self) -> bool:
        grown = len(self.loop.examples.entries) > _GROWTH * max(self._fitted_examples, self._restored_examples)
        return self._refit_now or (self._behind and (grown or not self.backlog))

    def _refit(self, project: Project) -> Fitted:
        started = time.perf_counter()
        converged = self.loop.learner.fit(complete=not self.backlog)
        self._refit_now, self._fitted_examples = False, len(self.loop.examples.entries)
        if not self.backlog:
            self._restored_examples = 0
            self._unconverged_fits += 1
            if converged or self._unconverged_fits >= MOST_FITS:
                self._behind, self._learned, self._unconverged_fits = False, project.clock, 0
        head = dump_head(self.loop.learner)
        version = ModelVersion(
            encoder=encoder_of(project),
            examples=max(self._fitted_examples, self._restored_examples),
            clock=self._learned,
            answer_count=project.answer_count,
            seconds=time.perf_counter() - started,
        )
        return Fitted(version, head)

    def _suggest(self, project: Project, time_is_up: Callable[[], bool]) -> tuple[dict[int, Prediction], list[int]]:
        suggestions = {}
        for item_id, question in chain(
            questions_of(project, held_unscored(project)).items(), self._sweep.page(project)
        ):
            self.loop.offer(item_id, question)
            suggestions[item_id] = self.loop.suggest(item_id)
            if time_is_up():
                break
        self.loop.withdraw(no_longer_fresh(list(self.loop.candidates.entries)))
        ranked = self.loop.rank(RANKED)
        return suggestions | {item_id: self.loop.suggest(item_id) for item_id in ranked}, ranked

    def _report(self, attempt: Attempt, project: Project) -> None:
        if self.backlog:
            done = len(self.loop.examples.entries)
            attempt.report(
                _("Learning from labelled {nouns}").format(nouns=project.kind.nouns), done, done + len(self.backlog)
            )
        elif self._sweep.unscored:
            attempt.report(
                _("Making suggestions"), max(0, project.item_count - self._sweep.unscored), project.item_count
            )
        elif attempt.job.total:
            attempt.report("")


def _setup(project: Project) -> tuple[object, ...]:
    meanings = [{**label, "key": ""} for label in project.labels]
    return project.created_at, project.removals, encoder_of(project), meanings, project.language, project.settings


def _slice(project: Project, *, hurry: bool) -> Callable[[], bool]:
    """A test of whether to stop encoding. A long slice ends early when a label arrives."""
    started = time.monotonic()

    def time_is_up() -> bool:
        spent = time.monotonic() - started
        return spent > SHORT_SLICE and (hurry or spent > LONG_SLICE or clock_of(project) != project.clock)

    return time_is_up
