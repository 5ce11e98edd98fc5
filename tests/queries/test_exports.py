import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotate.errors import Refused
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.queries import exports
from tests.files import exported, jsonl, load, row

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from("\r\n\u2028\x85\ufeff🌊@5"))
TIME = "Fri Aug 17 10:30:00 +0000 2018"


@st.composite
def labelled_texts(draw):
    text = draw(TEXTS.filter(str.strip))
    solid = st.sampled_from([place for place, letter in enumerate(text) if not letter.isspace()])
    names = st.sampled_from([label["name"] for label in IDRISI_TYPES])
    spans = [
        (min(one, other), max(one, other) + 1, name)
        for one, other, name in draw(st.lists(st.tuples(solid, solid, names)))
    ]
    mentions = [{"text": text[a:b], "type": name, "start_offset": a, "end_offset": b} for a, b, name in spans]
    return {"text": text, "note": draw(TEXTS | st.integers() | st.none()), "location_mentions": mentions}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(labelled_texts(), min_size=1, max_size=4))
def test_any_text_and_spans_come_back_and_masking_moves_no_offset(project, tmp_path, posts):
    rows = [{"tweet_id": str(number), **post} for number, post in enumerate(posts)]
    with transaction.atomic():
        load(project, tmp_path, jsonl(*rows))
        identified, masked = exported(project, identified=True), exported(project)
        transaction.set_rollback(True)
    assert identified == rows
    for given_row, post in zip(rows, masked, strict=True):
        assert post["location_mentions"] == [
            span | {"text": post["text"][span["start_offset"] : span["end_offset"]]}
            for span in given_row["location_mentions"]
        ]


def test_line_ends_are_kept(project, tmp_path):
    load(project, tmp_path, jsonl(row(1, "Road shut\r\n\r\nnear Tyre", "Tyre")))
    (post,) = exported(project)
    assert post["text"] == "Road shut\r\n\r\nnear Tyre"
    assert post["location_mentions"] == [{"text": "Tyre", "type": "City/town", "start_offset": 18, "end_offset": 22}]


def test_jsonl_keeps_a_nested_span(project, tmp_path):
    nested = row(
        1, "Tulsa County Jail", ("Tulsa County Jail", "Human-made Point-of-Interest"), ("Tulsa County", "County")
    )
    load(project, tmp_path, jsonl(nested))
    assert exported(project) == [nested]


def test_nothing_that_identifies_leaves_unless_it_is_asked_for(project, tmp_path):
    harmless = {"created_at": TIME, "humAID_class": "requests"}
    personal = {"user_id": "77", "lat": 32.76, "lon": 22.63, "email": "desk@example.org"}
    given_row = row(1, "@Derna call 555-555-0123", "Derna", **harmless, **personal)
    load(project, tmp_path, jsonl(given_row))
    assert exported(project) == [row(1, "@00000 call 000-000-0000", "00000", **harmless)]
    assert exported(project, "idrisi-bilou") == "@ O\n00000 U-CITY\ncall O\n000-000-0000 O\n\n"
    assert exported(project, identified=True) == [given_row]


def test_undecided_posts_come_only_when_asked_for_and_in_order(project, tmp_path, monkeypatch):
    monkeypatch.setattr(exports, "_PAGE", 2)
    rows = [row(3, "Fire"), {"tweet_id": "2", "text": "Storm"}, row(1, "Flood")]
    load(project, tmp_path, jsonl(*rows))
    assert exported(project) == [rows[0], rows[2]]
    assert exported(project, unlabelled=True) == rows


def test_another_format_is_refused_with_the_choices(project):
    with pytest.raises(Refused, match=r"“parquet”.*idrisi-jsonl, idrisi-bilou"):
        exported(project, "parquet")
