"""Finds the label set that files use."""

from collections.abc import Sequence
from pathlib import Path

from annotate.errors import Refused
from annotate.formats.reading import read_posts
from annotate.formats.source import Options
from annotate.kinds import get_kind
from annotate.kinds.base import Preset
from annotate.wording import gettext as _


def preset_of(paths: Sequence[Path], kind_name: str, options: Options | None = None) -> Preset:
    """The kind's first preset, unless it takes its labels from files."""
    kind = get_kind(kind_name)
    if not kind.preset_for:
        return kind.first_preset
    posts = (post for path in paths for post in read_posts(path, kind_name, (), lambda fault: None, options=options))
    answers = (answer for post in posts for answer in (post.answer, *(each.answer for each in post.signed)))
    preset = kind.preset_for(answer["labels"] for answer in answers if answer)
    if not preset.labels:
        raise Refused(
            _("{path}: No post in it has a label. Name their column with --label-column.").format(path=paths[0])
        )
    if len(preset.labels) == 1:
        raise Refused(
            _("{path}: Every post has the label “{name}”, and it takes two to choose.").format(
                path=paths[0], name=preset.labels[0]["name"]
            )
        )
    return preset
