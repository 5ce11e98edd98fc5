import csv
import io
import json

import pytest
from django.test import Client

from annotate.actions.people import invite, remove_member
from annotate.models import Deed, Item, LensBlock, LogEntry, Role
from annotate.queries.access import OPERATOR
from tests.linking import QUOLM
from tests.mapping import NEEDS, Scene, counted
from tests.scenes import client_of, join, make_project

pytestmark = pytest.mark.django_db
PARTS = ["", "cells/", "places/", "timeline/", "posts/", "download/"]
CLOSE = {"west": 76.12, "east": 76.13, "south": 10.118, "north": 10.125}


def everything(scene, client=None):
    read = [scene.read(part, client, **CLOSE if part == "cells" else {}) for part in ("cells", "places", "posts")]
    files = [scene.read("download", client, form=form) for form in ("csv", "geojson", "html")]
    return json.dumps([*read, (client or scene.client).get(scene.api).json()]) + "".join(files)


def test_responders_reviewers_and_leads_open_it_and_nobody_else():
    scene = Scene("categories")
    project, item = scene.projects["categories"], scene.categorise(scene.post(lat=10, lon=76))
    people = {role.label: join(project, role.label, role) for role in Role}
    people |= {"removed": join(project, "gone", Role.LEAD), "outsider": join(make_project("other"), "out", Role.LEAD)}
    remove_member(OPERATOR, people["removed"])
    for who, member in people.items():
        client, allowed = client_of(member), who in ("Responder", "Reviewer", "Lead")
        addresses = [f"/events/{scene.event.pk}/map/", *(scene.api + part for part in PARTS)]
        assert {client.get(address).status_code for address in addresses} == {200 if allowed else 404}, who
        assert client.post(f"{scene.api}flags/", {"item": item.pk}, "json").status_code == (204 if allowed else 404)
        assert (addresses[0] in client.get("/").text) == allowed
        exact = client.patch(scene.api, {"exact_points": False}, "json")
        assert exact.status_code == (204 if who == "Lead" else 403 if allowed else 404)


def test_an_invited_responder_lands_on_the_way_to_the_map_and_is_served_nothing():
    scene = Scene("categories")
    scene.item("categories", scene.post())
    secret, client = invite(OPERATOR, scene.projects["categories"], Role.RESPONDER), Client()
    password = dict.fromkeys(["password1", "password2"], "a long and unusual phrase")
    landing = client.post(f"/join/{secret}/", {"username": "dispatch", **password}, follow=True)
    assert f"/events/{scene.event.pk}/map/" in landing.text
    assert client.post("/api/v1/projects/categories/next/").status_code == 403


def test_a_person_sees_nothing_from_a_project_in_which_they_are_absent_or_annotate():
    scene = Scene("links", "categories", "relevance")
    post = scene.post("Boats needed in Quolmwick")
    scene.link(post, QUOLM)
    hidden = scene.categorise(post)
    scene.item("relevance", scene.post("Only graded", 10.12, 76.12), {"grade": "relevant"})
    join(scene.projects["categories"], "someone")
    client = client_of(join(scene.projects["links"], "someone", Role.REVIEWER))
    for secret in ("Requests or urgent needs", "Only graded"):
        assert secret in everything(scene)
        assert secret not in everything(scene, client)
    assert scene.read(client=client)["posts"] == counted(1)
    assert client.get(f"{scene.api}cells/", {"labels": NEEDS}).status_code == 400
    assert client.post(f"{scene.api}flags/", {"item": hidden.pk}, "json").status_code == 404


def test_an_evacuation_project_gives_no_map_and_puts_nothing_on_one():
    scene = Scene("categories", "evacuation")
    post = scene.post("We left home", 10.12, 76.12, author="resident")
    Item.objects.create(project=scene.projects["evacuation"], post=post, key="author", draw=0, fingerprint=0)
    assert scene.read()["posts"] == counted()
    assert "We left home" not in everything(scene)
    assert client_of(join(scene.projects["evacuation"], "other", Role.LEAD)).get(scene.api).status_code == 404


def test_own_points_are_exact_only_while_a_lead_says_so():
    scene = Scene("categories")
    scene.categorise(scene.post(lat=10.123456, lon=76.123456))
    for exact in (False, True, False):
        assert scene.client.patch(scene.api, {"exact_points": exact}, "json").status_code == 204
        assert not LensBlock.objects.exists()
        assert everything(scene).count("10.1234") == (5 if exact else 0)  # The cell, two bounds and two files.
        assert scene.read(**CLOSE)["cells"][0][1] == (10.123456 if exact else 10.12)
    assert LogEntry.objects.filter(deed=Deed.DISCLOSURE).count() == 2
    assert LogEntry.objects.filter(deed=Deed.EXPORT, actor="lead").count() == 9


def test_text_is_masked_cannot_be_searched_under_the_mask_and_stays_text():
    scene = Scene("categories", "links")
    post = scene.post("=HYPERLINK(1) <b id=x>Café</b> @rana_home 0412345678", 10, 76, author="resident_77")
    scene.categorise(post)
    scene.link(post, QUOLM | {"name": "<i>=Town"}, "Café")
    shown = everything(scene)
    assert not any(secret in shown for secret in ("rana_home", "0412345678", "resident_77", post.external_id))
    assert [scene.read(text=word)["posts"]["gold"] for word in ("CAFE", "rana_home", "04123")] == [1, 0, 0]
    rows = list(csv.DictReader(io.StringIO(scene.read("download", form="csv"))))
    assert [(row["post"], row["text"][:3], row["gold_categories"]) for row in rows] == [
        ("1", "'=H", "Requests or urgent needs")
    ] * 2
    features = json.loads(scene.read("download", form="geojson"))["features"]
    assert sorted(each["geometry"]["coordinates"] for each in features) == [[76, 10], [76.35, 10.1]]
    report = scene.read("download", text="<b")
    assert "&lt;b id=x&gt;" in report
    assert not any(markup in report for markup in ("<b id", "<i>", "<script"))


def test_a_wrong_post_goes_to_review_and_its_decision_stands():
    scene = Scene("categories")
    item = scene.categorise(scene.post(lat=10, lon=76))
    client = client_of(join(scene.projects["categories"], "dispatch", Role.RESPONDER))
    client.post(f"{scene.api}flags/", {"item": item.pk, "reason": "The bridge stands"}, "json")
    assert f"/review/{item.pk}/" in scene.client.get("/projects/categories/review/?queue=flagged").text
    assert "The bridge stands" in scene.client.get(f"/projects/categories/review/{item.pk}/").text
    assert scene.read()["posts"] == counted(1)
