import json

import pytest
from django.core.management import call_command

from annotate.actions.handing import next_items
from annotate.actions.importing import Choices, import_file
from annotate.errors import Refused
from annotate.kinds.links.answers import make_answer
from annotate.models import Decision, Event, Item, Post, ProjectPlace
from annotate.queries import exported_posts
from annotate.queries.access import OPERATOR
from annotate.queries.gazetteer.search import Gazetteer
from benchmarks.round_trip import compare_links
from tests.files import exported, jsonl, link, linked_row, links_project, load, row
from tests.scenes import join, marks, send

TEXT = "Fire at the Tumour House in Cairo"
LINKED = jsonl(linked_row(1, TEXT, link(TEXT, "Tumour House"), link(TEXT, "Cairo"), link(TEXT, "Cairo")))
PIN = {"name": "School shelter", "type": "HPOI", "lat": 30.123456, "lon": 31.654321, "source": "pin"}


@pytest.fixture
def project(db):
    return links_project()


def answer_next(project, member, **given):
    (hold,) = next_items(member).holds
    send(member, hold.item, make_answer(**{"mention": hold.item.subject, **given}))
    return hold.item


def test_each_mention_is_a_decided_item_and_its_place_is_found_by_its_spelling(project, tmp_path):
    report = load(project, tmp_path, LINKED)
    assert (report.added, report.parts, report.decisions, report.notes) == (1, 3, 3, 0)
    assert (project.item_count, project.decided_count) == (3, 3)
    assert set(Item.objects.values_list("state", "decision__method")) == {("decided", "imported")}
    assert Gazetteer(project).search("Tumour House")[0].place["id"] == "osm:way/42"


def test_a_second_import_and_a_repeated_row_add_nothing(project, tmp_path):
    assert load(project, tmp_path, LINKED * 2).parts == 3
    again = load(project, tmp_path, LINKED)
    assert (again.added, again.known, again.parts, again.decisions, again.notes) == (0, 1, 0, 0, 0)
    assert (Item.objects.count(), Decision.objects.count(), ProjectPlace.objects.count()) == (3, 3, 1)


@pytest.mark.parametrize(
    ("content", "posts_only"), [(LINKED, True), (jsonl(row(1, TEXT, "Tumour House", "Cairo", "Cairo")), False)]
)
def test_mentions_without_links_wait_to_be_labelled_and_add_no_place(project, tmp_path, content, posts_only):
    load(project, tmp_path, content, posts_only=posts_only)
    assert [item.state for item in project.items.all()] == ["fresh"] * 3
    assert not ProjectPlace.objects.exists()
    assert load(project, tmp_path, LINKED).decisions == 3


@pytest.mark.parametrize("content", ["text\nFire in Cairo\n", jsonl(row(1, "Stay safe"))])
def test_a_file_with_no_mentions_says_what_to_do(project, tmp_path, content):
    with pytest.raises(Refused, match="Import it into a mentions project"):
        load(project, tmp_path, content)
    assert (Post.objects.count(), Event.objects.count()) == (0, 0)


def test_a_reply_with_no_mention_is_kept_for_its_thread(project, tmp_path):
    replies = jsonl(*(row(number, "Which one?", in_reply_to_status_id=1) for number in range(2, 302)))
    report = load(project, tmp_path, replies + LINKED)
    assert (report.added, report.parts, Post.objects.filter(reply_to="1").count()) == (301, 3, 300)


def test_a_persons_answer_is_never_replaced(project, tmp_path):
    content = jsonl(linked_row(1, TEXT, link(TEXT, "Tumour House")))
    load(project, tmp_path, content, posts_only=True)
    answer_next(project, join(project, "ana"), reason="ORG")
    report = load(project, tmp_path, content)
    assert (report.decisions, Decision.objects.get().answer["reason"]) == (0, "ORG")
    assert "mention “Tumour House” is already decided otherwise" in report.problems.get().cause


def test_links_made_here_are_exported_and_imported_again_whole(project, tmp_path):
    ana = join(project, "ana")
    load(project, tmp_path, jsonl(row(5, "Go to the shelter", "shelter"), row(2, "The shelter is full", "shelter")))
    answer_next(project, ana, place=PIN, confidence=2, keyword="school", share={"except": []})
    load(project, tmp_path, jsonl(row(3, "Thanks, Red Crescent", "Red")))
    answer_next(project, ana, mention=marks("Thanks, Red Crescent", "Red Crescent")["spans"][0], reason="ORG")
    load(project, tmp_path, LINKED + jsonl(row(4, "Smoke in Giza", "Giza")))

    rows = exported(project, "idrisi-lmd", identified=True, unlabelled=True)
    one, two, (unlinkable,), _, (undecided,) = (each["location_mentions"] for each in rows)
    assert sorted(each.get("propagated", False) for each in one + two) == [False, True]
    assert (unlinkable["text"], unlinkable["reason"], unlinkable["place"]) == ("Red Crescent", "ORG", None)
    assert (undecided["place"], "reason" in undecided) == (None, False)

    again = load(project, tmp_path, jsonl(*rows))
    assert (again.parts, again.decisions, again.notes) == (0, 0, 0)
    other = links_project("other")
    assert load(other, tmp_path, jsonl(*rows)).notes == 0
    assert exported(other, "idrisi-lmd", identified=True, unlabelled=True) == rows
    assert Gazetteer(other).search("School shelter")[0].place["lat"] == PIN["lat"]


def test_a_posts_mentions_share_its_line_whenever_they_were_added(project, tmp_path, monkeypatch):
    monkeypatch.setattr(exported_posts, "_PAGE", 2)
    load(project, tmp_path, jsonl(row(0, TEXT, "Fire"), *(linked_row(n, TEXT, link(TEXT, "Cairo")) for n in range(5))))
    load(project, tmp_path, jsonl(linked_row(1, TEXT, link(TEXT, "Tumour House"))))
    load(links_project("other"), tmp_path, LINKED, event_name=project.events.get().name)
    lines = [[each["text"] for each in line["location_mentions"]] for line in exported(project, "idrisi-lmd")]
    assert lines == [["Cairo"], ["Cairo", "Tumour House"], ["Cairo"], ["Cairo"], ["Cairo"]]
    assert len(json.loads(exported(project, "geojson", unlabelled=True))["features"]) == 7


@pytest.mark.parametrize("split", ["train", "dev"])
@pytest.mark.parametrize("language", ["en", "ar"])
def test_every_field_of_idrisi_d_comes_back(project, shared_data, language, split):
    given, notes = [], 0
    for file in sorted((shared_data / "idrisi/lmd" / language).glob(f"*/{split}.jsonl")):
        notes += import_file(OPERATOR, project, file, Choices(event_name=file.parent.name)).notes
        given += map(json.loads, file.read_bytes().splitlines())
    counts = compare_links(given, exported(project, "idrisi-lmd", identified=True))
    assert counts["posts back"] == counts["posts"] > 200
    assert (counts["links back"], counts["repaired"]) == (counts["links"], notes)


def test_a_withdrawn_mention_is_left_out_and_the_command_says_so(project, tmp_path, capsys):
    load(project, tmp_path, LINKED)
    project.items.filter(subject__text="Cairo").update(withdrawn=True)
    call_command("export_dataset", project.slug, format="idrisi-lmd", output=tmp_path / "out")
    assert [each["text"] for each in json.loads((tmp_path / "out").read_bytes())["location_mentions"]] == [
        "Tumour House"
    ]
    assert "2 that the feed has withdrawn" in capsys.readouterr().out
