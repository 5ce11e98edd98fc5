"""Encoded items, within a budget of bytes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic

from learning.protocol import F, Floats


@dataclass(frozen=True, slots=True)
class Encoded(Generic[F]):
    features: F
    sketch: Floats
    digest: int  # Of the question, which can change: a caption arrives, say.

    @property
    def nbytes(self) -> int:
        return self.features.nbytes + self.sketch.nbytes


class FeatureCache(Generic[F]):
    """Keeps its entries in order, and drops from the front."""

    def __init__(self, max_items: int, max_bytes: int) -> None:
        self.max_items = max_items
        self.max_bytes = max_bytes
        self.entries: dict[int, Encoded[F]] = {}
        self.nbytes = 0

    @property
    def full(self) -> bool:
        return len(self.entries) >= self.max_items or self.nbytes >= self.max_bytes

    def put(self, key: int, entry: Encoded[F]) -> None:
        """Adds at the back. The budget can be exceeded until the next `trim`."""
        self.pop(key)
        self.entries[key] = entry
        self.nbytes += entry.nbytes

    def pop(self, key: int) -> Encoded[F] | None:
        entry = self.entries.pop(key, None)
        if entry is not None:
            self.nbytes -= entry.nbytes
        return entry

    def reorder(self, keys: Iterable[int]) -> None:
        """`keys` names every entry, the first to be dropped first."""
        self.entries = {key: self.entries[key] for key in keys}

    def trim(self) -> list[int]:
        """Drops entries until the rest fit, and returns their keys."""
        dropped = []
        while len(self.entries) > self.max_items or self.nbytes > self.max_bytes:
            dropped.append(next(iter(self.entries)))
            self.pop(dropped[-1])
        return dropped
