"""Work that needs torch runs as a program of its own, so that its memory goes back to the system when it ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def program(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", module, *arguments]


def environment() -> dict[str, str]:
    # The package's parent goes on the path because a checkout need not be installed.
    paths = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH", "")]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}


@contextmanager
def last_words() -> Iterator[None]:
    """Ends the program on an error, with the cause as its last line: the parent shows that to the lead."""
    try:
        yield
    except Exception as error:
        sys.exit(f"\n{type(error).__name__}: {' '.join(str(error).split())[:400]}")


def cause_of(status: int, errors: str) -> str:
    lines = errors.strip().splitlines()
    return lines[-1] if lines and status > 0 else f"It stopped with status {status}, perhaps short of memory."
