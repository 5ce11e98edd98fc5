"""What a learner that links names must be told besides its examples."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Protocol, runtime_checkable

from learning.links.matches import Places
from learning.links.place import Whereabouts
from learning.protocol import Answer, Excerpt


@runtime_checkable
class Briefed(Protocol):
    """A `Learner` whose answer for one item rests on a gazetteer and on the project's other items."""

    def use(self, places: Places, added: Collection[str] | None = None) -> None:
        """Replaces the places that it has. `added` names any few that are all the change."""

    def rerank_with(self, folder: Path | None) -> None:
        """A fine-tuned reranker's, or None to do without."""

    def observe(self, excerpts: Iterable[Excerpt]) -> None:
        """Each item once, labelled or not."""

    def recall(self, key: int, excerpt: Excerpt, answer: Answer) -> None:
        """Keeps an answer to go by, however old. It is cheap, and no example: `forget` leaves it."""

    def retract(self, key: int) -> None:
        """Takes back what `recall` or `teach` was told under this key, if anything."""

    def expect(self, waiting: Mapping[int, int]) -> None:
        """How many items with each fingerprint still need an answer."""

    def moved_areas(self) -> dict[str, Whereabouts]:
        """Those of the events whose area is not as it was last given."""
