"""A lead at work on a running server: a large file of posts, uploaded, labelled and exported over HTTP."""

import itertools
import json
import time
import uuid
from pathlib import Path
from typing import Any

import httpx

from benchmarks.installation import Installation, Server

_PATIENCE = 900  # Seconds.


def write_posts(data: Path, path: Path, count: int, *, labelled: bool) -> Path:
    """Distinct posts: each is one public English post followed by the start of another, and has the first's labels."""
    files = sorted((data / "idrisi/lmr/en").glob("*/*.jsonl"))
    public = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    with path.open("w", encoding="utf-8") as file:
        for number, row in zip(range(count), itertools.cycle(public)):
            other = public[(number + 1 + number // len(public)) % len(public)]
            # The number in front keeps posts from being taken for retweets of one another.
            prefix = f"{number:x} "
            post = row | {"tweet_id": str(10**18 + number), "text": f"{prefix}{row['text']} {other['text'][:30]}"}
            spans = post.pop("location_mentions")
            if labelled:
                starts = [(span, span["start_offset"] + len(prefix)) for span in spans]
                post["location_mentions"] = [
                    span | {"start_offset": start, "end_offset": start + len(span["text"])} for span, start in starts
                ]
            file.write(json.dumps(post, ensure_ascii=False) + "\n")
    return path


def with_encoders(home: Path, encoders: Path | None) -> Installation:
    """A new installation. Given none to reuse, it downloads and converts its own encoder."""
    home.mkdir()
    if encoders:
        (home / "encoders").symlink_to(encoders.resolve())
    return Installation(home)


class Lead:
    def __init__(self, server: Server) -> None:
        self.client = httpx.Client(base_url=server.url, follow_redirects=True, timeout=_PATIENCE, trust_env=False)
        self.client.get(server.sign_in)

    def post(self, path: str, **content: Any) -> httpx.Response:
        headers = {"X-CSRFToken": self.client.cookies["crisismark_csrf"]}
        return self.client.post(path, headers=headers, **content).raise_for_status()

    def start_import(self, slug: str, path: Path, **choices: str) -> str:
        """Uploads and confirms a file. Returns its report's address."""
        with path.open("rb") as file:
            report = str(self.post(f"/projects/{slug}/import/", files={"file": file}, data=choices).url)
        self.post(f"{report}confirm/")
        return report

    def is_imported(self, report: str) -> bool:
        page = self.client.get(report, headers={"HX-Request": "true"}).raise_for_status().text
        if 'role="alert"' in page:
            raise RuntimeError(f"The import failed: {page}")
        return ">Done<" in page

    def import_file(self, slug: str, path: Path) -> None:
        report = self.start_import(slug, path)
        while not self.is_imported(report):
            time.sleep(0.1)

    def answer(self, slug: str) -> float:
        """Accepts the next item's suggestion. Returns the seconds that storing it took."""
        (item,) = self.post(f"/api/projects/{slug}/next/", json={}).json()["items"]
        sent = {"key": uuid.uuid4().hex, "item": item["id"], "answer": item["suggestion"] or {"spans": []}}
        start = time.perf_counter()
        self.post(f"/api/projects/{slug}/answers/", json=sent)
        return time.perf_counter() - start

    def download(self, slug: str, format: str, **switches: str) -> int:
        """Returns the number of lines."""
        address = f"/projects/{slug}/export/download/"
        with self.client.stream("GET", address, params={"format": format, **switches}) as response:
            return sum(chunk.count(b"\n") for chunk in response.raise_for_status().iter_bytes())
