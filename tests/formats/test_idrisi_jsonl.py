import json

import pytest

from annotate.errors import Refused
from annotate.formats.limits import MAX_ROW, MAX_TEXT
from annotate.formats.reading import read_posts
from annotate.kinds.mentions.presets import IDRISI_TYPES
from tests.files import jsonl, mention, read, row, saved
from tests.scenes import marks


def test_arabic_codes_keep_their_order_nesting_and_repeats(tmp_path):
    text = "حريق في #مرفأ_بيروت"
    city = {"text": "بيروت", "type": "city", "startIdx": 14, "endIdx": 19}
    port = {"text": "مرفأ_بيروت", "type": "HPOI", "startIdx": 9, "endIdx": 19}
    (post,), _ = read(tmp_path, jsonl({"tweet_id": 1, "text": text, "location_mentions": [city, port, city]}))
    assert post.answer == marks(text, "بيروت", ("مرفأ_بيروت", "HPOI"), "بيروت")


def test_no_mentions_is_a_label_and_no_key_is_none(tmp_path):
    posts, _ = read(tmp_path, jsonl(row(1, "Stay safe"), {"tweet_id": "2", "text": "Stay safe"}))
    assert [post.answer for post in posts] == [{"spans": []}, None]


def test_offsets_that_miss_their_text_move_to_its_nearest_place(tmp_path):
    missed = {"text": "Tyre", "type": "City/town", "start_offset": 15.0, "end_offset": "19"}
    (post,), _ = read(tmp_path, jsonl({"text": "Tyre and then to Tyre", "location_mentions": [missed]}))
    assert post.answer["spans"] == [{"start": 17, "end": 21, "text": "Tyre", "type": "CITY"}]
    assert "moved to [17, 21)" in post.notes[0]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"type": "Planet"}, "Unknown label 'Planet'"), ({"text": "Sidon"}, "Sidon"), ({"end_offset": None}, "offsets")],
)
def test_one_bad_mention_leaves_the_post_unlabelled(tmp_path, fault, cause):
    good = mention("Tyre, Lebanon", "Tyre")
    (post,), _ = read(tmp_path, jsonl({"text": "Tyre, Lebanon", "location_mentions": [good, good | fault]}))
    assert post.answer is None
    assert cause in post.notes[0]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"text": "cut', "not valid JSON"),
        ("[1, 2]", "not a JSON object"),
        ('{"text": "a\\u0000"}', "NUL"),
        ('{"text": "a", "more": {"k": ["\\ud83d"]}}', "lone surrogate"),
        ('{"text": "a", "more": 1e999}', "too large"),
        ('{"text": "a", "id": 1.5e18}', "damaged"),
        ('{"text": ["a"]}', "not a string"),
        (json.dumps({"text": "a" * (MAX_TEXT + 1)}), "longer than 50,000"),
        (json.dumps({"text": "a", "more": "a" * MAX_ROW}), "longer than 4,000,000"),
        ('{"text": "a", "more": ' + "[" * 40 + "]" * 40 + "}", "nested"),
        ('{"text": "a", "more": ' + "[" * 100_000, "nested"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_costs_only_itself(tmp_path, bad, cause):
    posts, faults = read(tmp_path, jsonl(row(1, "Flood"), bad, "", row(2, "Fire")))
    assert [post.line for post in posts] == [1, 4]
    assert list(faults) == [2]
    assert cause in faults[2]


def test_a_long_numeric_id_stays_exact(tmp_path):
    (post,), _ = read(tmp_path, jsonl({"id": 2**70 + 1, "text": "Flood"}))
    assert post.external_id == str(2**70 + 1)


def test_labels_without_text_are_refused_with_the_cause(tmp_path):
    with pytest.raises(Refused, match=r"Line 1: It has no text.*silver"):
        read(tmp_path, jsonl({"tweet_id": "1", "location_mentions": []}))


def test_an_array_streams_across_many_reads_and_survives_being_cut(tmp_path):
    array = json.dumps([row(number, f"Flood {'x' * 300}") for number in range(3000)], indent=1)
    assert [post.external_id for post in read(tmp_path, array)[0]] == [str(number) for number in range(3000)]
    posts, faults = read(tmp_path, array[:-50])
    assert (len(posts), list(faults)) == (2999, [3000])


def test_reading_for_a_model_keeps_repeats_in_order_and_names_a_bad_line(tmp_path):
    path = saved(tmp_path, jsonl(row(2, "Fire"), row(1, "Flood"), "{", row(2, "Fire")))
    faults = []
    assert [post.external_id for post in read_posts(path, on_fault=faults.append)] == ["2", "1", "2"]
    assert "Line 3" in faults[0]
    with pytest.raises(Refused, match="Line 3"):
        list(read_posts(path))


def test_published_link_files_are_repaired_and_reported(shared_data):
    paths = (shared_data / "idrisi/lmd").glob("*/*/*.jsonl")
    notes = [note for path in paths for post in read_posts(path, "mentions", IDRISI_TYPES) for note in post.notes]
    assert (sum("moved" in note for note in notes), sum("left out" in note for note in notes)) == (166, 1)
