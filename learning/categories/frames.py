"""How the keyframes of a post's clips vote for its labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from learning.protocol import Floats


def by_clip(values: Floats, clips: Sequence[Sequence[str]]) -> list[Floats]:
    """A post's rows, clip by clip. A clip that has no captions yet has no rows."""
    ends = np.cumsum([len(clip) for clip in clips], dtype=int)
    return [values[end - len(clip) : end] for clip, end in zip(clips, ends, strict=True)]


def vote_for_one(clips: Sequence[Floats], share: float) -> int:
    """The class that these frames' scores elect. The last class is that of a frame which shows nothing of note.

    It wins unless `share` of some clip's frames take other classes, and then the commonest of those does.
    """
    last = clips[0].shape[1] - 1
    scores = max(clips, key=lambda clip: float(np.mean(clip.argmax(axis=1) != last)))
    votes = np.bincount(scores.argmax(axis=1), minlength=last + 1)[:last]
    if not votes.any() or votes.sum() / len(scores) < share:
        return last
    return int(np.where(votes == votes.max(), scores.mean(axis=0)[:last], -np.inf).argmax())


def vote_for_several(clips: Sequence[NDArray[np.bool_]], share: float) -> NDArray[np.bool_]:
    """Which classes are found in at least `share` of some clip's frames."""
    shares = np.max([clip.mean(axis=0) for clip in clips], axis=0)
    return np.asarray((shares >= share) & (shares > 0))
