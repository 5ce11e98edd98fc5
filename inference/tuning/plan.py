"""Everything that decides a fine-tune. The same plan gives the same model, however often it is interrupted."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from learning.lessons import Lesson, Objective

# The files of a run's folder.
PLAN = "plan.json"
PARENT = "parent"  # The base, where the plan names none.
CHECKPOINT = "checkpoint.safetensors"
MODEL = "model"  # A Hugging Face folder.
ENCODER = "encoder"  # Its export, with both the int8 and the float graph.
_PROGRESS = "progress.json"


@dataclass(frozen=True)
class Plan:
    base: str  # A hub name, or a folder such as an earlier run made.
    objective: Objective
    tags: Sequence[str]
    lessons: Sequence[Lesson]
    epochs: int
    pace: float = 1.0  # Multiplies the learning rate that suits the model's size.
    unlabelled: Sequence[str] = field(default_factory=list)  # For masked-language pre-training, which comes first.
    seed: int = 0
    variants: Sequence[Lesson | None] = field(default_factory=list)  # In the order of the lessons.
    layers: int | None = None  # Keep only so many of the base's lowest.

    def write(self, folder: Path) -> None:
        (folder / PLAN).write_text(json.dumps(vars(self)), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Plan":
        fields = json.loads((folder / PLAN).read_text(encoding="utf-8"))
        lessons = [Lesson(*lesson) for lesson in fields["lessons"]]
        variants = [variant and Lesson(*variant) for variant in fields.get("variants", [])]
        base = fields["base"] or str(folder / PARENT)
        objective = Objective(fields["objective"])
        return cls(**fields | {"base": base, "objective": objective, "lessons": lessons, "variants": variants})


class Progress(NamedTuple):
    """In steps. All are 0 until the base has loaded."""

    done: int = 0
    total: int = 0
    saved: int = 0  # The checkpoint is at least this far.
    device: str = ""

    def write(self, folder: Path) -> None:
        partial = folder / f"{_PROGRESS}.partial"
        partial.write_text(json.dumps(self), encoding="utf-8")
        partial.replace(folder / _PROGRESS)

    @classmethod
    def read(cls, folder: Path) -> "Progress":
        path = folder / _PROGRESS
        return cls(*json.loads(path.read_text(encoding="utf-8"))) if path.exists() else cls()
