"""A real Label Studio on loopback, with its outside calls off, for the benchmarks that drive it."""

import os
import secrets
import socket
import subprocess
import tempfile
import time
import venv
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

VERSION = "1.23.2"
USER = "lead@example.org"
_START_SECONDS = 400
_SETTINGS = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
    "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
}


@dataclass(frozen=True)
class Studio:
    url: str
    token: str
    password: str  # Of `USER`.
    pid: int


def installed(folder: Path) -> Path:
    """Its command. It needs an environment of its own, which is made in `folder` unless it is there."""
    program = folder.resolve() / "bin" / "label-studio"
    if not program.exists():
        venv.create(folder, with_pip=True)
        subprocess.run([program.with_name("pip"), "install", "--quiet", f"label-studio=={VERSION}"], check=True)
    return program


@contextmanager
def running(folder: Path, env: Mapping[str, str] | None = None) -> Iterator[Studio]:
    """Its default server, on a new SQLite database unless `env` names another.

    Its pages ask it for `heidi-tips`, which calls GitHub whatever the settings, so a browser must block that route.
    """
    program, token, password = installed(folder), secrets.token_hex(20), secrets.token_urlsafe(16) + "a1"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(program), "start", "--no-browser", "--internal-host", "127.0.0.1", "-p", str(port)]
    command += ["--username", USER, f"--password={password}", "--user-token", token, "--enable-legacy-api-token"]
    inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    with tempfile.TemporaryDirectory(prefix="label-studio-") as data, Path(data, "log").open("w") as log:
        settings = {**inherited, **_SETTINGS, "LABEL_STUDIO_BASE_DATA_DIR": data, **(env or {})}
        with subprocess.Popen(command, env=settings, cwd=data, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as own:
            try:
                studio = Studio(f"http://127.0.0.1:{port}", token, password, own.pid)
                if not _answers(studio, own):
                    raise RuntimeError(f"Label Studio did not start:\n{Path(data, 'log').read_text()[-2000:]}")
                yield studio
            finally:
                own.terminate()


def _answers(studio: Studio, process: subprocess.Popen[bytes]) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(f"{studio.url}/health/").is_success:
                return True
        time.sleep(0.5)
    return False
