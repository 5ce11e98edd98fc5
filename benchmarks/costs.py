"""What a piece of work costs a running server."""

import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    wall: float  # Seconds: the median.
    cpu: float  # Seconds: the mean, since a process's time is read in hundredths.


def cpu_of(pid: int, *, importing: bool = False) -> tuple[float, float]:
    """Seconds used by a server with its descendants, apart from the models' workers; and by those.

    The heavy worker fine-tunes whenever it is not `importing`.
    """
    apart = "--queue fast" if importing else "--queue"
    server = psutil.Process(pid)
    used = [0.0, 0.0]
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            used[apart in " ".join(process.cmdline())] += sum(process.cpu_times()[:2])
    return used[0], used[1]


def cost_of(pid: int, work: Callable[[], object], repeats: int = 1, *, importing: bool = False) -> Cost:
    before, times = cpu_of(pid, importing=importing)[0], []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return Cost(statistics.median(times), (cpu_of(pid, importing=importing)[0] - before) / repeats)
