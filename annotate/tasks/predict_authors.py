"""Pre-labels the authors of a file, storing nothing."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime

from annotate.formats.idrisi_jsonl import json_line
from annotate.formats.records import Record
from annotate.models import Project
from annotate.queries.asking import Origin, asker
from annotate.queries.author_exports import day_of
from annotate.queries.authors import pseudonym_of
from learning.evacuation.timeline import Timeline
from learning.protocol import Answer, Question


def author_lines(
    project: Project,
    posts: Iterable[Record],
    origin: Origin,
    answer: Callable[[Question], Answer],
    mark: Mapping[str, int],
) -> Iterator[bytes]:
    """A line for each post with its author's answer, so that it joins to the file by row and needs no handle.

    It has days, as an export does: an exact time is that of a post, by which its author can be found.
    """
    handles = []

    def noted() -> Iterator[Record]:
        for post in posts:
            handles.append(post.author)
            yield post

    lines = {}
    for first, (timeline,) in asker(project.kind).of_records(noted(), origin):
        assert isinstance(timeline, Timeline)
        given = answer(timeline)
        onset = None if timeline.onset is None else datetime.fromtimestamp(timeline.onset, UTC)
        lines[first.author] = json_line(
            {
                "pseudonym": pseudonym_of(project, origin.event, first.author),
                **{name: given.get(name) for name in ("label", "confidence")},
                **{f"{name}_day": day_of(given.get(name), onset) for name in ("left", "returned")},
                "reason": given.get("reason"),
                **mark,
            }
        )
    yield from map(lines.__getitem__, handles)
