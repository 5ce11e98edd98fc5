"""Chooses the frames that stand for a clip: each different picture once."""

import imagehash
import numpy as np
from PIL import Image

from annotate.formats.media.pictures import still_of
from annotate.formats.media.reading import MAX_KEYFRAMES, Still

_SAME_SHAPES = 10  # Bits of a 64-bit perceptual hash.
_SAME_COLOURS = 20  # Mean levels. The hash sees only grey, and the same street on fire is another picture.


class Keyframes:
    def __init__(self) -> None:
        self._stills: list[Still] = []
        self._marks: list[tuple[imagehash.ImageHash | None, np.ndarray]] = []
        self._scenes: list[tuple[float, int]] = []

    def offer(self, second: float, picture: Image.Image) -> None:
        still = still_of(picture)
        shapes = imagehash.hex_to_hash(still.likeness) if still.likeness else None
        colours = np.asarray(picture.resize((4, 4), Image.Resampling.BOX), np.int16)
        alike = (
            number
            for number, (other_shapes, other_colours) in enumerate(self._marks)
            if _alike(shapes, other_shapes) and np.abs(colours - other_colours).mean() <= _SAME_COLOURS
        )
        number = next(alike, len(self._stills))
        if number == len(self._stills):
            self._stills.append(still)
            self._marks.append((shapes, colours))
        self._scenes.append((round(second, 2) if self._scenes else 0, number))

    def chosen(self) -> tuple[list[Still], tuple[tuple[float, int], ...]]:
        """Evenly thinned if they are too many, with the second at which each comes on, and comes back."""
        count = len(self._stills)
        kept = np.linspace(0, count - 1, min(count, MAX_KEYFRAMES)).round().astype(int).tolist()
        scenes: list[tuple[float, int]] = []
        for second, number in self._scenes:
            if number in kept and (not scenes or scenes[-1][1] != kept.index(number)):
                scenes.append((second, kept.index(number)))
        return [self._stills[number] for number in kept], tuple(scenes)


def _alike(one: imagehash.ImageHash | None, other: imagehash.ImageHash | None) -> bool:
    return one is other if one is None or other is None else one - other <= _SAME_SHAPES
