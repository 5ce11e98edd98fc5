import json

from annotate.formats.records import SignedAnswer
from tests.files import read, task
from tests.scenes import marks

TEXT = "🌊🌊 Flood in Derna"


def test_annotators_answers_and_skips_are_read(tmp_path):
    (post,), _ = read(tmp_path, json.dumps([task(7, TEXT, a=["Derna"], b=[], c=None)]))
    assert (post.external_id, post.answer) == ("7", None)
    assert post.signed == [("a", marks(TEXT, "Derna"), 0), ("b", {"spans": []}, 0), ("c", None, 0)]


def test_the_posts_own_id_outranks_the_tasks(tmp_path):
    (post,), _ = read(tmp_path, json.dumps([{"id": 7, "data": {"text": TEXT, "tweet_id": "99"}}]))
    assert (post.external_id, post.answer, post.signed) == ("99", None, [])


def test_a_lone_answer_by_nobody_is_the_posts_label(tmp_path):
    unsigned = task(7, TEXT, a=["Derna"])
    del unsigned["annotations"][0]["completed_by"]
    assert read(tmp_path, json.dumps([unsigned]))[0][0].answer == marks(TEXT, "Derna")


def test_a_bad_answer_costs_only_itself(tmp_path):
    both = task(7, TEXT, a=["Derna"], b=[])
    both["annotations"][0]["result"][0]["value"]["labels"] = ["Planet"]
    (post,), faults = read(tmp_path, json.dumps([both, {"data": {"text": "x"}, "annotations": 3}]))
    assert post.signed == [SignedAnswer("b", {"spans": []})]
    assert "annotator a" in post.notes[0]
    assert list(faults) == [2]


def test_choices_are_not_taken_for_answers_with_no_mention(tmp_path):
    choices = task(7, TEXT, a=[])
    choices["annotations"][0]["result"] = [{"type": "choices", "value": {"choices": ["relevant"]}}]
    (post,), _ = read(tmp_path, json.dumps([choices]))
    assert (list(post.signed), len(post.notes)) == ([], 1)
