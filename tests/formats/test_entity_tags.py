import pytest

from annotate.formats.reading import read_posts
from annotate.kinds.base import Label
from tests.files import jsonl, read, saved
from tests.sheets import reading

CONLL = "UN B-ORG\nhelps O\nNew B-LOC\nYork I-LOC\n\nShe B-PER\nleft O\n\nTo O\nTyre B-LOC\n"


def marked(post):
    return post.answer and [(span["text"], span["type"]) for span in post.answer["spans"]]


def test_a_general_data_sets_places_arrive_untyped_and_each_tag_is_noted_once(tmp_path):
    posts, _ = read(tmp_path, CONLL)
    assert list(map(marked, posts)) == [[("New York", "OTHR")], [], [("Tyre", "OTHR")]]
    assert [note.split()[2] for post in posts for note in post.notes] == ["ORG", "LOC", "PER"]


@pytest.mark.parametrize(
    ("tag", "spans"),
    [("Location", [("Tyre", "OTHR")]), ("GPE.NAM", [("Tyre", "OTHR")]), ("person", []), ("Village", None)],
)
def test_only_a_well_known_tag_is_taken_for_a_place_or_for_none(tmp_path, tag, spans):
    (post,), _ = read(tmp_path, jsonl({"text": "In Tyre", "label": [[3, 7, tag]]}))
    assert marked(post) == spans


@pytest.mark.parametrize(
    ("names", "first"),
    [(["Place"], [("New York", "PLACE")]), (["Place", "Organisation"], None), (["Shelter"], None)],
)
def test_a_projects_own_labels_decide_what_may_be_passed_over(tmp_path, names, first):
    labels = [Label(code=name.upper(), name=name, key="") for name in names]
    assert marked(next(read_posts(saved(tmp_path, CONLL), "mentions", labels))) == first


def test_a_links_project_is_not_given_people_to_link(tmp_path):
    posts, _, _ = reading(tmp_path, CONLL, "links")
    assert [part.subject["text"] for post in posts for part in post.parts] == ["New York", "Tyre"]
