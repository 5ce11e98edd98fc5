"""Fifty simulated annotators label during an import and retraining, while every process is killed and the disk fills.

It mounts a small disk in memory, so it needs root. `--shared` needs PostgreSQL, Redis and SeaweedFS (`weed`).
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from benchmarks.cluster import Cluster, cluster
from benchmarks.installation import Installation, Server
from benchmarks.lead import Lead, write_posts

SLUG = "soak"
_FULL_DISK = "a full disk"
_FIRST_POSTS = 3000
_SETTLE_SECONDS = 300


class Annotator(threading.Thread):
    """Sends each answer until it is acknowledged, as the editor does."""

    def __init__(self, token: str, urls: list[str], seed: int, stopping: threading.Event) -> None:
        super().__init__(daemon=True)
        self.acknowledged: list[tuple[str, int, Any]] = []
        self.refusals: list[str] = []
        self._client = httpx.Client(headers={"Authorization": f"Token {token}"}, timeout=40)
        self._urls, self._seed, self._random, self._stopping = urls, seed, random.Random(seed), stopping

    def run(self) -> None:
        while not self._stopping.wait(self._random.uniform(2, 8)):
            for item in self._send("next", {}).get("items", [])[:1]:
                right = item["suggestion"] and self._random.random() < 0.8
                answer = item["suggestion"] if right else {"spans": []}
                key = f"{self._seed}-{len(self.acknowledged)}-{item['id']}"
                if self._send("answers", {"key": key, "item": item["id"], "answer": answer}):
                    self.acknowledged.append((key, item["id"], answer))

    def _send(self, route: str, content: dict[str, Any]) -> dict[str, Any]:
        while True:
            with suppress(httpx.TransportError):
                address = f"{self._random.choice(self._urls)}/api/projects/{SLUG}/{route}/"
                reply = self._client.post(address, json=content)
                if reply.is_success:
                    return reply.json()
                if reply.is_client_error:
                    self.refusals.append(reply.text)
                    return {}
            time.sleep(1)


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1200m", "tmpfs", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def strike(fault: str, running: Cluster, disk: Path) -> None:
    if fault != _FULL_DISK:
        running.parts[fault].stop()
        time.sleep(1)
        running.parts[fault].start()
        return
    with (disk / "ballast").open("wb", buffering=0) as ballast:
        until = time.monotonic() + 6
        while time.monotonic() < until:  # Whatever is freed is taken again.
            try:
                os.posix_fallocate(ballast.fileno(), os.fstat(ballast.fileno()).st_size, 1 << 16)
            except OSError:
                time.sleep(0.01)
    (disk / "ballast").unlink()
    # PostgreSQL shuts down when it cannot write its log, and an operator would start it again.
    if "PostgreSQL" in running.parts:
        strike("PostgreSQL", running, disk)


def inside(installation: Installation, call: str) -> Any:
    code = f"from benchmarks import recount; recount.{call}"
    return json.loads(installation.run("shell", "--no-imports", "--command", code).stdout)


def soak(running: Cluster, folder: Path, disk: Path, chosen: argparse.Namespace) -> list[str]:
    """Returns what went wrong."""
    operator, urls = running.operator, [web.url for web in running.webs]
    operator.run("create_project", SLUG, "--kind", "mentions")
    operator.run("configure", SLUG, "--set", "overlap=2")
    operator.run("import_posts", SLUG, write_posts(chosen.data, folder / "first", _FIRST_POSTS, labelled=False))
    stopping = threading.Event()
    tokens = inside(operator, f"print_tokens({chosen.annotators})")
    team = [Annotator(token, urls, chosen.seed * 1000 + number, stopping) for number, token in enumerate(tokens)]
    link = re.findall(r"/once/\S+", operator.run("sign_in_link", "admin").stdout)[0]
    lead = Lead(Server(urls[0], urls[0] + link, 0))
    lead.start_import(SLUG, write_posts(chosen.data, folder / "all", chosen.posts, labelled=False))
    for annotator in team:
        annotator.start()

    dice, kinds = random.Random(chosen.seed), [*running.parts, _FULL_DISK]
    for fault in [fault for _ in range(chosen.rounds) for fault in dice.sample(kinds, len(kinds))]:
        time.sleep(dice.uniform(3, 8))
        print(f"{sum(len(each.acknowledged) for each in team):>6,} answers; now: {fault}", flush=True)
        strike(fault, running, disk)
    stopping.set()
    for annotator in team:
        annotator.join(_SETTLE_SECONDS)
    deadline = time.monotonic() + _SETTLE_SECONDS
    while (stuck := inside(operator, "print_progress()")) and time.monotonic() < deadline:
        time.sleep(5)

    found = inside(operator, "print_recount()")
    stored = Counter(json.dumps(row, sort_keys=True) for row in found["stored"])
    sent = Counter(json.dumps(row, sort_keys=True) for each in team for row in each.acknowledged)
    print(f"{sent.total():,} answers acknowledged, {stored.total():,} stored; {found['items']:,} posts.")
    faults = {
        "acknowledged answers are missing": (sent - stored).total(),
        "answers are stored twice, or were never acknowledged": (stored - sent).total(),
        "annotators never got an answer through": sum(each.is_alive() or not each.acknowledged for each in team),
        "posts are missing or doubled": abs(chosen.posts - found["items"]),
    }
    return [
        *(f"{count:,} {fault}" for fault, count in faults.items() if count),
        *(f"Refused: {refusal}" for each in team for refusal in each.refusals),
        *(f"Stuck: {job}" for job in stuck),
        *(f"A recount differs: {name}" for name in found["wrong"]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--shared", action="store_true", help="two web processes and two workers that share no folder")
    parser.add_argument("--annotators", type=int, default=50)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3, help="how often each fault strikes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    chosen = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as name,
        small_disk(Path(name, "disk")) as disk,
    ):
        Path(name).chmod(0o711)  # PostgreSQL runs as a user of its own.
        with cluster(Path(name), disk, chosen.encoders, shared=chosen.shared) as running:
            faults = soak(running, Path(name), disk, chosen)
    print("\n".join(faults) or "Nothing was lost, doubled or stuck, and the dashboard equals a recount.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
