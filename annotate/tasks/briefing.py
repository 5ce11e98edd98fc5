"""Keeps a learner that links names told of its project's places, items and answers."""

from datetime import datetime
from pathlib import Path
from typing import Any

from annotate.actions.publishing import publish_areas
from annotate.jobs.running import Attempt
from annotate.kinds.links.places import PINS
from annotate.models import ModelVersion, Project, ProjectPlace
from annotate.queries.asking.excerpt import fresh_counts, subjects_after
from annotate.queries.examples import labels_since
from annotate.queries.gazetteer.search import Gazetteer
from annotate.tasks import fine_tune
from learning.links.briefed import Briefed
from learning.protocol import Excerpt, Learner


class Briefing:
    def __init__(self, learner: Briefed) -> None:
        self.learner = learner
        self._sources: list[tuple[str, datetime, int]] | None = None
        self._pins: dict[int, str] = {}  # Their names.
        self._reranker: Path | None = None
        self._last_item = 0
        self._read = 0
        self._waiting: dict[int, int] = {}
        self._counted_at: tuple[int, int] | None = None  # The clock, and the last item.
        self._items = 0  # As many as there are, unless some have been removed.
        self._decided = 0

    @classmethod
    def of(cls, learner: Learner[Any, Any]) -> "Briefing | None":
        """None for a learner that needs only its examples."""
        return cls(learner) if isinstance(learner, Briefed) else None

    def update(self, project: Project, event: str | None = None) -> bool:
        """Tells what is new, of one event's items or of all. Says whether earlier suggestions should be made again."""
        first = self._sources is None
        outdated = self._follow_places(project) | self._follow_reranker(project)
        if observed := list(subjects_after(project, self._last_item, event)):
            self.learner.observe(excerpt for _, excerpt in observed)
            self._last_item = observed[-1][0]
            self._items += len(observed)
        if project.clock > self._read:
            for item_id, question, answer in labels_since(project, self._read):
                if answer is not None and isinstance(question, Excerpt):
                    self.learner.recall(item_id, question, answer)
                else:
                    self.learner.retract(item_id)
            self._read = project.clock
        # An undone link gives items back that may never have had a suggestion.
        outdated |= project.decided_count < self._decided
        self._decided = project.decided_count
        return outdated and not first

    def count_waiting(self, project: Project, *, taught: bool) -> None:
        """Only the names that have changed are counted again, unless items were removed, which leaves no trace."""
        if self._items > project.item_count:
            self._waiting, self._counted_at, self._items = {}, None, project.item_count
        if moved := self._counted_at != (now := (project.clock, self._last_item)):
            self._waiting |= fresh_counts(project, self._counted_at)
            self._counted_at = now
        if taught or moved:
            self.learner.expect(self._waiting)

    def publish(self, attempt: Attempt, version: ModelVersion) -> None:
        if areas := self.learner.moved_areas():
            publish_areas(attempt, areas)
        fine_tune.ask_if_due(attempt.project, version.examples)

    def _follow_places(self, project: Project) -> bool:
        """Says whether they changed by more than new pins, which come with answers and leave little to redo."""
        sources = list(project.place_sources.values_list("name", "changed_at", "place_count"))
        was, self._sources = self._sources, sources
        if sources == was:
            return False
        pins = ProjectPlace.objects.filter(source__in=project.place_sources.filter(name=PINS))
        old, self._pins = self._pins, dict(pins.values_list("pk", "snapshot__name"))
        others = [[source for source in each if source[0] != PINS] for each in (sources, was or [])]
        if was is None or others[0] != others[1] or old.keys() - self._pins.keys():
            self.learner.use(Gazetteer(project))
            return True
        self.learner.use(Gazetteer(project), [name for pk, name in self._pins.items() if pk not in old])
        return False

    def _follow_reranker(self, project: Project) -> bool:
        was, self._reranker = self._reranker, fine_tune.latest(project)
        if self._reranker != was:
            self.learner.rerank_with(self._reranker)
        return self._reranker != was
