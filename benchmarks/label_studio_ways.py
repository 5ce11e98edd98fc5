"""Pulls from, pushes to and serves a model to a real Label Studio on loopback, until a check fails."""

import os
import re
import sys
import time
from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from typing import Any

import httpx
import orjson
from django.conf import settings
from django.core.management import call_command
from label_studio_sdk import LabelStudio
from label_studio_sdk.core.api_error import ApiError

from annotate.formats.reading import read_posts
from annotate.formats.records import Record
from annotate.formats.studio_config import read_config
from annotate.formats.studio_dialect import Dialect
from annotate.kinds import get_kind
from annotate.kinds.mentions.presets import IDRISI_TYPES
from benchmarks.idrisi import make_parser
from benchmarks.installation import Installation
from benchmarks.label_studio import Studio, running
from benchmarks.scratch import open_scratch_home

EVENT = "idrisi/lmr/en/kerala_floods_2018/train.jsonl"
# Label Studio's settings for a backend on a private address. The second is for the webhook that it adds with one.
LOCAL_BACKEND = {"ML_BLOCK_LOCAL_IP": "false", "SSRF_PROTECTION_ENABLED": "false"}
LABELS = "".join(f'<Label value="{label["name"]}"/>' for label in IDRISI_TYPES)
SPANS = f'<View><Labels name="ner" toName="post">{LABELS}</Labels><Text name="post" value="$body"/></View>'
CHOICES = """<View><Text name="post" value="$body"/><Choices name="about" toName="post">
<Choice value="Names a place"/><Choice value="Names no place"/></Choices></View>"""


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--studio", type=Path, required=True, help="its environment, which is made if it is not there")
    parser.add_argument("--posts", type=int, default=200)
    options = parser.parse_args()
    posts = list(read_posts(options.data / EVENT, "mentions", IDRISI_TYPES))[: options.posts]
    with running(options.studio, LOCAL_BACKEND) as studio:
        os.environ.update(LABEL_STUDIO_URL=studio.url, LABEL_STUDIO_API_KEY=studio.token)
        with open_scratch_home(encoders=options.encoders):
            try_ways(studio, posts)


def try_ways(studio: Studio, posts: Sequence[Record]) -> None:
    sdk: Any = LabelStudio(base_url=studio.url, api_key=studio.token)
    colleague = sdk.users.create(email="second@example.org", username="second").id
    dialect = Dialect(get_kind("mentions"), IDRISI_TYPES, read_config(SPANS))
    spans = [dialect.result(get_kind("mentions").tidy(post.answer or {"spans": []})) for post in posts]
    picks = [{"choices": ["Names a place" if result else "Names no place"]} for result in spans]
    choices = [[{"from_name": "about", "to_name": "post", "type": "choices", "value": pick}] for pick in picks]
    for slug, config, results in [("spans", SPANS, spans), ("choices", CHOICES, choices)]:
        # IDRISI's labels stand for the first user's answers to half of the posts. The second user skips one.
        tasks: list[dict[str, Any]] = [{"data": {"id": post.external_id, "body": post.text}} for post in posts]
        half, lead = len(posts) // 2, sdk.users.whoami().id
        for task, result in zip(tasks[:half], results, strict=False):
            task["annotations"] = [{"completed_by": lead, "result": result}]
        tasks[0]["annotations"].append({"completed_by": colleague, "result": [], "was_cancelled": True})
        number = sdk.projects.create(title=slug, label_config=config).id
        sdk.projects.import_tasks(id=number, request=tasks)
        pull(slug, number, tasks)
        push(sdk, studio, slug, len(posts))
    with Installation(settings.HOME).serving() as server:
        await_worker(server.url)
        for slug, config in [("spans", SPANS), ("choices", CHOICES)]:
            serve_model(sdk, server.url, slug, config, posts[-20:])


def pull(slug: str, number: int, tasks: Sequence[dict[str, Any]]) -> None:
    answers = sum(len(task.get("annotations", [])) for task in tasks)
    first, again = (run("studio_pull", slug, "--project", number) for _ in range(2))
    wanted = f"New posts: {len(tasks):,}. Already there: 0. New answers and skips: {answers:,}. Rejected: 0."
    check(f"{slug}: a pull brings {len(tasks)} posts and {answers} answers and skips", wanted in first, first)
    check(f"{slug}: a second pull adds nothing", "New posts: 0." in again and "skips: 0." in again, again)
    file = settings.HOME / f"{slug}.json"
    run("export_dataset", slug, "--format", "label-studio-answers", "--identified", "--output", file)
    exported = orjson.loads(file.read_bytes())
    sent, kept = ([_answers(task) for task in each if task.get("annotations")] for each in (tasks, exported))
    check(
        f"{slug}: every answer is as it was",
        sent == kept,
        [pair for pair in zip(sent, kept, strict=False) if pair[0] != pair[1]][:1],
    )
    names = {each["completed_by"]["email"] for task in exported for each in task["annotations"]}
    check(f"{slug}: its annotators have their names", names == {"lead", "second"}, names)


def push(sdk: Any, studio: Studio, slug: str, count: int) -> None:
    run("train", slug)
    # Under another name it is a Label Studio that the project has not met, so the push makes a project there.
    elsewhere = studio.url.replace("127.0.0.1", "localhost")
    for url, where in [(studio.url, "the project that was pulled"), (elsewhere, "a new project")]:
        told = [run("studio_push", slug, "--url", url) for _ in range(2)]
        (number,) = {int(re.findall(r"project (\d+)", each)[0]) for each in told}
        found = [len(task.predictions) for task in sdk.tasks.list(project=number)]
        check(f"{slug}: two pushes to {where} leave {count} tasks, one prediction each", found == [1] * count, found)
        served = httpx.get(f"{studio.url}/api/projects/{number}/next/", headers=sdk.get_auth_headers(), timeout=60)
        check(f"{slug}: its next task comes with the suggestion", len(served.json()["predictions"]) == 1, served.text)
    back = run("studio_pull", slug, "--url", elsewhere)
    check(f"{slug}: masked posts come back as the same posts", "New posts: 0." in back, back)


def await_worker(url: str) -> None:
    """Label Studio gives a backend a second to answer, which a server that is starting cannot meet."""
    from annotate.jobs.worker import is_staffed

    while not is_staffed("fast"):
        time.sleep(0.5)
    httpx.get(f"{url}/api/version/", timeout=60)


def serve_model(sdk: Any, url: str, slug: str, config: str, posts: Sequence[Record]) -> None:
    number = sdk.projects.create(title=f"{slug} with a backend", label_config=config).id
    sdk.projects.import_tasks(id=number, request=[{"body": post.text} for post in posts])
    token = run("studio_backend", slug).split()[-1]
    backend = {"project": number, "url": f"{url}/api/ml/{slug}/", "auth_method": "BASIC_AUTH", "basic_auth_user": "any"}
    try:
        refused = not sdk.ml.create(**backend, basic_auth_pass="wrong")
    except ApiError as error:
        refused = "authentication parameters" in str(error.body)
    check(f"{slug}: a wrong token does not connect", refused, "")
    state = sdk.ml.create(**backend, basic_auth_pass=token, title="Crisismark").state
    check(f"{slug}: the model connects", state == "CO", state)
    sdk.actions.create(id="retrieve_tasks_predictions", project=number, selected_items={"all": True, "excluded": []})
    made = [task.model_dump(warnings=False)["predictions"] for task in sdk.tasks.list(project=number)]
    check(f"{slug}: {len(posts)} tasks get a prediction", [len(each) for each in made] == [1] * len(posts), made)
    values = [(post, entry["value"]) for post, (one,) in zip(posts, made, strict=True) for entry in one["result"]]
    fit = all("choices" in value or post.text[value["start"] : value["end"]] == value["text"] for post, value in values)
    check(f"{slug}: its {len(values)} labels fit their posts", fit and bool(values), values)


def run(*arguments: object) -> str:
    call_command(*map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def check(claim: str, holds: bool, seen: object) -> None:
    if not holds:
        sys.exit(f"FAILED  {claim}: {seen}")
    print(f"ok  {claim}", flush=True)


def _answers(task: dict[str, Any]) -> list[object]:
    """A choice is exported as its code."""
    return [
        None if each.get("was_cancelled") else [_comparable(entry["value"]) for entry in each["result"]]
        for each in task["annotations"]
    ]


def _comparable(value: dict[str, Any]) -> object:
    return [choice.lower().replace(" ", "_") for choice in value["choices"]] if "choices" in value else value


if __name__ == "__main__":
    main()
