"""Walks a project's pool for its model: first what has no suggestion, then round and round the rest."""

from collections.abc import Iterator

from annotate.models import Project
from annotate.queries.asking import questions_of
from annotate.queries.models import fresh_items
from learning.protocol import Question

PAGE = 200


class Sweep:
    def __init__(self) -> None:
        self.unscored = 0  # About how many items have no suggestion.
        self.laps = 0
        self.outdated = False  # Every item is owed a new suggestion, until the lap ends.
        self._counted_at: int | None = None
        self._repeat, self._draw = False, -1.0

    def start_again(self) -> None:
        self.outdated, self._counted_at = True, None
        self._repeat, self._draw = False, -1.0

    def page(self, project: Project) -> Iterator[tuple[int, Question]]:
        """Some fresh items, with their ids. The caller gives a suggestion to each one that it takes."""
        unscored = fresh_items(project).filter(version=None)
        # Items also lose their suggestions when their questions change.
        if self._counted_at != project.item_count or (not self.unscored and unscored.exists()):
            self._counted_at, self.unscored = project.item_count, unscored.count()
        if not self.unscored:
            yield from self._rotate(project)
            return
        page = questions_of(project, list(unscored.values_list("pk", flat=True)[:PAGE]))
        self.unscored = max(self.unscored, PAGE + 1) if len(page) == PAGE else len(page)
        for row in page.items():
            self.unscored -= 1
            yield row

    def _rotate(self, project: Project) -> Iterator[tuple[int, Question]]:
        # `repeat__in` is looked up in the index, where `repeat=False` would scan.
        ahead = fresh_items(project).filter(repeat__in=[self._repeat], draw__gt=self._draw)
        page = dict(ahead.values_list("pk", "draw")[:PAGE])
        for item_id, question in questions_of(project, list(page)).items():
            self._draw = page[item_id]
            yield item_id, question
        if len(page) < PAGE:
            self.laps += self._repeat
            self.outdated &= not self._repeat
            self._repeat, self._draw = not self._repeat, -1.0
