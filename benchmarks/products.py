"""Crisismark and Label Studio, each doing the same pieces of work over HTTP as its own pages do."""

import json
import random
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx

from benchmarks.installation import Installation, Server
from benchmarks.label_studio import USER, Studio
from benchmarks.lead import Lead

_PATIENCE = 3600  # Seconds.
_PAGE = 30
# In one process, since starting a command takes longer than making a token.
_TOKENS = """from django.core.management import call_command
for number in range({}): call_command("create_token", f"annotator{{number}}", annotator=["posts"])"""


class Crisismark:
    name = "Crisismark"
    passage, button = "#editor .passage", "#accept"

    def __init__(self, installation: Installation, server: Server) -> None:
        self._installation, self._lead = installation, Lead(server)
        self.url, self.pid, self.client = server.url, server.pid, self._lead.client
        self.editor = "/projects/posts/label/"
        self._held: dict[httpx.Client, dict[str, Any]] = {}

    def prepare(self, project: str, posts: Path) -> Path:
        self._lead.post("/api/v1/projects/", json={"slug": project, "kind": "mentions"})
        while not all(self.client.get("/health/").json()["workers"].values()):
            time.sleep(0.5)
        return posts

    def load(self, project: str, file: Path) -> None:
        self._lead.import_file(project, file)

    def count(self, project: str) -> int:
        return int(self.client.get(f"/api/projects/{project}/").json()["progress"]["items"])

    def team(self, size: int) -> list[httpx.Client]:
        """Annotators, once the model ranks the queue."""
        tokens = self._installation.run("shell", "--no-imports", "--command", _TOKENS.format(size)).stdout.split()
        while (model := self.client.get("/api/projects/posts/").json()["model"])["state"] != "ready":
            if model["state"] == "failed":
                raise RuntimeError(model["message"])
            time.sleep(0.5)
        return [_client(self.url, headers={"Authorization": f"Token {token}"}) for token in tokens]

    def take(self, person: httpx.Client) -> int:
        (self._held[person],) = person.post("/api/projects/posts/next/", json={}).raise_for_status().json()["items"]
        return int(self._held[person]["id"])

    def answer(self, person: httpx.Client, item: int) -> int:
        """Accepts the suggestion, and returns the next item."""
        answer = self._held[person]["suggestion"] or {"spans": []}
        sent = {"key": uuid.uuid4().hex, "item": item, "answer": answer, "next": {}}
        (self._held[person],) = (
            person.post("/api/projects/posts/answers/", json=sent).raise_for_status().json()["items"]
        )
        return int(self._held[person]["id"])

    def models_trained(self) -> int:
        return int(self.client.get("/api/projects/posts/").json()["model"]["version"])

    def listed(self, word: str = "") -> int:
        page = self.client.get("/api/v1/projects/spans/items/", params={"limit": _PAGE, "words": word})
        return len(page.raise_for_status().json()["results"])

    def export(self) -> None:
        if self._lead.download("spans", "idrisi-jsonl", identified="on") != self.count("spans"):
            raise RuntimeError("The export lacks posts.")


class LabelStudio:
    name = "Label Studio"
    passage, button = "[class*=htx-richtext]", "[data-testid=bottombar-submit-button]"

    def __init__(self, studio: Studio) -> None:
        self.url, self.pid, self._password = studio.url, studio.pid, studio.password
        self.client = self._enter("login", USER)
        self._ids: dict[str, int] = {}
        self._held: dict[httpx.Client, dict[str, Any]] = {}

    @property
    def editor(self) -> str:
        return f"/projects/{self._ids['spans']}/data?labeling=1"

    def prepare(self, project: str, posts: Path) -> Path:
        """Spans become predictions with random scores, since it has no model to sample by."""
        tasks = list(_tasks(posts))
        types = {part["value"]["labels"][0] for task in tasks for one in task["predictions"] for part in one["result"]}
        labels = "".join(f'<Label value="{each}"/>' for each in sorted(types | {"Country"}))
        settings = {
            "title": project,
            "label_config": f'<View><Labels name="l" toName="t">{labels}</Labels><Text name="t" value="$text"/></View>',
            "sampling": "Uncertainty sampling",
        }
        self._ids[project] = self.client.post("/api/projects/", json=settings).raise_for_status().json()["id"]
        file = posts.with_suffix(".json")
        file.write_text(json.dumps(tasks))
        return file

    def load(self, project: str, file: Path) -> None:
        address, headers = f"/api/projects/{self._ids[project]}/import", {"Content-Type": "application/json"}
        self.client.post(address, content=file.read_bytes(), headers=headers).raise_for_status()

    def count(self, project: str) -> int:
        return int(self.client.get(f"/api/projects/{self._ids[project]}/").json()["task_number"])

    def team(self, size: int) -> list[httpx.Client]:
        self.client.patch(f"/api/projects/{self._ids['spans']}/", json={"model_version": "given"}).raise_for_status()
        return [self._enter("signup", f"{uuid.uuid4().hex}@example.org") for _ in range(size)]

    def take(self, person: httpx.Client) -> int:
        task = self._held[person] = person.get(f"/api/projects/{self._ids['spans']}/next/").raise_for_status().json()
        return int(task["id"])

    def answer(self, person: httpx.Client, item: int) -> int:
        sent = {"result": self._held[person]["predictions"][0]["result"]}
        person.post(f"/api/tasks/{item}/annotations/", json=sent).raise_for_status()
        return self.take(person)

    def models_trained(self) -> int:
        return 0

    def listed(self, word: str = "") -> int:
        asked: dict[str, Any] = {"project": self._ids["spans"], "page": 1, "page_size": _PAGE}
        if word:
            rule = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String", "value": word}
            asked["query"] = json.dumps({"filters": {"conjunction": "and", "items": [rule]}})
        return len(self.client.get("/api/tasks/", params=asked).raise_for_status().json()["tasks"])

    def export(self) -> None:
        address = f"/api/projects/{self._ids['spans']}/export?download_all_tasks=true&export_type=JSON"
        with self.client.stream("GET", address) as response:
            for _ in response.raise_for_status().iter_bytes():
                pass

    def _enter(self, page: str, email: str) -> httpx.Client:
        client = _client(self.url)
        client.get(f"/user/{page}/")
        form = {"email": email, "password": self._password, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
        if not client.post(f"/user/{page}/", data=form).is_redirect:
            raise RuntimeError(f"Label Studio refused the {page} of {email}.")
        return client


def _client(url: str, **options: Any) -> httpx.Client:
    return httpx.Client(base_url=url, timeout=_PATIENCE, trust_env=False, **options)


def _tasks(posts: Path) -> Iterator[dict[str, Any]]:
    dice = random.Random(0)
    for row in map(json.loads, posts.read_bytes().splitlines()):
        spans = row.pop("location_mentions", None)
        result = [
            {
                "from_name": "l",
                "to_name": "t",
                "type": "labels",
                "value": {
                    "start": span["start_offset"],
                    "end": span["end_offset"],
                    "text": span["text"],
                    "labels": [span["type"]],
                },
            }
            for span in spans or []
        ]
        prediction = {"model_version": "given", "score": dice.random(), "result": result}
        yield {"data": row, "predictions": [] if spans is None else [prediction]}
