"""The model's job, for every kind: one short step of learning, suggesting and ranking, asked for again as needed."""

from annotate.actions.silver import measure_if_due
from annotate.actions.tuning import start_if_due
from annotate.jobs.running import Attempt
from annotate.tasks.trainer import Trainer

_MOST_TRAINERS = 6
_MOST_BYTES = 400_000_000

_trainers: dict[int, Trainer] = {}  # By project, the least recently used first.


def run(attempt: Attempt) -> None:
    # Out of the table while it works, so that a failure leaves nothing half done: the next run starts from disk.
    trainer = _trainers.pop(attempt.project.pk, None)
    if trainer is None or not trainer.serves(attempt.project):
        trainer = Trainer(attempt)
    if trainer.step(attempt):
        attempt.run_again()
    start_if_due(attempt.project)
    measure_if_due(attempt.project)
    _make_room(trainer)
    _trainers[attempt.project.pk] = trainer


def _make_room(newest: Trainer) -> None:
    # One with a backlog stays: projects that took turns to start over would never finish.
    for project_id in [project_id for project_id, trainer in _trainers.items() if not trainer.backlog]:
        used = sum(trainer.loop.nbytes for trainer in [*_trainers.values(), newest])
        if len(_trainers) < _MOST_TRAINERS and used <= _MOST_BYTES:
            return
        del _trainers[project_id]
