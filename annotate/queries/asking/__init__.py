"""Items and files' posts, as a learner is given them. `Kind.question` names one of the modules here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from annotate.formats.records import Record
from annotate.kinds.base import Kind
from annotate.models import Project
from learning.protocol import Question


class Origin(NamedTuple):
    """Where some records come from."""

    path: Path | None = None
    project: Project | None = None  # None in a simulation.
    event: str = ""  # Empty when the file is an event of its own.


class Asked(NamedTuple):
    record: Record
    questions: Sequence[Question]  # One for each of its parts, or just one.


class Asker(Protocol):
    def of_items(self, project: Project, ids: Sequence[int]) -> Mapping[int, Question]: ...
    def of_records(self, records: Iterable[Record], origin: Origin) -> Iterator[Asked]: ...


def asker(kind: Kind) -> Asker:
    return cast(Asker, import_module(f"{__name__}.{kind.question}"))


def questions_of(project: Project, ids: Sequence[int]) -> dict[int, Question]:
    """In the order of `ids`, without any item that has since been removed."""
    found = asker(project.kind).of_items(project, ids)
    return {pk: found[pk] for pk in ids if pk in found}
