"""Handles, post ids and positions are planted, and then sought in all that an evacuation project gives out."""

import csv
import json
import re
import zipfile
from collections import Counter
from html import unescape
from io import BytesIO, StringIO
from urllib.parse import urljoin

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotate.actions.adjudication import adjudicate
from annotate.actions.handing import next_items
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import configure, create_project
from annotate.api.urls import operations
from annotate.models import Role
from annotate.queries.access import OPERATOR
from annotate.queries.review import stamp
from tests.api import world
from tests.media import drawing, encoded, write_files
from tests.scenes import client_of, join, run_jobs, send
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
TIME = re.compile(r"2012|\b135\d{7}")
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


@pytest.fixture
def settled(disputed):
    """A lead's client, once both authors are decided, one with times and a corrected home, and released twice."""
    lead, author = join(disputed, "lead", Role.LEAD), author_of(disputed, "planted_jo")
    times = {"left": "2012-10-29T10:00:00+00:00", "returned": "2012-11-02T04:00:00+00:00"}
    answer = verdict("evacuated", evidence=author.track.posts[:1], home=list(UPTOWN), **times)
    send(disputed.members.get(user__username="first"), author.item, answer)
    author.item.refresh_from_db()
    adjudicate(lead.user, author.item, answer, stamp(author.item))
    client = world.client_with_token(lead.user)
    for name in ("v1", "v2"):
        assert (
            client.post(f"/api/v1/projects/{disputed.slug}/releases/", {"name": name}, format="json").status_code == 202
        )
        run_jobs("release")
    return client


def _text_of(reply):
    if not zipfile.is_zipfile(content := BytesIO(reply.getvalue())):
        return content.getvalue().decode()
    with zipfile.ZipFile(content) as archive:
        return " ".join(f"{name} {archive.read(name).decode()}" for name in archive.namelist())


def _leaks(text, *secrets):
    """Digests are passed over, since one may hold any digits."""
    plain = re.sub(r"[0-9a-f]{64}|\d\d:\d\d:\d\d\.\d+", "", text)
    return {found[0] for secret in secrets for found in secret.finditer(plain)}


def test_no_operation_names_an_author_and_only_those_for_judging_one_place_them(disputed, settled):
    item = author_of(disputed, "planted_jo").item
    values = {"slug": disputed.slug, "item_id": item.pk, "event_id": item.post.event_id, "layer": "zones"}
    values |= {"release": "v2", "since": "v1", "format": "jsonl", "queue": "flagged"}
    values |= {"import_id": disputed.imports.get().pk}
    placing, read = set(), 0
    for operation in (each for each in operations if each.method == "GET"):
        reply, name = settled.get(world.address_of(operation, values)), operation.function.__name__
        assert reply.status_code < 500, name
        read += reply.status_code == 200
        text = _text_of(reply)
        # Those rows are the lead's own file, and their download is logged.
        assert name == "download_rejected_rows" or not _leaks(text, IDENTITY), name
        placing |= {name} if _leaks(text, POSITION) else set()
    assert read > 30
    assert placing == {"get_item", "get_timeline"}


def test_the_names_of_pictures_tell_nothing(tmp_path):
    project, files = evacuation_project(), {f"planted_{FIRST_ID}.jpg": encoded(drawing(1)), "planted_cut.jpg": b"?"}
    rows = [post("jo", 1, media=name) for name in (*files, "planted_lost.jpg")]
    path = write_posts(write_files(tmp_path, files) / "posts.csv", rows)
    printed = _command("import_posts", project.slug, path) + _command("media", project.slug, tmp_path)
    assert "1 picture, 1 unusable, 1 not found" in printed
    lead, start = client_of(join(project, "lead", Role.LEAD)), f"/projects/{project.slug}/"
    addresses = [f"{start}media/", f"{start}import/{project.imports.get().pk}/", f"/api/v1{start}media/"]
    addresses += [f"/api/v1{start}items/{project.items.get().pk}/timeline/"]
    replies = {address: lead.get(address) for address in addresses}
    assert {reply.status_code for reply in replies.values()} == {200}
    texts = {"printed": printed} | {address: reply.text for address, reply in replies.items()}
    assert [where for where, text in texts.items() if IDENTITY.search(text)] == []


def test_no_format_release_or_line_of_the_log_holds_a_name_a_position_or_a_time(disputed, settled):
    start, pseudonym = f"/api/v1/projects/{disputed.slug}/", author_of(disputed, "planted_jo").pseudonym
    formats = [each["format"] for each in settled.get(f"{start}exports/").json()["results"]]
    addresses = [*(f"exports/{name}/" for name in formats), "releases/v1/download/"]
    assert len(addresses) >= 8
    for address in addresses:
        text = _text_of(settled.get(start + address))
        assert pseudonym in text, address
        assert not _leaks(text, IDENTITY, POSITION, TIME), address
    assert "planted_jo" in _text_of(settled.get(f"{start}exports/answers/?identified=true"))
    erased = settled.post(f"{start}erasure/", {"author": "planted_jo"}, format="json")
    log = settled.get(f"{start}log/")
    assert erased.status_code == 200 and len(log.json()["results"]) > len(addresses)
    assert not _leaks(erased.text + log.text, IDENTITY, POSITION)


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
