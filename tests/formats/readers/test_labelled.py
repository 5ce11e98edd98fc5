import csv
import io
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.errors import Refused
from annotate.formats import idrisi_bilou
from annotate.formats.reading import read_posts
from annotate.formats.records import Record
from annotate.kinds.mentions.presets import IDRISI_TYPES
from tests.files import jsonl, read
from tests.media import write_files, zipped
from tests.scenes import marks
from tests.sheets import reading

TEXT = "Flood in New York today"
ADVICE = {"labels": ["caution_and_advice"]}


@pytest.mark.parametrize(
    "row",
    [
        {"text": TEXT, "label": [[9, 17, "CITY"]]},
        {"data": TEXT, "labels": [[9, 17, "City/town"]]},
        {"text": TEXT, "entities": [{"id": 1, "label": "CITY", "start_offset": 9, "end_offset": 17}], "relations": []},
    ],
)
def test_doccano_spans(tmp_path, row):
    (post,), _ = read(tmp_path, jsonl(row))
    assert (post.text, post.answer) == (TEXT, marks(TEXT, "New York"))


@pytest.mark.parametrize("kind", ["mentions", "categories"])
def test_a_doccano_text_that_nobody_marked_has_no_label(tmp_path, kind):
    (post,), _, _ = reading(tmp_path, jsonl({"text": TEXT, "label": []}), kind)
    assert (post.answer, post.notes) == (None, [])


def test_doccano_classes_are_a_categories_answer(tmp_path):
    (post,), _, _ = reading(tmp_path, jsonl({"text": TEXT, "label": ["Caution and advice"]}), "categories")
    assert post.answer == ADVICE


def choice(name, value):
    return {"from_name": name, "type": "choices", "value": {"choices": [value]}}


def test_label_studio_choices_keep_annotators_and_skips_and_one_question_can_be_named(tmp_path):
    answers = [{"completed_by": 4, "result": [choice("topic", "caution_and_advice"), choice("mood", "calm")]}]
    skip = [{"completed_by": 5, "was_cancelled": True, "result": []}]
    content = json.dumps(
        [{"id": n, "data": {"text": TEXT}, "annotations": each} for n, each in enumerate([answers, skip])]
    )
    posts, _, _ = reading(tmp_path, content, "categories", label_column="Topic")
    assert [post.signed for post in posts] == [[("4", ADVICE, 0)], [("5", None, 0)]]


def flat(number, annotator, **results):
    return {
        "text": TEXT,
        "id": number,
        **results,
        "annotator": annotator,
        "annotation_id": annotator,
        "created_at": "2027-01-02",
    }


def as_csv(rows):
    file = io.StringIO()
    writer = csv.DictWriter(file, sorted({name for row in rows for name in row}))
    writer.writeheader()
    writer.writerows({name: json.dumps(v) if isinstance(v, list) else v for name, v in row.items()} for row in rows)
    return file.getvalue()


@pytest.mark.parametrize("write", [json.dumps, as_csv])
def test_label_studios_flat_exports_give_a_post_for_each_task(tmp_path, write):
    span = {"start": 9, "end": 17, "text": "New York", "labels": ["City/town"]}
    (both, untouched), _ = read(tmp_path, write([flat(1, 4, label=[span]), flat(1, 5), flat(2, None)]))
    assert both.signed == [("4", marks(TEXT, "New York"), 0), ("5", {"spans": []}, 0)]
    assert (both.posted_at, both.extra, list(untouched.signed)) == (None, {}, [])


def test_a_flat_choice_is_found_in_json_and_must_be_named_in_csv(tmp_path):
    rows = [flat(1, 4, topic="caution_and_advice")]
    assert reading(tmp_path, json.dumps(rows), "categories")[0][0].signed == [("4", ADVICE, 0)]
    assert reading(tmp_path, as_csv(rows), "categories", label_column="topic")[0][0].signed == [("4", ADVICE, 0)]
    (post,), _ = read(tmp_path, as_csv(rows))
    assert (list(post.signed), "--label-column" in post.notes[0]) == ([], True)


@pytest.mark.parametrize(
    "tags",
    ["O O B-CITY L-CITY O", "O O B-CITY I-CITY O", "O O I-CITY I-CITY O", "O O B-CITY E-CITY O"],
)
@pytest.mark.parametrize("between", [" ", "\t", " NNP B-NP "])
def test_every_tagging_scheme_gives_the_same_span(tmp_path, tags, between):
    lines = [between.join(pair) for pair in zip(TEXT.split(), tags.split(), strict=True)]
    (post,), faults = read(tmp_path, "\r\n".join(["-DOCSTART- -X- O", "", "# sent_id = 1", *lines]))
    assert (post.text, post.answer, faults) == (TEXT, marks(TEXT, "New York"), {})


def test_tokens_of_every_sort_and_a_bad_post(tmp_path):
    content = (
        "郑 B-CITY\n州 L-CITY\n水 O\n\n# O\nJail U-Human-made Point-of-Interest\nTyre U-CITY\n\nno\nx O\n\nopen _\n"
    )
    (chinese, english, unlabelled), faults = read(tmp_path, content)
    assert chinese.answer == marks("郑州水", "郑州")
    assert english.answer == marks("# Jail Tyre", ("Jail", "HPOI"), "Tyre")
    assert (unlabelled.answer, faults) == (None, {9: "Line 9 is not a token and its tag."})


@given(
    st.lists(
        st.tuples(st.text(st.characters(codec="utf-8", exclude_categories=["C", "Z"]), min_size=1), st.booleans()),
        min_size=1,
    )
)
def test_any_marked_words_come_back_from_bilou(tmp_path_factory, words):
    text, spans = "Flood", []
    for word, marked in words:
        spans += [{"start": len(text) + 1, "end": len(text) + 1 + len(word), "text": word, "type": "CITY"}] * marked
        text += f" {word}"
    written = b"".join(idrisi_bilou.write([Record(external_id="1", text=text, answer={"spans": spans})], [], Counter()))
    (post,), _ = read(tmp_path_factory.getbasetemp(), written)
    assert post.text.replace(" ", "") == text.replace(" ", "")
    assert [span["text"].replace(" ", "") for span in post.answer["spans"]] == [span["text"] for span in spans]


BRAT = {
    "set/7.txt": "🌊 Road shut\r\nnear New York".encode(),
    "set/7.ann": b"T1\tCITY 18 21;22 26\tNew York\r\n#1\tAnnotatorNotes T1\tsure\r\nT2\tST 2 6\tRoad\r\n",
    "set/8.txt": b"Nobody opened this",
    "set/8.ann": b"",
    "set/annotation.conf": b"[entities]\nCITY\n",
}


def test_brat_documents_come_from_a_zip_a_folder_or_either_file(tmp_path):
    text = BRAT["set/7.txt"].decode()
    expected = [("7", text, marks(text, "New York", ("Road", "ST"))), ("8", "Nobody opened this", None)]
    write_files(tmp_path, BRAT | {"set.zip": zipped(BRAT)})
    for name, count in {"set.zip": 2, "set": 2, "set/7.txt": 1, "set/7.ann": 1}.items():
        posts = read_posts(tmp_path / name, "mentions", IDRISI_TYPES)
        assert [(post.external_id, post.text, post.answer) for post in posts] == expected[:count]


def test_a_broken_brat_document_costs_only_itself(tmp_path):
    posts, faults = read(tmp_path, zipped(BRAT | {"set/7.ann": b"T1\tCITY x y\n"}))
    assert ([post.external_id for post in posts], "set/7.txt" in faults[1]) == (["8"], True)


@pytest.mark.parametrize("later", ["", "\tO", "\t-\tsomeone"])
def test_numbered_tokens_give_their_words_and_their_first_tags(tmp_path, later):
    tokens = zip(TEXT.split(), ["O", "O", "B-CITY", "I-CITY", "O"], strict=True)
    sentence = "".join(f"{place}\t{word}\t{tag}{later}\n" for place, (word, tag) in enumerate(tokens, 1))
    posts, faults = read(tmp_path, f"#\ta source\n{sentence}\n# sent_id = 2\n{sentence}")
    assert ([(post.text, post.answer) for post in posts], faults) == ([(TEXT, marks(TEXT, "New York"))] * 2, {})


def test_a_treebank_is_refused_by_name(tmp_path):
    with pytest.raises(Refused, match="CoNLL-U"):
        read(
            tmp_path,
            "# text = In Derna\n1\tIn\tin\tADP\t_\t_\t2\tcase\t_\t_\n2\tDerna\t_\tPROPN\t_\t_\t0\troot\t_\t_\n",
        )


def test_mentions_that_pandas_wrote_into_a_cell_are_read(tmp_path):
    spans = [{"text": "New York", "type": "CITY", "start_offset": 9, "end_offset": 17}]
    posts, _ = read(tmp_path, f'text,location_mentions\n{TEXT},"{spans}"\nCut short,"{str(spans)[:-9]}"\n')
    assert [(post.answer, len(post.notes)) for post in posts] == [(marks(TEXT, "New York"), 0), (None, 1)]
