"""Times one call by the CPU that it takes, and finds how far it raises the process's memory. It needs Linux."""

import re
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from django.core.files.storage import FileSystemStorage
from django.db import transaction

from annotate.errors import Refused

_SLOW = 1.0  # Seconds. What takes longer is not called twice.


class Call(NamedTuple):
    name: str
    kind: str
    work: Callable[[], object]  # Raises `Refused` if it is not for this kind, or has nothing to work on.


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    finished: bool


class _TimeIsUp(BaseException):
    """No job or view may take it for a failure of its own."""


def cost_of(work: Callable[[], object], limit: float = 0) -> Cost:
    """The work is broken off after `limit` seconds, if there is one."""

    def stop(*_: object) -> None:
        raise _TimeIsUp

    Path("/proc/self/clear_refs").write_text("5")  # Starts the peak again from the present size.
    size, start, finished = _peak(), time.process_time(), True
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        work()
    except _TimeIsUp:
        finished = False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return Cost(time.process_time() - start, _peak() - size, finished)


def warm_cost_of(call: Call, limit: float) -> Cost | Refused:
    """A quick call's second run, since the first also imports and compiles. Neither leaves a change behind."""
    try:
        with undone():
            cost = cost_of(call.work, limit)
        if cost.seconds < _SLOW:
            with undone():
                return cost_of(call.work, limit)
    except Refused as refusal:
        return refusal
    return cost


@contextmanager
def undone() -> Iterator[None]:
    with transaction.atomic(), patch.object(FileSystemStorage, "delete"):
        yield
        transaction.set_rollback(True)


def _peak() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000
