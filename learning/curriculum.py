"""Which examples a fine-tune is judged on, which it learns from, and for how long."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, islice, zip_longest
from random import Random
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

HELD_OUT_SHARE = 0.1
MOST_HELD_OUT = 600
_HASHES = 1 << 32

_SHOWINGS = 10_000  # Of examples, in a run from the base.
_FEWEST_EPOCHS, _MOST_EPOCHS = 4, 6
_UPDATE_PACE = 0.3
_UPDATE_EPOCHS = 2
_FEWEST_REPLAYED = 400


class Curriculum(NamedTuple, Generic[T]):
    examples: list[T]  # One that is to be shown more often than the rest is there more than once.
    epochs: int
    pace: float
    replayed: int = 0


def held_out(fingerprints: Iterable[int]) -> set[int]:
    """The lowest hashes. More labels can release one for training, but never hold out one that was trained on."""
    eligible = {mark for mark in fingerprints if mark % _HASHES < HELD_OUT_SHARE * _HASHES}
    return set(sorted(eligible, key=lambda mark: mark % _HASHES)[:MOST_HELD_OUT])


def afresh(examples: Sequence[T]) -> Curriculum[T]:
    epochs = round(_SHOWINGS / max(1, len(examples)))
    return Curriculum(list(examples), min(_MOST_EPOCHS, max(_FEWEST_EPOCHS, epochs)), pace=1.0)


def update(new: Sequence[T], earlier: Mapping[Hashable, Sequence[T]], seed: int) -> Curriculum[T]:
    """For a model that has learned `earlier`, which is by event. Each event is replayed equally, however small."""
    if not new:
        return Curriculum([], 1, _UPDATE_PACE)
    known = list(chain.from_iterable(earlier.values()))
    if len(new) > len(known) / 2:
        return afresh([*known, *new])._replace(replayed=len(known))
    dice = Random(seed)
    turns = zip_longest(*(dice.sample(examples, len(examples)) for examples in earlier.values()))
    in_turn = (example for turn in turns for example in turn if example is not None)
    replayed = list(islice(in_turn, max(_FEWEST_REPLAYED, _UPDATE_EPOCHS * len(new))))
    return Curriculum([*new] * _UPDATE_EPOCHS + replayed, 1, _UPDATE_PACE, len(replayed))
