import csv
import io
import json

import pytest
import yaml
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from annotate.actions.exporting import start_export
from annotate.actions.people import set_excluded
from annotate.errors import Forbidden, Refused
from annotate.formats.writing import writers_for
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.models import Annotation, Decision, Deed, Role
from annotate.queries import exported_posts
from annotate.queries.access import OPERATOR
from tests.categories import categories_project, decisions
from tests.files import exported, jsonl, load, row, task
from tests.grading import relevance_project
from tests.releases import KINDS, give_silver, labelled_project, unpacked
from tests.scenes import join, make_project, marks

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
    monkeypatch.setattr(exported_posts, "_PAGE", 2)
    rows = [row(3, "Fire"), {"tweet_id": "2", "text": "Storm"}, row(1, "Flood")]
    load(project, tmp_path, jsonl(*rows))
    assert exported(project) == [rows[0], rows[2]]
    assert exported(project, unlabelled=True) == rows


def test_another_format_is_refused_with_the_choices(project):
    with pytest.raises(Refused, match=r"“parquet”.*idrisi-jsonl, idrisi-bilou"):
        exported(project, "parquet")


def stored(project):
    rows = project.items.order_by("pk")
    return list(rows.values_list("post__external_id", "post__text", "post__lat", "post__lon", "decision__answer"))


@pytest.mark.parametrize("format", ["label-studio", "jsonl", "csv", "geojson"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(labelled_texts(), min_size=1, max_size=6))
def test_any_text_and_spans_come_back_through_each_format(project, tmp_path, format, posts):
    rows = [{"tweet_id": str(number), "lat": 32.76543, "lon": 22.6, **post} for number, post in enumerate(posts)]
    with transaction.atomic():
        other = make_project("other")
        load(project, tmp_path, jsonl(*rows))
        load(other, tmp_path, exported(project, format, identified=True))
        before, after = stored(project), stored(other)
        transaction.set_rollback(True)
    assert len(before) == len(rows)
    assert after == before


@pytest.mark.parametrize("format", ["conll", "idrisi-bilou"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.tuples(TEXTS.filter(str.split), st.booleans()), min_size=1, max_size=6))
def test_tagged_tokens_come_back_with_every_letter_and_mention(project, tmp_path, format, pieces):
    text, spans = "Flood ", []
    for piece, marked in pieces:
        start, text = len(text), text + piece.strip()
        spans += [{"type": "CITY", "start_offset": start, "end_offset": len(text)}] * marked
    with transaction.atomic():
        other = make_project("other")
        load(project, tmp_path, jsonl({"text": text, "location_mentions": spans}))
        load(other, tmp_path, exported(project, format, identified=True))
        sides = [(post[1], *(span["text"] for span in post[4]["spans"])) for (post,) in map(stored, (project, other))]
        transaction.set_rollback(True)
    before, after = (["".join(words.split()) for words in side] for side in sides)
    assert after == before


@pytest.mark.parametrize("format", ["label-studio", "jsonl", "csv", "geojson", "huggingface"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=8)
@given(st.dictionaries(TEXTS.filter(str.strip), st.sets(st.sampled_from(["rescue", "unrelated"])), min_size=1))
def test_any_posts_categories_come_back_even_where_none_applies(db, tmp_path, format, posts):
    rows = [{"text": text, "labels": sorted(codes), "no_label_applies": not codes} for text, codes in posts.items()]
    with transaction.atomic():
        project, other = (categories_project(slug, multiple=True) for slug in ("one", "other"))
        load(project, tmp_path, jsonl(*rows))
        load(other, tmp_path, b"".join(start_export(OPERATOR, project, format, identified=True)))
        after = decisions(other)
        transaction.set_rollback(True)
    assert {text: set(codes) for text, codes in after.items()} == posts


@pytest.mark.parametrize("format", ["label-studio", "jsonl", "csv", "geojson", "huggingface"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=6)
@given(st.dictionaries(TEXTS.filter(str.strip), st.sampled_from(["not_related", "related", "relevant"]), min_size=1))
@example({"Flood": "related"})
def test_any_posts_grade_comes_back(db, tmp_path, format, posts):
    with transaction.atomic():
        project, other = relevance_project("one"), relevance_project("other")
        load(project, tmp_path, jsonl(*({"text": text, "grade": grade} for text, grade in posts.items())))
        load(other, tmp_path, b"".join(start_export(OPERATOR, project, format, identified=True)))
        after = {text: answer["grade"] for _, text, _, _, answer in stored(other)}
        transaction.set_rollback(True)
    assert after == posts


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(TEXTS.filter(str.strip), st.lists(st.sampled_from(["marks", "nothing", "skips"]), min_size=1, max_size=3))
def test_any_annotators_answers_come_back_over_any_text(project, tmp_path, name, deeds):
    given_answers = {"marks": [name.strip()], "nothing": [], "skips": None}
    answers = {f"annotator{number}": given_answers[deed] for number, deed in enumerate(deeds)}
    with transaction.atomic():
        other = make_project("other")
        load(project, tmp_path, json.dumps([task(1, f"🌊{name}", **answers)]))
        load(other, tmp_path, exported(project, "label-studio-answers", identified=True))
        before, after = (
            list(Annotation.objects.filter(item__project=each).order_by("pk").values_list("item__post__text", "answer"))
            for each in (project, other)
        )
        transaction.set_rollback(True)
    assert len(before) == len(deeds)
    assert after == before


def test_conll_has_b_and_i_tags_and_keeps_neighbours_apart(project, tmp_path):
    load(project, tmp_path, jsonl(row(1, "New York Boston 郑州", "New York", "Boston", "郑州")))
    assert exported(project, "conll") == "New B-CITY\nYork I-CITY\nBoston B-CITY\n郑 B-CITY\n州 I-CITY\n\n"


def test_csv_keeps_commas_quotes_line_ends_and_formulas_as_one_row_of_text(project, tmp_path):
    texts = ['Bridge down, "go north"\nfast', "=1+1"]
    load(project, tmp_path, jsonl(*(row(number, text) for number, text in enumerate(texts))))
    written = csv.DictReader(io.StringIO(exported(project, "csv"), newline=""))
    assert [each["text"] for each in written] == [texts[0], "'=1+1"]


@pytest.mark.parametrize("kind", KINDS)
def test_no_format_of_any_kind_tells_an_author_or_an_exact_position_unless_asked(db, tmp_path, kind):
    project = labelled_project(kind, tmp_path)
    answer = Decision.objects.get().answer | ({"home": [32.76543, 22.6]} if kind == "evacuation" else {})
    Annotation.objects.create(item=project.items.get(), member=join(project, "samira"), answer=answer, reason="overlap")
    formats = writers_for(kind)
    assert {"csv", "jsonl", "geojson", "label-studio", "huggingface", "answers"} <= formats.keys()
    for format in formats:
        hidden, shown = (b"".join(start_export(OPERATOR, project, format, identified=each)) for each in (False, True))
        if format == "huggingface":
            hidden, shown = (unpacked(each)["data/train.jsonl"] for each in (hidden, shown))
        assert b"nightowl" in shown, format
        assert hidden.strip(b"[]\n"), format
        assert not [word for word in (b"nightowl", b"samira", b"0123", b"32.765", b"40.575") if word in hidden], format
    assert project.log.filter(deed=Deed.EXPORT).count() == 2 * len(formats)


def test_only_a_lead_exports(project):
    with pytest.raises(Forbidden):
        start_export(join(project, "reviewer", Role.REVIEWER).user, project, "jsonl")
    assert not project.log.filter(deed=Deed.EXPORT).exists()


def test_a_posts_point_is_rounded_to_about_a_kilometre(db, tmp_path):
    (feature,) = json.loads(exported(labelled_project("categories", tmp_path), "geojson"))["features"]
    assert (feature["geometry"]["coordinates"], feature["properties"]["labels"]) == ([22.63, 32.77], ["rescue"])


def test_every_annotators_answer_and_skip_leaves_under_one_pseudonym_and_comes_back(project, tmp_path):
    tasks = [task(1, "Flood in Derna", ann=["Derna"], bo=[], cy=None), task(2, "Fire in Tyre", ann=["Tyre"])]
    load(project, tmp_path, json.dumps(tasks))
    lines = [json.loads(line) for line in exported(project, "answers").splitlines()]
    assert [(each["id"], each["skipped"], each["answer"]) for each in lines] == [
        ("1", False, marks("Flood in Derna", "Derna")),
        ("1", False, {"spans": []}),
        ("1", True, None),
        ("2", False, marks("Fire in Tyre", "Tyre")),
    ]
    names = [each["annotator"] for each in lines]
    assert (len(set(names)), names[0] == names[3], all(map(str.isdigit, names))) == (3, True, True)

    other = make_project("other")
    load(other, tmp_path, exported(project, "label-studio-answers"))
    back = Annotation.objects.filter(item__project=other).order_by("item", "pk").values_list("answer", flat=True)
    assert list(back) == [each["answer"] for each in lines]

    set_excluded(OPERATOR, Annotation.objects.filter(item__project=project).order_by("pk").first().member, True)
    assert [json.loads(line)["counted"] for line in exported(project, "answers").splitlines()] == [
        False,
        True,
        True,
        False,
    ]
    assert len(json.loads(exported(project, "label-studio-answers"))) == 1


def test_silver_leaves_only_when_asked_for_is_marked_and_never_comes_back_as_gold(project, tmp_path):
    load(
        project,
        tmp_path,
        jsonl(row(1, "Flood in Derna", "Derna"), {"id": "2", "text": "Fire in Tyre"}, {"id": "3", "text": "Rain"}),
    )
    give_silver(project, project.items.get(post__external_id="2"), marks("Fire in Tyre", "Tyre"))
    assert ["location_mentions" in each for each in exported(project, unlabelled=True)] == [True, False, False]
    marked = exported(project, silver=True, unlabelled=True)
    assert [(each["tweet_id"], each["silver"]) for each in marked] == [("1", False), ("3", False), ("2", True)]
    assert [each["silver"] for each in csv.DictReader(io.StringIO(exported(project, "csv", silver=True)))] == [
        "false",
        "true",
    ]
    _, guessed = json.loads(exported(project, "label-studio", silver=True))
    assert (guessed["annotations"], len(guessed["predictions"])) == ([], 1)
    for format in ("jsonl", "csv", "geojson", "label-studio"):
        other = make_project(format)
        load(other, tmp_path, exported(project, format, silver=True))
        assert (other.item_count, other.decided_count) == (2, 1)
    with pytest.raises(Refused, match="no place for that"):
        exported(project, "conll", silver=True)


@pytest.mark.parametrize("kind", KINDS)
def test_the_hugging_face_folder_declares_exactly_the_columns_that_it_has(db, tmp_path, kind):
    files = unpacked(b"".join(start_export(OPERATOR, labelled_project(kind, tmp_path), "huggingface", identified=True)))
    header = yaml.safe_load(files["README.md"].decode().split("---\n")[1])
    written = json.loads(files[header["configs"][0]["data_files"][0]["path"]])
    features = {feature["name"]: feature for feature in header["dataset_info"][0]["features"]}
    assert list(features) == list(written)
    if kind == "categories":
        assert written["label"] == "rescue"
        assert "rescue" in features["label"]["dtype"]["class_label"]["names"]
