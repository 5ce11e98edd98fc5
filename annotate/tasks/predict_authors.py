"""Pre-labels the authors of a file, storing nothing."""

from collections.abc import Callable, Iterable, Iterator

from annotate.formats.idrisi_jsonl import json_line
from annotate.formats.records import Record
from annotate.models import Project
from annotate.queries.asking import Origin, asker
from annotate.queries.authors import pseudonym_of
from learning.protocol import Answer, Question

_WRITTEN = ("label", "confidence", "left", "returned", "reason")


def author_lines(
    project: Project, posts: Iterable[Record], origin: Origin, answer: Callable[[Question], Answer]
) -> Iterator[bytes]:
    """A line for each post with its author's answer, so that it joins to the file by row and needs no handle."""
    handles = []

    def noted() -> Iterator[Record]:
        for post in posts:
            handles.append(post.author)
            yield post

    lines = {}
    for first, (timeline,) in asker(project.kind).of_records(noted(), origin):
        given = answer(timeline)
        fields = {"pseudonym": pseudonym_of(project, origin.event, first.author)}
        lines[first.author] = json_line(fields | {name: given.get(name) for name in _WRITTEN})
    yield from map(lines.__getitem__, handles)
