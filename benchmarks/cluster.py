"""An installation as separate processes that can each be killed: on SQLite, or on servers with no folder shared."""

import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import httpx

from benchmarks import services
from benchmarks.installation import MANAGE, Installation
from benchmarks.services import Service


@dataclass(frozen=True)
class Cluster:
    operator: Installation  # Where commands are run.
    webs: list[Service]
    parts: dict[str, Service]  # All that may be killed, by name.


@contextmanager
def cluster(
    folder: Path, disk: Path | None, encoders: Path | None, *, shared: bool, bucket: bool = True
) -> Iterator[Cluster]:
    """The database is on `disk`. With `shared`, it is PostgreSQL, and each process has a home of its own.

    Without a `bucket`, those homes have their stored files in common, as on a network disk.
    """
    with ExitStack() as stack:
        parts, env = {}, {}
        if shared:
            parts["PostgreSQL"] = stack.enter_context(services.postgresql("-c", "max_wal_size=200MB", disk=disk))
            parts["Redis"] = stack.enter_context(services.redis())
            env = {
                "CRISISMARK_DATABASE_URL": parts["PostgreSQL"].url,
                "CRISISMARK_REDIS_URL": parts["Redis"].url,
                "CRISISMARK_SECRET": secrets.token_urlsafe(50),
            }
        if shared and bucket:
            env |= {
                "CRISISMARK_S3_URL": stack.enter_context(services.bucket()).url,
                **services.BUCKET_KEYS,
                "AWS_DEFAULT_REGION": "us-east-1",
                "AWS_EC2_METADATA_DISABLED": "true",
            }

        def machine(name: str) -> Installation:
            home = folder / name if shared else (disk or folder) / "home"
            if not home.exists():
                home.mkdir()
                if shared and not bucket:
                    (folder / "files").mkdir(exist_ok=True)
                    (home / "files").symlink_to(folder / "files")
                if encoders and (name == "fast" or not shared):
                    (home / "encoders").symlink_to(encoders.resolve())
            return replace(Installation(home), env=env)

        def environment(name: str) -> Mapping[str, str]:
            return {**os.environ, **env, "CRISISMARK_HOME": str(machine(name).home)}

        webs = []
        for name in ["web 1", "web 2"] if shared else ["web"]:
            port = services.free_port()
            url = f"http://127.0.0.1:{port}"
            command = [*MANAGE, "serve", "--no-workers", "--port", port]
            parts[name] = Service(url, command, partial(httpx.get, f"{url}/health/"), env=environment(name))
            webs.append(stack.enter_context(parts[name].running()))
        for queue in ("fast", "heavy"):
            worker = Service("", [*MANAGE, "worker", "--queue", queue], lambda: None, env=environment(queue))
            parts[f"{queue} worker"] = stack.enter_context(worker.running())
        yield Cluster(machine("operator"), webs, parts)
