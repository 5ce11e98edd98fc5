"""What an answer tells an event's map."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from learning.links.place import Place


class Naming(NamedTuple):
    span: Mapping[str, Any]  # A mention's "start", "end" and "type".
    place: Place | None = None
    real: bool = True  # False if the answer says that the words name no place.


class Findings(NamedTuple):
    labels: Sequence[str] | None = None  # The codes of the post's categories.
    score: float | None = None  # Its relevance, from 0 to 1.
    mentions: Sequence[Naming] = ()
    links: Sequence[Naming] = ()
