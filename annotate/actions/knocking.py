"""Lets a long transaction on SQLite notice that somebody is about to write, which the database cannot tell it."""

from contextlib import suppress

from django.conf import settings

_FILE = "knock"


def knock() -> None:
    with suppress(OSError):  # On a full disk, the write that follows gives the error.
        (settings.HOME / _FILE).touch()


def last_knock() -> int:
    """A number that changes with each."""
    try:
        return int((settings.HOME / _FILE).stat().st_mtime_ns)
    except FileNotFoundError:
        return 0
