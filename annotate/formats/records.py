"""What every reader gives, and every writer takes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django_stubs_ext import StrOrPromise

from annotate.kinds.base import Answer, Label

_LONGEST_CAUSE = 300
SILVER = "silver"  # In `Record.extra`: whether its labels are a model's. Only an export that may hold those has it.
PREDICTED = "crisismark_model"  # In each line that `predict` writes: the number of the model whose answer it is.
# What a reader can find in a row by itself: `{"spans": [...]}`, or `{"labels": [...]}` for the whole post.
SPANS, CHOICES = "spans", "choices"


class SignedAnswer(NamedTuple):
    """The answer of an annotator that the file names."""

    annotator: str
    answer: Answer | None  # None for a skip.
    seconds: float = 0


class Part(NamedTuple):
    """One of several items that a post gives, such as a mention to link."""

    subject: dict[str, Any]
    answer: Answer | None = None
    propagated: bool = False
    placed: bool = True  # False for a mention that is not in its post. It gives no item.


@dataclass(slots=True, kw_only=True)
class Record:
    """One post in a file. A reader leaves its labels unchecked; `labels.checker` makes them a project's."""

    line: int = 0  # Counted in its reading's `unit`.
    key: int = 0  # Its `Post.pk`, in an export.
    event: str = ""  # The name of its event, in an export.
    external_id: str
    text: str
    posted_at: datetime | None = None
    author: str = ""
    reply_to: str = ""
    lat: float | None = None
    lon: float | None = None
    box: list[float] | None = None  # West, south, east and north of its place, for a post with no point.
    media: Sequence[str] = ()  # Names or addresses, as the file gives them.
    captions: Sequence[str] = ()  # Model-written, of its pictures. No reader fills them.
    clips: Sequence[Sequence[str]] = ()  # The same, of each video's keyframes.
    extra: dict[str, Any] = field(default_factory=dict)
    found: str = ""  # `SPANS` or `CHOICES`: the form in which a reader left `answer` and `signed`.
    answer: Answer | None = None  # None when the post has no label, which is not a label that marks nothing.
    signed: Sequence[SignedAnswer] = ()
    parts: Sequence[Part] = ()  # In place of `answer`, for a kind whose items are parts of a post.
    notes: list[str] = field(default_factory=list)  # What was repaired or left out, as sentences.


class Fault(NamedTuple):
    """A row that gives no post."""

    line: int
    cause: str
    row: object = None  # Its named fields, or its text if it could not be divided into any.


Rows = Iterator[Record | Fault]


@dataclass(frozen=True, kw_only=True)
class Writer:
    """An export format."""

    title: StrOrPromise
    about: StrOrPromise
    extension: str
    media_type: str
    # (posts, the project's labels, a tally of what the format could not hold) -> the file, a post at a time.
    write: Callable[[Iterable[Record], Sequence[Label], Counter[str]], Iterator[bytes]]
    # Adds to that tally without writing, for a page. None for a format that holds everything.
    count_losses: Callable[[Answer, Counter[str]], object] | None = None

    @property
    def lossy(self) -> bool:
        return self.count_losses is not None


def printable(cause: str) -> str:
    """A message that quotes a file, made short and safe for a database or a terminal."""
    if len(cause) > _LONGEST_CAUSE:
        cause = f"{cause[: _LONGEST_CAUSE // 2]}…{cause[-_LONGEST_CAUSE // 2 :]}"
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in cause)
