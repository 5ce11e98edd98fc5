"""How a project's media stand, for its lead."""

from typing import NamedTuple

from annotate.models import Attachment, Project
from annotate.queries.captions import frames_of, recipes_for, uncaptioned
from annotate.queries.media import ADDRESS, Counts, attachments_in, count, shown_name

_LISTED = 50


class MediaStatus(NamedTuple):
    counts: Counts
    frames: int  # 0 where captions are not written.
    captioned: int
    unusable: list[Attachment]  # The first few of each.
    missing: list[Attachment]


def media_status(project: Project) -> MediaStatus:
    named = attachments_in(project)
    recipes = recipes_for(project)
    frames = frames_of(project).count() if recipes else 0
    lacking = named.filter(medium=None).order_by("pk")
    unusable, missing = (
        [Attachment(name=shown_name(project, each.name), problem=each.problem) for each in some[:_LISTED]]
        for some in (lacking.exclude(problem=""), lacking.filter(problem="").exclude(ADDRESS))
    )
    return MediaStatus(count(named), frames, frames - uncaptioned(project, recipes).count(), unusable, missing)
