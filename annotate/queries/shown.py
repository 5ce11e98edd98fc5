"""What pages, the API and commands may show of an item."""

from datetime import datetime
from functools import cached_property
from typing import Any

from annotate.kinds.base import Answer, quoted
from annotate.models import Item, Project
from annotate.queries.authors import summary_of


class Shown:
    """An author's item hangs on their first post, and shows nothing of it. Give the project if the item lacks it."""

    def __init__(self, item: Item, project: Project | None = None) -> None:
        self._item, self._project = item, project or item.project
        self._of_post = not self._project.kind.by_author

    @cached_property
    def text(self) -> str:
        """The post, masked as its project asks, or what stands for an author."""
        return self._project.shown(self._item.post.text) if self._of_post else summary_of(self._item.author)

    @property
    def subject(self) -> dict[str, Any] | None:
        return quoted(self._item.subject, self.text) if self._item.subject else None

    @property
    def post_id(self) -> str | None:
        return self._project.shown_id(self._item.post.external_id) if self._of_post else None

    @property
    def posted_at(self) -> datetime | None:
        return self._item.post.posted_at if self._of_post else None

    @property
    def pseudonym(self) -> str | None:
        return None if self._of_post else self._item.author.pseudonym

    def answer(self, stored: Answer | None) -> Answer | None:
        """A stored answer quotes its post unmasked."""
        return self._project.kind.requote(stored, self.text) if stored and self._of_post else stored

    def listed(self, stored: Answer | None) -> Answer | None:
        """For lists, which would give out every author's home at once, and unlogged."""
        answer = self.answer(stored)
        return answer and self._project.kind.withhold(answer)
