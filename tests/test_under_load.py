"""Real processes at work together, on SQLite, and on PostgreSQL and Redis with two web processes."""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from django.conf import settings
from websockets.sync.client import connect

from benchmarks.cluster import cluster
from benchmarks.installation import Server
from benchmarks.lead import Lead
from benchmarks.services import MissingProgramError
from benchmarks.soak import inside

API = "/api/projects/floods/"


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def running(request, tmp_path):
    settings.ENCODER_CACHE.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            shared = request.param == "PostgreSQL"
            yield stack.enter_context(cluster(tmp_path, None, settings.ENCODER_CACHE, shared=shared, bucket=False))
        except MissingProgramError as error:
            pytest.skip(str(error))


def posts(path, count):
    path.write_text("id,text\n" + "".join(f"{number},Water at house {number} in Derna\n" for number in range(count)))
    return path


def wait_for(condition):
    deadline = time.monotonic() + 300  # The first run downloads and converts the encoder.
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_five_people_label_during_a_large_import_and_a_rescoring(running, tmp_path):
    operator, urls = running.operator, [web.url for web in running.webs]
    many = 10_000 if "PostgreSQL" in running.parts else 50_000  # There it is slower, and overlaps the answers as well.
    operator.run("create_project", "floods", "--kind", "mentions")
    tokens = inside(operator, "print_tokens(5)")
    lead = Lead(Server(urls[0], urls[0] + re.findall(r"/once/\S+", operator.run("sign_in_link", "admin").stdout)[0], 0))
    lead.import_file("floods", posts(tmp_path / "few.csv", 400))
    wait_for(lambda: lead.client.get(API).json()["model"]["state"] != "starting")

    def label(number):
        headers = {"Authorization": f"Token {tokens[number]}"}
        with httpx.Client(base_url=urls[number % len(urls)] + API, headers=headers, timeout=120) as client:
            items = client.post("next/", json={}).raise_for_status().json()["items"]
            for count in range(50):
                sent = {"key": f"{number}-{count}", "item": items[0]["id"], "answer": {"spans": []}, "next": {}}
                items = client.post("answers/", json=sent).raise_for_status().json()["items"]

    session = {"Cookie": f"crisismark_session={lead.client.cookies['crisismark_session']}"}
    live = urls[-1].replace("http", "ws") + "/live/floods/"
    with connect(live, origin=urls[-1], additional_headers=session, proxy=None, max_queue=None) as socket:
        report = lead.start_import("floods", posts(tmp_path / "many.csv", many))
        with ThreadPoolExecutor(5) as people:
            list(people.map(label, range(5)))
        while "model" not in socket.recv(timeout=120):
            pass
    wait_for(lambda: lead.is_imported(report))

    found = inside(operator, "print_recount()")
    assert (found["wrong"], found["items"]) == ([], many)
    assert len(found["stored"]) == len({item for _, item, _ in found["stored"]}) == 250


def test_the_race_tests_pass_on_postgresql(postgresql):
    marked = [path for path in Path(__file__).parent.glob("*/**/*.py") if "mark.race" in path.read_text()]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-m", "race", "--tb=short", "-p", "no:cacheprovider", *marked],
        env=os.environ | {"CRISISMARK_TEST_DATABASE_URL": postgresql},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout
