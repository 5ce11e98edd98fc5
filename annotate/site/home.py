"""The folder that holds all of an installation's state."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

from annotate.errors import Refused

_SHORTEST_SECRET = 50


def open_home() -> Path:
    """Finds `CRISISMARK_HOME`, and makes it, readable by its owner alone, if it is new."""
    home = Path(os.environ.get("CRISISMARK_HOME") or "~/.crisismark").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def given_secret() -> str:
    """Machines that share a database must be given the same one."""
    secret = os.environ.get("CRISISMARK_SECRET", "").strip()
    if len(secret) < _SHORTEST_SECRET:
        raise Refused(
            f"Set CRISISMARK_SECRET to the same {_SHORTEST_SECRET} or more random characters on every machine. "
            "An installation that began on SQLite has its own in the file “secret” in its home folder."
        )
    return secret


def secret_key(home: Path) -> str:
    """The installation's secret, generated on first use."""
    path = home / "secret"
    with FileLock(home / "secret.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
