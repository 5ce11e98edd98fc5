from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import pairwise

import pytest
from django.db import connection
from django.utils import timezone

from annotate.actions import online_search
from annotate.actions.handing import next_items
from annotate.kinds.links.answers import make_answer
from annotate.models import OnlineReply, OnlineTurn
from annotate.queries import nominatim
from tests.files import jsonl, links_project, load, row
from tests.nominatim import dripping, replying, stalling, stand_in
from tests.places import nominatim_result
from tests.scenes import client_of, join, send

ONLINE = "/api/projects/links/places/online/"


@pytest.fixture
def server(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(online_search, "INTERVAL", 0.01)
    with stand_in() as server:
        settings.NOMINATIM_URL, settings.NOMINATIM_CONTACT = server.url, "desk@example.org"
        yield server


@pytest.fixture
def ana(db):
    return join(links_project(), "ana")


def search(member, words, **more):
    return client_of(member).post(ONLINE, {"q": words, **more}, format="json")


@pytest.mark.parametrize("unset", ["NOMINATIM_URL", "NOMINATIM_CONTACT"])
def test_it_is_off_until_the_operator_sets_it_up(ana, server, settings, unset):
    setattr(settings, unset, "")
    assert f"CRISISMARK_{unset}" in search(ana, "Cairo").json()["detail"]
    assert server.asked == []


def test_only_the_words_go_out_and_the_operator_is_named(ana, server, tmp_path):
    load(ana.project, tmp_path, jsonl(row(1, "@roofwatcher is at the Institute", "Institute")))
    (hold,) = next_items(ana).holds
    (found,) = search(ana, "RoofWatcher Institute @desk +20 100 555 0199 Cairo", item=hold.item_id).json()["places"]
    assert (found["id"], found["lat"], found["source"]) == ("osm:way/42", 30.03, "osm")
    (asked,) = server.asked
    details = dict.fromkeys(["addressdetails", "extratags", "namedetails"], "1")
    assert (asked.path, asked.query) == (
        "/search",
        {"q": "Institute Cairo", "format": "jsonv2", "limit": "9"} | details,
    )
    assert asked.headers["User-Agent"].startswith("Crisismark/")
    assert "desk@example.org" in asked.headers["User-Agent"]
    assert search(ana, "@desk").status_code == 400


def test_typing_never_reaches_it(ana, server):
    assert client_of(ana).get(ONLINE, {"q": "Cairo"}).status_code == 405
    assert client_of(ana).get("/api/projects/links/places/", {"q": "Cairo"}).status_code == 200
    assert server.asked == []


@pytest.mark.parametrize("results", [[], [nominatim_result()]])
def test_a_reply_is_remembered_until_it_expires(ana, server, results):
    server.reply = replying(results)
    assert [len(search(ana, words).json()["places"]) for words in ("Cairo", " cairo ")] == [len(results)] * 2
    assert len(server.asked) == 1
    OnlineReply.objects.update(expires_at=timezone.now())
    search(ana, "Cairo")
    assert (len(server.asked), OnlineReply.objects.count()) == (2, 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (replying(b"Query took too long to process.", 503), "status 503"),
        (replying(b"<html>\xff"), "not a list of places"),
        (replying({"error": "no"}), "not a list of places"),
        (replying([1]), "not a list of places"),
        (replying(b"[" * 100_000), "not a list of places"),
        (replying(b""), "not a list of places"),
        (replying(b" " * 2 * nominatim.MAX_BYTES), "sent too much"),
        (replying(b"", 302, Location="/elsewhere"), "has moved"),
        (lambda handler: None, "cannot be reached"),
        (stalling, "took too long"),
        (dripping, "took too long"),
    ],
)
def test_a_failure_is_explained_and_not_remembered(ana, server, monkeypatch, reply, cause):
    working, server.reply = server.reply, reply
    with monkeypatch.context() as patch:
        if "too long" in cause:
            patch.setattr(nominatim, "DEADLINE", 0.5)
        failed = search(ana, "Cairo")
    assert (failed.status_code, cause in failed.json()["detail"], len(server.asked)) == (503, True, 1)
    server.reply = working
    assert len(search(ana, "Cairo").json()["places"]) == 1


def test_a_result_that_is_no_osm_object_costs_only_itself(ana, server):
    server.reply = replying([nominatim_result(osm_id=None), nominatim_result(lat="north"), nominatim_result()])
    assert len(search(ana, "Cairo").json()["places"]) == 1


def test_a_server_that_asks_for_a_pause_gets_it(ana, server):
    server.reply = replying(b"", 429, Retry_After="600")
    assert all("refusing" in search(ana, words).json()["detail"] for words in ("Cairo", "Giza"))
    assert len(server.asked) == 1
    assert OnlineTurn.objects.get().free_at > timezone.now() + timedelta(seconds=500)


def test_the_wait_for_a_turn_is_bounded(ana, server, monkeypatch):
    monkeypatch.setattr(online_search, "LONGEST_WAIT", 0)
    OnlineTurn.objects.create(pk=1, free_at=timezone.now() + timedelta(seconds=nominatim.DEADLINE))
    assert "busy" in search(ana, "Cairo").json()["detail"]
    assert server.asked == []


def test_no_lock_is_held_while_it_is_asked(transactional_db, server, monkeypatch):
    ask, locked = nominatim.search, []
    monkeypatch.setattr(nominatim, "search", lambda *words: locked.append(connection.in_atomic_block) or ask(*words))
    assert search(join(links_project(), "ana"), "Cairo").status_code == 200
    assert locked == [False]


def test_a_place_from_it_joins_the_gazetteer_when_it_is_decided(ana, server, tmp_path):
    load(ana.project, tmp_path, jsonl(row(1, "Fire at the Tumour House", "Tumour House")))
    (hold,) = next_items(ana).holds
    (found,) = search(ana, "cancer institute").json()["places"]
    assert not ana.project.place_sources.exists()
    send(ana, hold.item, make_answer(hold.item.subject, found))
    assert client_of(ana).get("/api/projects/links/places/", {"q": "Tumour House"}).json()["places"][0] == found


SEARCHES = """
import os
from concurrent.futures import ThreadPoolExecutor
from annotate.actions import online_search
from annotate.models import Project
online_search.LONGEST_WAIT = 60
project = Project.objects.get()
with ThreadPoolExecutor(2) as threads:
    for search in [threads.submit(online_search.search_online, project, name) for name in ("Giza", f"{os.getpid()}")]:
        assert search.result()
"""


def test_threads_and_processes_share_one_request_a_second_and_one_cache(installation, server, monkeypatch):
    monkeypatch.setenv("CRISISMARK_NOMINATIM_URL", server.url)
    monkeypatch.setenv("CRISISMARK_NOMINATIM_CONTACT", "desk@example.org")
    installation.run("create_project", "links", "--kind", "links")
    with ThreadPoolExecutor(2) as processes:
        list(processes.map(lambda _: installation.run("shell", "--command", SEARCHES), range(2)))
    assert len(server.asked) == 3
    assert all(later.at - earlier.at >= 1 for earlier, later in pairwise(server.asked))
