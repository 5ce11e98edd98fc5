"""Drives a real installation in a folder of its own, through the `crisismark` command."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

MANAGE = (sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py"))


@dataclass(frozen=True)
class Server:
    url: str
    sign_in: str  # The one-time link that it printed.
    pid: int


@dataclass(frozen=True)
class Installation:
    home: Path
    program: Sequence[str] = MANAGE
    env: Mapping[str, str] = field(default_factory=dict)

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        with self._start(arguments, stderr=subprocess.PIPE) as process:
            out, errors = process.communicate()
        if check and process.returncode:
            raise RuntimeError(f"{arguments[0]} failed: {errors}")
        return subprocess.CompletedProcess(process.args, process.returncode, out, errors)

    def token(self, user: str, role: str, slug: str) -> str:
        return self.run("create_token", user, f"--{role}", slug).stdout.split()[-1]

    @contextmanager
    def serving(self, *options: object, command: str = "serve") -> Iterator[Server]:
        """Serves on a free loopback port. It needs an installation whose administrator has no password."""
        with self._start([command, "--port", 0, *options]) as process:
            try:
                assert process.stdout
                link = next(
                    (found for line in process.stdout if (found := re.search(r"(http\S+)/once/\S+", line))), None
                )
                if link is None:
                    raise RuntimeError(f"{command} printed no sign-in link")
                yield Server(link[1], link[0], process.pid)
            finally:
                process.send_signal(signal.SIGINT)

    def _start(self, arguments: Sequence[object], stderr: int | None = None) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [*self.program, *map(str, arguments)],
            env={**os.environ, **self.env, "CRISISMARK_HOME": str(self.home)},
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )
