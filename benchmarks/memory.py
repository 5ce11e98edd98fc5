"""Peak memory of a real `serve` while many posts are uploaded, labelled, browsed and exported."""

import argparse
import json
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.lead import Lead, with_encoders, write_posts

TARGETS_MB = {"web": 250, "everything": 2500}
SLUG = "large"
_PAGES = ("", "posts/", "posts/?words=flood", "posts/?words=nowhere-at-all", "agreement/", "review/", "export/")
_MODEL_PATIENCE = 600  # Seconds; the first run downloads the encoder.


@contextmanager
def peaks_of(pid: int) -> Iterator[dict[str, int]]:
    """The highest resident megabytes, sampled twenty times a second, of a process alone and with its descendants."""
    web, peaks, ended = psutil.Process(pid), dict.fromkeys(TARGETS_MB, 0), threading.Event()

    def sample() -> None:
        while not ended.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                sizes = [process.memory_info().rss / 1e6 for process in (web, *web.children(recursive=True))]
                peaks["web"] = max(peaks["web"], round(sizes[0]))
                peaks["everything"] = max(peaks["everything"], round(sum(sizes)))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peaks
    finally:
        ended.set()
        sampler.join()


def wait_for_model(lead: Lead) -> int:
    deadline = time.monotonic() + _MODEL_PATIENCE
    while (model := lead.client.get(f"/api/projects/{SLUG}/").json()["model"])["state"] != "ready":
        if model["state"] == "failed" or time.monotonic() > deadline:
            sys.exit(model["message"])
        time.sleep(1)
    return model["version"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--answers", type=int, default=120, help="given at one a second")
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        posts = write_posts(chosen.data, Path(folder) / "posts.jsonl", chosen.posts, labelled=False)
        installation = with_encoders(Path(folder) / "home", chosen.encoders)
        installation.run("create_project", SLUG, "--kind", "mentions")
        with installation.serving() as server, peaks_of(server.pid) as peaks:
            lead = Lead(server)
            lead.import_file(SLUG, posts)
            wait_for_model(lead)
            for _ in range(chosen.answers):
                lead.answer(SLUG)
                time.sleep(1)
            for page in _PAGES:
                lead.client.get(f"/projects/{SLUG}/{page}").raise_for_status()
            exported = lead.download(SLUG, "idrisi-jsonl", unlabelled="on")
            lead.download(SLUG, "idrisi-bilou", unlabelled="on")
            models = wait_for_model(lead)
    print(json.dumps({"posts": exported, "answers": chosen.answers, "models": models, "peak MB": peaks}))
    missed = [name for name, limit in TARGETS_MB.items() if peaks[name] >= limit]
    sys.exit(f"Over the target: {', '.join(missed)}." if missed else None)


if __name__ == "__main__":
    main()
