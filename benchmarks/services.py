"""Real PostgreSQL, Redis and S3 servers on loopback, which can be killed and started again."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import boto3
import psycopg

_START_SECONDS = 60
BUCKET_KEYS = {"AWS_ACCESS_KEY_ID": "loopback", "AWS_SECRET_ACCESS_KEY": "loopback-only"}


class MissingProgramError(Exception):
    pass


class Service:
    def __init__(
        self,
        url: str,
        command: Sequence[object],
        ready: Callable[[], object],
        user: str | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.url, self.env = url, env
        self._command, self._ready, self._user = [str(word) for word in command], ready, user
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        quiet = subprocess.DEVNULL
        self._process = subprocess.Popen(
            self._command, env=self.env, user=self._user, cwd="/", stdout=quiet, stderr=quiet
        )
        deadline = time.monotonic() + _START_SECONDS
        while True:
            try:
                self._ready()
                return
            except Exception:
                if self._process.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    def stop(self) -> None:
        if self._process:
            # PostgreSQL's children outlive a killed parent. This ends them all at once, as a crash would.
            self._process.send_signal(signal.SIGQUIT if self.url.startswith("postgres") else signal.SIGKILL)
            self._process.wait()

    @contextmanager
    def running(self) -> Iterator["Service"]:
        try:
            self.start()
            yield self
        finally:
            self.stop()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def postgresql(*options: str, disk: Path | None = None) -> Iterator[Service]:
    initdb = _program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    user = "postgres" if os.getuid() == 0 else None  # It refuses to run as root.
    port = free_port()
    url = f"postgresql://crisismark@127.0.0.1:{port}/postgres"
    with tempfile.TemporaryDirectory(dir=disk) as folder:
        if user:
            shutil.chown(folder, user)
        create = [str(initdb), folder, "--username=crisismark", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run(create, user=user, cwd="/", check=True, capture_output=True)
        command = [
            initdb.resolve().with_name("postgres"),
            "-D",
            folder,
            "-h",
            "127.0.0.1",
            "-p",
            port,
            "-k",
            folder,
            *options,
        ]
        with Service(url, command, lambda: psycopg.connect(url).close(), user).running() as service:
            yield service


@contextmanager
def redis() -> Iterator[Service]:
    port = free_port()
    command = [_program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    address = ("127.0.0.1", port)
    with Service(
        f"redis://127.0.0.1:{port}/0", command, lambda: socket.create_connection(address).close()
    ).running() as service:
        yield service


@contextmanager
def bucket() -> Iterator[Service]:
    """On SeaweedFS, which takes `BUCKET_KEYS` for its administrator's."""
    ports = {f"{part}.port{use}": free_port() for part in ("master", "volume", "filer", "s3") for use in ("", ".grpc")}
    address = f"http://127.0.0.1:{ports['s3.port']}"
    with tempfile.TemporaryDirectory() as folder:
        command = [_program("weed"), "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
        command += ["-master.telemetry=false", "-master.volumeSizeLimitMB=256", "-volume.max=30", "-s3.port.iceberg=0"]
        command += [f"-{name}={port}" for name, port in ports.items()]

        client = boto3.client("s3", endpoint_url=address, **{name.lower(): key for name, key in BUCKET_KEYS.items()})

        def write_once() -> None:
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="crisismark")
            client.put_object(Bucket="crisismark", Key="ready")

        with Service(f"{address}/crisismark/files", command, write_once, env=BUCKET_KEYS).running() as service:
            yield service


def _program(name: str, *folders: Path) -> Path:
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    if found is None:
        raise MissingProgramError(f"{name} is not installed")
    return Path(found)
