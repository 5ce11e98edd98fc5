"""Keeps a learner that links names told of its project's places, items and answers."""

from pathlib import Path
from typing import Any

from annotate.actions.models import publish_areas
from annotate.jobs.running import Attempt
from annotate.models import ModelVersion, Project
from annotate.queries.gazetteer.search import Gazetteer
from annotate.queries.labels import labels_since
from annotate.queries.questions import fresh_counts, subjects_after
from annotate.tasks import fine_tune
from learning.links.briefed import Briefed
from learning.protocol import Excerpt, Learner


class Briefing:
    def __init__(self, learner: Briefed) -> None:
        self.learner = learner
        self._sources: object = None
        self._place_count = 0
        self._reranker: Path | None = None
        self._last_item = 0
        self._read = 0
        self._counted_at: tuple[int, int] | None = None
        self._decided = 0

    @classmethod
    def of(cls, learner: Learner[Any, Any]) -> "Briefing | None":
        """None for a learner that needs only its examples."""
        return cls(learner) if isinstance(learner, Briefed) else None

    def update(self, project: Project, event: str | None = None) -> bool:
        """Tells what is new, of one event's items or of all. Says whether earlier suggestions should be made again."""
        first = self._sources is None
        outdated = self._follow_places(project)
        if observed := list(subjects_after(project, self._last_item, event)):
            self.learner.observe(excerpt for _, excerpt in observed)
            self._last_item = observed[-1][0]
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
        if taught or self._counted_at != (project.clock, project.item_count):
            self._counted_at = project.clock, project.item_count
            self.learner.expect(fresh_counts(project))

    def publish(self, attempt: Attempt, version: ModelVersion) -> None:
        if areas := self.learner.moved_areas():
            publish_areas(attempt, areas)
        fine_tune.ask_if_due(attempt.project, version.examples)

    def _follow_places(self, project: Project) -> bool:
        sources = list(project.place_sources.values_list("pk", "changed_at", "place_count"))
        place_count, reranker = sum(count for _, _, count in sources), fine_tune.latest(project)
        # An answer can bring one place, such as a pin, which is no reason to work everything out again.
        much = abs(place_count - self._place_count) > 1
        if sources != self._sources:
            self.learner.use(Gazetteer(project), relocate=much)
        if retuned := reranker != self._reranker:
            self.learner.rerank_with(reranker)
        self._sources, self._place_count, self._reranker = sources, place_count, reranker
        return much or retuned
