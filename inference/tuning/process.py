"""Runs a fine-tune as a program of its own, and watches it."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from inference.programs import cause_of, environment, program
from inference.tuning.plan import ENCODER, Plan, Progress

_TICK = 0.5  # Seconds.
# Otherwise glibc returns each step's gradients to the system, and faults their pages in again at the next.
_MALLOC = {"MALLOC_MMAP_THRESHOLD_": str(1 << 30), "MALLOC_TRIM_THRESHOLD_": str(1 << 31)}


class TuningError(Exception):
    """The base could not be loaded, or the training program failed."""


def fine_tune(
    plan: Plan, folder: Path, threads: int = 1, go_on: Callable[[Progress], bool] = lambda progress: True
) -> Path:
    """Trains in an empty folder. Returns the exported encoder's, which can be opened like any other source."""
    plan.write(folder)
    if not carry_out(folder, threads, go_on):
        raise TuningError("It was stopped.")
    return folder / ENCODER


def carry_out(folder: Path, threads: int, go_on: Callable[[Progress], bool] = lambda progress: True) -> bool:
    """Says whether the folder's plan was finished. Once `go_on` says no, it ends with a checkpoint."""
    log, wanted = folder / "log.txt", True
    with log.open("wb") as output:
        child = subprocess.Popen(
            program("inference.tuning", str(folder), str(threads)),
            env=_MALLOC | environment(),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            process_group=0,  # So that Ctrl-C reaches only the parent.
        )
    assert child.stdin
    try:
        while child.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_TICK)
            progress = Progress.read(folder)
            wanted &= go_on(progress)
            if not wanted and not progress.done:
                return False  # It may be downloading, and has nothing to save.
            if not wanted:
                child.stdin.close()
    finally:
        child.kill()
        child.stdin.close()
        child.wait()
    if child.returncode:
        raise TuningError(cause_of(child.returncode, log.read_text(encoding="utf-8", errors="replace")))
    return wanted


@cache
def has_cuda() -> bool:
    probe = "import sys, torch; sys.exit(not torch.cuda.is_available())"
    return not subprocess.run([sys.executable, "-P", "-c", probe], capture_output=True, check=False).returncode
