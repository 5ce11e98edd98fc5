"""The training loop, a step at a time, with a checkpoint from which it goes on exactly."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file

from inference.tuning.batches import SIZE, Row, batches, passes, rows_of
from inference.tuning.plan import Plan
from inference.tuning.student import Student
from learning.lessons import Lesson, Objective

_RATE = 2e-4  # For tagging with a model that is 384 wide. Wider ones need less, and one cut short more.
_WHOLE_TEXT_PACE = 0.5  # A text teaches less than its words do one by one, and is sooner learned by heart.
_NEW_WEIGHTS = 5  # How much faster the weights learn that were not pretrained.
_WARM_UP = 0.06
_PRETRAINING_PACE = 0.25

Loss = Callable[[Sequence[Row]], torch.Tensor]


class Course:
    def __init__(self, plan: Plan) -> None:
        torch.manual_seed(plan.seed)
        self._seed = plan.seed
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.student = Student(plan).to(self.device).train()
        self.done = 0
        self.largest_batch = SIZE  # Rows that go through the model together.

        config, dice = self.student.model.config, Random(plan.seed)
        rate = _RATE * plan.pace * (384 / config.hidden_size) ** 1.5 / self.student.share_kept**0.5
        rate *= 1 if plan.objective == Objective.SPANS else _WHOLE_TEXT_PACE
        unlabelled = list(rows_of((Lesson([text]) for text in plan.unlabelled), self.student.cutter))
        vocabulary = torch.tensor(sorted({token for row in unlabelled for token in row.ids}), device=self.device)
        guess = partial(self.student.masked_loss, vocabulary=vocabulary)
        labelled = list(passes(plan, self.student.cutter, dice))
        self._steps = [
            *_schedule(lambda rows, stage: guess(rows), batches(unlabelled, dice), rate * _PRETRAINING_PACE),
            *_schedule(self.student.loss, labelled, rate),
        ]

        self._weights = {name: weight for name, weight in self.student.named_parameters() if weight.requires_grad}
        pretrained = set(self.student.model.base_model.parameters())
        groups = [
            {"params": [weight for weight in self._weights.values() if (weight in pretrained) == old], "pace": pace}
            for old, pace in ((True, 1), (False, _NEW_WEIGHTS))
        ]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        self._precision = precision(self.device)
        self._scaler = torch.amp.GradScaler(self.device, enabled=self._precision == torch.float16)

    @property
    def total(self) -> int:
        return len(self._steps)

    def step(self) -> None:
        loss, batch, rate = self._steps[self.done]
        while not self._find_gradient(loss, batch):
            self.largest_batch //= 2
            torch.cuda.empty_cache()
        for group in self._optimiser.param_groups:
            group["lr"] = rate * group["pace"]
        self._scaler.unscale_(self._optimiser)
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1, foreach=True)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self.done += 1

    def _find_gradient(self, loss: Loss, batch: Sequence[Row]) -> bool:
        """False if memory ran out. The parts' gradients add up, so a smaller batch learns the same."""
        torch.manual_seed(self._seed << 32 | self.done)
        self._optimiser.zero_grad()
        try:
            for start in range(0, len(batch), self.largest_batch):
                with torch.autocast(self.device, self._precision, enabled=self._precision is not None):
                    part = loss(batch[start : start + self.largest_batch]) / SIZE
                self._scaler.scale(part).backward()
        except torch.OutOfMemoryError:
            if self.largest_batch == 1:
                raise
            return False
        return True

    def save_checkpoint(self, path: Path) -> None:
        tensors = {"done": torch.tensor(self.done)}
        for name, weight in self._weights.items():
            tensors[name] = weight.detach()
            tensors |= {f"{name}:{part}": value for part, value in self._optimiser.state.get(weight, {}).items()}
        unfinished = path.with_suffix(".partial")
        save_file(tensors, unfinished)
        unfinished.replace(path)

    def load_checkpoint(self, path: Path) -> None:
        tensors = load_file(path, self.device)
        self.done = int(tensors.pop("done"))
        for key, value in tensors.items():
            name, _, part = key.partition(":")
            if part:
                self._optimiser.state[self._weights[name]][part] = value.clone()
            else:
                self._weights[name].data.copy_(value)


def precision(device: str) -> torch.dtype | None:
    """The shorter floats that the device multiplies faster, if there are any."""
    if device == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else None


def _schedule(
    loss: Callable[..., torch.Tensor], planned: Sequence[list[Row]], rate: float
) -> list[tuple[Loss, list[Row], float]]:
    """Each batch with its loss at that stage, and its learning rate, which rises briefly and then falls to nothing."""
    shares = [(step + 0.5) / len(planned) for step in range(len(planned))]
    return [
        (partial(loss, stage=share), batch, rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP)))
        for batch, share in zip(planned, shares, strict=True)
    ]
