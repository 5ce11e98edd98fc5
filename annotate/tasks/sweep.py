"""Walks a project's pool for its model: first what has no suggestion, then round and round the rest."""

from collections.abc import Iterator

from annotate.models import Project
from annotate.queries.models import fresh_items

PAGE = 200


class Sweep:
    def __init__(self) -> None:
        self.unscored = 0  # About how many items have no suggestion.
        self.laps = 0
        self._counted_at: int | None = None
        self._repeat, self._draw = False, -1.0

    def page(self, project: Project) -> Iterator[tuple[int, str]]:
        """The ids and texts of some fresh items. The caller gives a suggestion to each one that it takes."""
        unscored = fresh_items(project).filter(version=None)
        if self._counted_at != project.item_count:
            self._counted_at, self.unscored = project.item_count, unscored.count()
        if not self.unscored:
            yield from self._rotate(project)
            return
        page = list(unscored.values_list("pk", "post__text")[:PAGE])
        self.unscored = max(self.unscored, PAGE + 1) if len(page) == PAGE else len(page)
        for row in page:
            self.unscored -= 1
            yield row

    def _rotate(self, project: Project) -> Iterator[tuple[int, str]]:
        # `repeat__in` is looked up in the index, where `repeat=False` would scan.
        ahead = fresh_items(project).filter(repeat__in=[self._repeat], draw__gt=self._draw)
        page = list(ahead.values_list("pk", "post__text", "draw")[:PAGE])
        for item_id, text, draw in page:
            self._draw = draw
            yield item_id, text
        if len(page) < PAGE:
            self.laps += self._repeat
            self._repeat, self._draw = not self._repeat, -1.0
