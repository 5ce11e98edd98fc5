"""Handles, post ids and positions are planted, and then sought in all that an evacuation project gives out."""

import csv
import json
import re
from collections import Counter
from html import unescape
from io import StringIO
from urllib.parse import urljoin

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotate.actions.handing import next_items
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import configure, create_project
from annotate.models import Role
from annotate.queries.access import OPERATOR
from tests.scenes import client_of, join, send
from tests.timelines import (
    FIRST_ID,
    SHORE,
    UPTOWN,
    author_of,
    bring,
    evacuation_project,
    evacuee,
    post,
    prepare,
    stayer,
    verdict,
    write_posts,
)

pytestmark = pytest.mark.django_db

HANDLES = ("planted_jo", "planted_al")
IDENTITY = re.compile(rf"planted|{str(FIRST_ID)[:9]}|555-0147", re.IGNORECASE)
POSITION = re.compile(r"40\.(57|78|91)|73\.9[58]|74\.17")
TELLING = f"I am Planted_Jo, with planted_al and @planted_friend. 212-555-0147 https://x.com/i/status/{FIRST_ID}"
_LINK = re.compile(r'(?:href|hx-get)="([^"#]+)')
_OF_A_SORT = 4


def _rows():
    first = post("planted_jo", -400, SHORE, TELLING)
    faulty = [
        {**first, "text": "Other words"},
        post("planted_al", 1, (140.57, 40.57)),
        post("planted_al", 1, created_at=""),
    ]
    return [first, *faulty, *evacuee("planted_jo"), *stayer("planted_al", UPTOWN, label="sheltered")]


@pytest.fixture
def disputed(tmp_path):
    """One author in dispute and one decided, in a project that asks for handles to be shown."""
    project = evacuation_project(overlap=2, show_handles=True)
    bring(project, tmp_path, _rows())
    author = author_of(project, "planted_jo")
    for name, label in {"first": "evacuated", "second": "sheltered"}.items():
        next_items(member := join(project, name))
        send(member, author.item, verdict(label, evidence=author.track.posts[:1]), flag="Look")
    return project


def _crawl(client, start):
    """Every page of the project that links lead to, with a few of each sort. Downloads are what a lead asks for."""
    waiting, sorts, pages = [start], Counter(), {}
    while waiting:
        address = waiting.pop()
        sort = re.sub(r"\d+|=[^&]*", "", address)
        if address in pages or sorts[sort] >= _OF_A_SORT or not address.startswith(start):
            continue
        sorts[sort] += 1
        reply = client.get(address, follow=True)
        assert reply.status_code < 500
        pages[address] = "" if reply.streaming else reply.text
        waiting += [urljoin(address, unescape(link)) for link in _LINK.findall(pages[address])]
    return pages


def test_no_page_shows_a_handle_a_post_id_or_a_position(disputed, tmp_path):
    lead, start = client_of(join(disputed, "lead", Role.LEAD)), f"/projects/{disputed.slug}/"
    upload = SimpleUploadedFile("again.csv", write_posts(tmp_path / "again.csv", _rows()).read_bytes())
    preview = lead.post(f"{start}import/", {"file": upload}, follow=True)
    assert "[name]" in preview.text
    pages = _crawl(lead, start) | {"preview": preview.text}
    item = author_of(disputed, "planted_jo").item
    assert {f"{start}{page}/" for page in ("posts", "review", "cohort", f"review/{item.pk}")} <= pages.keys()
    for address, text in pages.items():
        assert not IDENTITY.findall(text), address
        assert "event" in address or "rates" in address or not POSITION.findall(text), address


def test_no_api_reply_holds_a_handle_or_a_post_id(disputed, tmp_path):
    bring(disputed, tmp_path, [post("planted_new", 1, text="planted_new and planted_jo say hello")])
    client, start = client_of(join(disputed, "first")), f"/api/projects/{disputed.slug}/"
    replies = [client.get(start), client.post(f"{start}next/", {}, format="json"), client.get(f"{start}answers/")]
    topics = [replies[1].json()["items"][0], replies[2].json()["answers"][0]["item"]]
    replies += [client.get(topic["context"]) for topic in topics]
    replies.append(client.get(replies[-1].json()["zones"]))
    assert {reply.status_code for reply in replies} == {200}
    assert not IDENTITY.findall(" ".join(reply.text for reply in replies))
    assert "I am [name], with [name] and @someone. 000-000-0000 [link]" in replies[-2].json()["posts"]["text"]


def test_search_finds_a_pseudonym_and_confirms_no_guess(disputed):
    lead, pseudonym = client_of(join(disputed, "lead", Role.LEAD)), author_of(disputed, "planted_jo").pseudonym
    first_id = disputed.items.get(author__handle="planted_jo").post.external_id
    for words in (*HANDLES, "planted_friend", first_id, "Back at last", pseudonym):
        found = lead.get(f"/projects/{disputed.slug}/posts/", {"words": words}).context["found"].items
        assert len(found) == (words == pseudonym)


def _command(*arguments):
    call_command(*map(str, arguments), stdout=(printed := StringIO()), stderr=printed)
    return printed.getvalue()


def test_no_command_prints_a_handle_a_post_id_or_a_position(disputed, tmp_path):
    path = write_posts(tmp_path / "again.csv", _rows())
    printed = _command("import_posts", disputed.slug, path, "--preview") + _command("import_posts", disputed.slug, path)
    printed += _command("list_posts", disputed.slug) + _command("agreement", disputed.slug, "--json")
    assert "with a home: 2; vulnerable: 1" in printed
    assert author_of(disputed, "planted_jo").pseudonym in printed
    assert not IDENTITY.findall(printed) + POSITION.findall(printed)


def _export(project, folder, format, *options):
    _command("export_dataset", project.slug, "--format", format, "--output", folder / "out", *options)
    return (folder / "out").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("format", ["csv", "jsonl", "geojson"])
def test_an_export_identifies_nobody_unless_asked(disputed, tmp_path, format):
    plain = _export(disputed, tmp_path, format, "--unlabelled")
    assert all(author_of(disputed, handle).pseudonym in plain for handle in HANDLES)
    assert not IDENTITY.findall(plain) + POSITION.findall(plain) + re.findall("ordinary|2012-|Shore", plain)
    whole = _export(disputed, tmp_path, format, "--unlabelled", "--identified")
    assert all(secret in whole for secret in (*HANDLES, TELLING, "40.57531", "Shore", str(FIRST_ID)[:9]))
    if format == "geojson":
        assert [feature["geometry"] for feature in json.loads(plain)["features"]] == [None, None]
        assert {"type": "Point", "coordinates": list(UPTOWN[::-1])} in [
            feature["geometry"] for feature in json.loads(whole)["features"]
        ]


def test_an_export_has_coarse_features_that_follow_a_corrected_home(tmp_path):
    project = evacuation_project(vulnerable_only=True, min_posts=10)
    neighbours = [row for number in range(4) for row in stayer(f"neighbour{number}", label="sheltered")]
    bring(project, tmp_path, [*neighbours, *evacuee("shore"), *stayer("uptown", UPTOWN)])
    next_items(member := join(project, "annotator"))
    times = {"left": "2012-10-29T10:00:00+00:00", "returned": "2012-11-02T04:00:00+00:00"}
    send(member, (author := author_of(project, "shore")).item, verdict("evacuated", 2, **times))

    def exported():
        rows = [json.loads(line) for line in _export(project, tmp_path, "jsonl").splitlines()]
        assert sorted(row["in_cohort"] for row in rows) == [False] * 4 + [True]
        return next(row for row in rows if row["pseudonym"] == author.pseudonym)

    assert exported() == {
        **{"pseudonym": author.pseudonym, "event": "A synthetic storm", "label": "evacuated", "confidence": 2},
        **{"left_day": -1, "returned_day": 3, "in_cohort": True, "post_count_band": "10 to 30"},
        **{"farthest_km_band": "10 to 100", "has_cluster": True, "home_corrected": False, "has_home": True},
        **{"vulnerable": True, "zone": "Shore"},
    }
    send(member, author.item, verdict("evacuated", home=list(UPTOWN)))
    assert [exported()[name] for name in ("home_corrected", "vulnerable", "zone")] == [True, False, None]


def test_an_identified_csv_can_be_imported_again(tmp_path):
    project = evacuation_project()
    bring(project, tmp_path, [*evacuee("=shore"), post("=shore", 3, text="=1+1", bbox="-74.0,40.5,-73.9,40.6")])
    next_items(member := join(project, "annotator"))
    answer = verdict("evacuated", 2, left="2012-10-29T10:00:00+00:00")
    send(member, project.items.get(), answer)
    rows = list(csv.DictReader(StringIO(_export(project, tmp_path, "csv", "--identified"))))
    assert (len(rows), rows[0]["author"]) == (12, "'=shore")
    copy = create_project(OPERATOR, "copy", "evacuation")
    configure(OPERATOR, copy, min_posts=12)
    import_file(OPERATOR, copy, (tmp_path / "out").rename(tmp_path / "out.csv"), Choices())
    prepare(copy)
    again = author_of(copy, "=shore")
    assert (again.item.decision.answer, again.home, again.box_only) == (answer, pytest.approx(SHORE), 1)
    assert not again.item.withdrawn
