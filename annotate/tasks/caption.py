"""Captions a project's pictures and keyframes, a slice at a time, so that other heavy jobs get their turn."""

import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from django.utils.translation import gettext as _
from more_itertools import chunked

from annotate.actions.captions import JOB, REREAD, store_captions
from annotate.errors import Refused
from annotate.jobs.running import Attempt
from annotate.jobs.scheduling import enqueue
from annotate.models import Frame, Job, Project, Queue
from annotate.queries.captions import Recipe, frames_of, recipes_for, uncaptioned, written
from inference.captioner import Captioner, CaptionerError

SLICE_SECONDS = 15
BATCH = 4
_MOST_IN_A_SLICE = 200

# Loading takes longer than a slice's work, so the model stays from one to the next.
_captioners: dict[str, Captioner] = {}


def run(attempt: Attempt) -> None:
    more = False
    try:
        more = _slice(attempt)
    finally:
        if more:
            attempt.run_again()
        else:
            release()


def due(project: Project) -> list[Job]:
    """The jobs that must end before the model has read every caption. An earlier failure is tried again."""
    names = [REREAD] * project.jobs.filter(name=REREAD).exclude(state=Job.State.DONE).exists()
    names += [JOB] * uncaptioned(project, recipes_for(project)).exists()
    return [enqueue(project, name, Queue.HEAVY) for name in names]


def _slice(attempt: Attempt) -> bool:
    """Says whether frames remain."""
    project = attempt.project
    recipes = recipes_for(project)
    left = uncaptioned(project, recipes).count()
    if not left:
        return False
    total = frames_of(project).count()
    frames = _most_useful(project, recipes)
    ends = time.monotonic() + SLICE_SECONDS
    for batch in chunked(frames, BATCH):
        attempt.report(_("Captioning pictures"), total - left, total)
        write_captions({frame.digest: _content(frame) for frame in batch}, recipes)
        left -= len(batch)
        if time.monotonic() > ends:
            break
    return left > 0


def _most_useful(project: Project, recipes: Sequence[Recipe]) -> list[Frame]:
    """What the model learns from comes first, then the head of the queue."""
    tiers: list[dict[str, object]] = [{"changed__gt": 0}, {"rank__isnull": False}, {}]
    found = chain.from_iterable(
        uncaptioned(project, recipes, **tier).order_by("pk")[:_MOST_IN_A_SLICE] for tier in tiers
    )
    return list(dict.fromkeys(found))[:_MOST_IN_A_SLICE]


def _content(frame: Frame) -> bytes | None:
    try:
        with frame.file.open("rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def write_captions(stills: Mapping[str, bytes | None], recipes: Iterable[Recipe]) -> None:
    """Stores what is lacking for a batch of JPEGs, given by digest. One whose file is lost gets an empty caption."""
    texts: dict[tuple[str, Recipe], str] = {}
    for recipe in recipes:
        known = written(stills, [recipe])
        texts |= {(digest, recipe): "" for digest in stills if digest not in known}
        if shown := {digest: jpeg for digest, jpeg in stills.items() if jpeg and digest not in known}:
            replies = _describe(list(shown.values()), recipe)
            texts |= {(digest, recipe): reply for digest, reply in zip(shown, replies, strict=True)}
    if texts:
        store_captions(texts)


def _describe(pictures: Sequence[bytes], recipe: Recipe) -> list[str]:
    if recipe.model not in _captioners:
        release()
        _captioners[recipe.model] = Captioner(recipe.model)
    try:
        return _captioners[recipe.model].describe(pictures, recipe.prompt)
    except CaptionerError as error:
        raise Refused(
            _("{error} Choose another, or turn captions off, on the Media page.").format(error=error)
        ) from None


def release() -> None:
    """Gives the model's memory back."""
    while _captioners:
        _captioners.popitem()[1].close()
