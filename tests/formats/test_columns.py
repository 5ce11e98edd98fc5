import json
from datetime import UTC, datetime

import pytest

from annotate.errors import Refused
from annotate.formats.fields import SWAPPED
from annotate.formats.limits import MAX_ROW
from tests.files import jsonl, read
from tests.sheets import reading

NOON = datetime(2012, 10, 29, 12, tzinfo=UTC)


def test_chosen_columns_outrank_names_and_none_can_be_chosen(tmp_path):
    content = "Report;;;\nid;text;Sent On;SMS body\n1;a category;2012-10-29 12:00;Flood, Derna\n"
    (post,), _ = read(tmp_path, content, columns={"text": "sms_body", "time": "sent on", "id": ""})
    assert (post.text, post.posted_at, post.extra) == ("Flood, Derna", NOON, {"id": "1", "text": "a category"})


def test_a_table_with_no_header_has_numbered_columns(tmp_path):
    posts, _ = read(tmp_path, "7\tFlood\n8\tFire\n", columns={"text": "column 2", "id": "column 1"})
    assert [(post.external_id, post.text) for post in posts] == [("7", "Flood"), ("8", "Fire")]


@pytest.mark.parametrize("content", ["id,text\n1,Flood\n", jsonl({"id": 1, "text": "Flood"})])
@pytest.mark.parametrize("options", [{"columns": {"time": "when"}}, {"label_column": "when"}])
def test_a_chosen_column_that_the_file_lacks_is_refused(tmp_path, content, options):
    with pytest.raises(Refused, match=r"no column “when”.*“id”, “text”"):
        reading(tmp_path, content, "categories", **options)


def test_a_label_column_may_first_appear_late_in_json(tmp_path):
    content = jsonl(*[{"text": "Flood"}] * 60, {"text": "Go", "My Class": "caution_and_advice"})
    posts, _, _ = reading(tmp_path, content, "categories", label_column="my_class")
    assert [post.answer for post in posts[-2:]] == [None, {"labels": ["caution_and_advice"]}]


def test_prose_is_a_post_a_line_and_what_may_be_a_table_must_be_called_plain(tmp_path):
    lines = ["Flood in Derna, send boats", "[urgent] Road shut, go north", "Got your", "message"]
    assert [post.text for post in read(tmp_path, "\r\n\r\n".join(lines))[0]] == lines
    with pytest.raises(Refused, match="--plain-text"):
        read(tmp_path, "Flood,Derna\nFire,Tyre\n")
    assert read(tmp_path, "Flood,Derna\n", plain_text=True)[0][0].text == "Flood,Derna"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<?xml version='1.0'?>\n<a/>", "XML"), ("[1, 2]", "not objects"), ("ab\0\1\2\3", "not text")],
)
def test_what_is_plainly_no_prose_is_refused(tmp_path, content, cause):
    with pytest.raises(Refused, match=cause):
        read(tmp_path, content)


def test_a_unicode_mark_outranks_a_named_encoding(tmp_path):
    assert read(tmp_path, "text\nCafé".encode("utf-8-sig"), encoding="cp1252")[0][0].text == "Café"


@pytest.mark.parametrize(
    "content",
    ['["Flood"]', '{"count": 1, "posts": [{"text": "Flood"}], "next": null}', '{"data": [{"text": "Flood"}]}'],
)
def test_json_rows_may_be_strings_or_stand_inside_an_object(tmp_path, content):
    (post,), faults = read(tmp_path, content)
    assert (post.text, faults) == ("Flood", {})


def test_a_post_that_has_a_list_among_its_fields_is_not_unwrapped(tmp_path):
    (post,), _ = read(tmp_path, jsonl({"items": [{"text": "Water"}], "text": "Needs"}))
    assert post.text == "Needs"


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("a.jpg;b, c.png", ["a.jpg", "b, c.png"]),
        ("['a.jpg', 'https://x/b']", ["a.jpg", "https://x/b"]),
        ("https://x/a https://x/b", ["https://x/a", "https://x/b"]),
        ([{"url": "a.mp4"}, "a.mp4"], ["a.mp4"]),
        ("Twitter", []),
    ],
)
def test_names_of_media_are_divided(tmp_path, cell, names):
    assert read(tmp_path, jsonl({"text": "See", "images": cell}))[0][0].media == names


def test_a_picture_alone_is_a_post_only_where_posts_are_labelled_whole(tmp_path):
    content = "text,image\n,a.jpg\n,b.jpg\nSee,\n"
    assert len({post.external_id for post in reading(tmp_path, content, "categories")[0]}) == 3
    assert list(read(tmp_path, content)[1]) == [2, 3]


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"lat": 0, "lon": 0}, (0, 0, None)),
        ({"lat": "40°42′36″N", "lon": "74° 0' W"}, (pytest.approx(40.71), -74, None)),
        ({"lat_lon": "40.7, -74"}, (40.7, -74, None)),
        ({"geometry": "POINT (-74 40.7)"}, (40.7, -74, None)),
        ({"lat": "", "lon": "", "bbox": "[-75, 40, -73, 41]"}, (None, None, [-75, 40, -73, 41])),
        ({"bbox": [[[179, -17], [-179, -17], [-179, -16], [179, -16]]]}, (None, None, [179, -17, -179, -16])),
    ],
)
def test_positions_and_boxes(tmp_path, fields, place):
    (post,), _ = read(tmp_path, jsonl({"text": "Here", **fields}))
    assert ((post.lat, post.lon, post.box), post.notes) == (place, [])


def test_a_pair_that_is_possible_only_when_swapped_is_kept_apart(tmp_path):
    (post,), _ = read(tmp_path, "text,lat,lon\nHere,-95.4,29.8\n")
    assert (post.lat, post.lon, post.extra) == (None, None, {SWAPPED: [-95.4, 29.8]})
    assert "swapped" in post.notes[0]


def feature(time, **properties):
    point = {"type": "Point", "coordinates": [-74.0, 40.7, 3]}
    return {"type": "Feature", "geometry": point, "properties": {"user": "a", "time": time, **properties}}


@pytest.mark.parametrize(
    "time", ["2012-10-29T08:00:00-04:00", 1351512000, "1351512000000", "Mon Oct 29 12:00:00 +0000 2012"]
)
def test_a_timeline_needs_no_text_in_any_of_its_formats(tmp_path, time):
    collection = {"type": "FeatureCollection", "features": [feature(time)]}
    row = {"user_id": "a", "timestamp": time, "latitude": 40.7, "longitude": -74}
    table = f"{','.join(row)}\n{','.join(map(str, row.values()))}\n"
    files = [table, jsonl(row), jsonl(feature(time)), json.dumps(collection), json.dumps(collection, indent=2)]
    posts = [post for content in files for post in reading(tmp_path, content, "evacuation")[0]]
    assert [(post.text, post.author, post.posted_at, post.lat, post.lon) for post in posts] == [
        ("", "a", NOON, 40.7, -74)
    ] * 5
    assert len({post.external_id for post in posts}) == 1


def test_a_collection_longer_than_any_row_is_streamed(tmp_path):
    features = [feature(1351512000, text="x" * 40_000)] * (MAX_ROW // 40_000 + 1)
    posts, faults = read(
        tmp_path, json.dumps({"crs": {"type": "name"}, "features": features, "type": "FeatureCollection"})
    )
    assert ([post.line for post in posts], faults) == (list(range(1, len(features) + 1)), {})


def test_a_timelines_faults_name_their_cause_and_quote_nobody(tmp_path):
    content = "user,time,lat,lon\na,1351512000,140.71234,200\n,1351512000,1,2\na,soon,1,2\n1.5E+18,1351512000,1,2\n"
    (post,), faults, _ = reading(tmp_path, content, "evacuation")
    assert [cause in faults[line] for line, cause in enumerate(["no author", "no time", "damaged"], 3)] == [True] * 3
    assert len(post.notes) == 2
    assert not any(secret in " ".join([*post.notes, *faults.values()]) for secret in ("71234", "1.5E"))


@pytest.mark.parametrize("line", ["Take I-95 north", "We took a U-Haul truck"])
def test_prose_is_not_taken_for_tagged_tokens(tmp_path, line):
    assert read(tmp_path, line)[0][0].text == line


def test_a_data_frame_that_was_saved_by_columns_gives_its_rows(tmp_path):
    posts, faults = read(tmp_path, '{"id":{"0":7,"3":8},"text":{"0":"Flood","3":"Fire"},"lat":{"0":33.89,"3":null}}')
    assert [(post.external_id, post.text, post.lat) for post in posts] == [("7", "Flood", 33.89), ("8", "Fire", None)]
    assert not faults
