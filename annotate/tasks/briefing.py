"""Keeps a learner that links names told of its project's places, items and answers."""

from pathlib import Path
from typing import Any

from annotate.actions.models import publish_areas
from annotate.jobs.running import Attempt
from annotate.models import ModelVersion, PlaceSource, Project
from annotate.queries.gazetteer.search import Gazetteer
from annotate.queries.labels import labels_since
from annotate.queries.questions import fresh_counts, subjects_after
from annotate.tasks import fine_tune
from learning.links.briefed import Briefed
from learning.protocol import Excerpt, Learner

Sources = dict[int, PlaceSource]
_FEW = 10


class Briefing:
    def __init__(self, learner: Briefed) -> None:
        self.learner = learner
        self._sources: Sources | None = None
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
        outdated = self._follow_places(project) | self._follow_reranker(project)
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
        """Says whether they changed by more than answers bring, such as a pin, after which little needs redoing."""
        sources = {source.pk: source for source in project.place_sources.all()}
        was, self._sources = self._sources, sources
        if was is not None and _stamps(was) == _stamps(sources):
            return False
        added = [] if was is None else _few_added(was, sources)
        self.learner.use(Gazetteer(project), added)
        return not added

    def _follow_reranker(self, project: Project) -> bool:
        was, self._reranker = self._reranker, fine_tune.latest(project)
        if self._reranker != was:
            self.learner.rerank_with(self._reranker)
        return self._reranker != was


def _stamps(sources: Sources) -> dict[int, object]:
    return {pk: (source.changed_at, source.place_count) for pk, source in sources.items()}


def _few_added(was: Sources, now: Sources) -> list[str]:
    """The names of the new places, if a few more in one of the same sources are the only change."""
    before, after = _stamps(was), _stamps(now)
    changed = [pk for pk in after if before.get(pk) != after[pk]]
    if before.keys() != after.keys() or len(changed) != 1:
        return []
    source = now[changed[0]]
    gain = source.place_count - was[source.pk].place_count
    return (
        list(source.places.order_by("-pk").values_list("snapshot__name", flat=True)[:gain]) if 0 < gain <= _FEW else []
    )
