"""Labelling configs and results as Label Studio's users write them, and a stand-in for its server."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from annotate.actions.tokens import create_token
from annotate.queries.access import OPERATOR

SPANS = """<View><Header value="Places"/><Labels name="ner" toName="txt">
  <Label value="City/town" background="red"/><Label value="Shelter"/><Label value="نهر"/></Labels>
  <Text name="txt" value="$content"/></View>"""
CHOICES = """<View><Text name="text" value="$text"/>
  <Choices name="need" toName="text" choice="single">
  <Choice value="Needs water"/><Choice value="Safe"/></Choices></View>"""
POST = "🌊 @ana_k Flood in Derna, call 0412 345 678"
MASKED = "🌊 @00000 Flood in Derna, call 0000 000 000"
TOKEN = "f" * 40


def span(text, words, label="City/town"):
    value = {"start": text.index(words), "end": text.index(words) + len(words), "text": words, "labels": [label]}
    return {"from_name": "ner", "to_name": "txt", "type": "labels", "value": value}


def choice(*values):
    return {"from_name": "need", "to_name": "text", "type": "choices", "value": {"choices": list(values)}}


def bare(result):
    return [{name: value for name, value in entry.items() if name != "id"} for entry in result]


def sdk_of(site, user, **options):
    from label_studio_sdk import LabelStudio

    return LabelStudio(base_url=site, api_key=create_token(OPERATOR, user), max_retries=0, **options)


class StandIn(BaseHTTPRequestHandler):
    """The calls that a pull or a push makes. `benchmarks.label_studio_ways` makes them of the real server."""

    def answer(self):
        state, address = self.server, urlsplit(self.path)
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "null")
        number, rest = re.fullmatch(r"/api/(?:projects/(\d+)/)?(.*)", address.path).groups()
        query = {name: int(value) for name, (value,) in parse_qs(address.query).items() if value.isdigit()}
        if self.headers["Authorization"] != f"Token {TOKEN}":
            return 401, {"detail": f"Invalid: {self.headers['Authorization']}"}
        if number and int(number) not in state.projects:
            return 404, {"detail": "Not found."}
        if rest == "users/":
            return 200, [{"id": 7, "username": "seventh", "first_name": "", "last_name": "", "email": "s@example.org"}]
        if rest == "projects/":
            return 201, state.projects[add_project(state, sent["label_config"], title=sent["title"])]
        if rest == "tasks/":
            own = [task for task in state.tasks if task["project"] == query["project"]]
            page = own[2 * query["page"] - 2 : 2 * query["page"]]
            return (200, {"tasks": page}) if page or query["page"] == 1 else (404, {"detail": "Invalid page."})
        if rest == "import":
            for task in sent:
                add_task(state, int(number), **task)
        elif rest == "import/predictions":
            for prediction in sent:
                state.tasks[prediction["task"] - 1]["predictions"].append(prediction)
        elif self.command == "PATCH":
            state.projects[int(number)] |= sent
        return 200, state.projects[int(number)]

    def do_GET(self):
        status, reply = self.answer()
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_PATCH = do_GET

    def log_message(self, *arguments):
        pass


def add_project(state, config, title="Derna floods"):
    number = len(state.projects) + 1
    state.projects[number] = {"id": number, "title": title, "label_config": config, "model_version": ""}
    return number


def add_task(state, number, data, annotations=(), predictions=()):
    lists = {"annotations": list(annotations), "predictions": list(predictions)}
    state.tasks.append({"id": len(state.tasks) + 1, "project": number, "data": data, **lists})


@contextmanager
def stand_in():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.projects, server.tasks, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
