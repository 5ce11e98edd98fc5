"""`python -m inference.tuning FOLDER THREADS` carries out the folder's plan, from its checkpoint if it has one.

It stops, after a checkpoint, when its standard input is closed. So it never outlives a worker that is killed.
"""

import os
import sys
import threading
import time
from pathlib import Path

import torch

from inference.export import export
from inference.programs import last_words
from inference.tuning.course import Course
from inference.tuning.plan import CHECKPOINT, ENCODER, MODEL, Plan, Progress

_NICENESS = 10
_WORK_PER_SAVE = 100  # So that checkpoints take a hundredth of the time, whatever the model and the disk.
_SHORTEST_PAUSE = 1.0  # Seconds between checkpoints.


def train(folder: Path, dismissed: threading.Event) -> bool:
    """Says whether it came to the end."""
    course = Course(Plan.read(folder))
    if (folder / CHECKPOINT).exists():
        course.load_checkpoint(folder / CHECKPOINT)
    saved, save_at = course.done, time.monotonic() + _SHORTEST_PAUSE
    while course.done < course.total:
        course.step()
        stopping = dismissed.is_set()
        if (now := time.monotonic()) > save_at or stopping or course.done == course.total:
            course.save_checkpoint(folder / CHECKPOINT)
            saved, save_at = course.done, now + max(_SHORTEST_PAUSE, _WORK_PER_SAVE * (time.monotonic() - now))
        Progress(course.done, course.total, saved, course.device).write(folder)
        if stopping:
            return False
    course.student.save(folder / MODEL)
    return True


def main(folder: Path, threads: int) -> None:
    dismissed = threading.Event()

    def await_dismissal() -> None:
        os.read(sys.stdin.fileno(), 1)
        dismissed.set()

    os.nice(_NICENESS)
    threading.Thread(target=await_dismissal, daemon=True).start()
    torch.set_num_threads(threads)
    if train(folder, dismissed):
        (folder / ENCODER).mkdir()
        export(str(folder / MODEL), folder / ENCODER)


if __name__ == "__main__":
    with last_words():
        main(Path(sys.argv[1]), int(sys.argv[2]))
