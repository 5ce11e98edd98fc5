from collections import Counter
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from annotate.formats.idrisi_bilou import DROPPED, write
from annotate.formats.records import Record
from benchmarks.round_trip import bilou_edges
from tests.scenes import marks


def bilou(text, answer):
    lost = Counter()
    return b"".join(write([Record(external_id="1", text=text, answer=answer)], [], lost)).decode(), lost[DROPPED]


def test_chinese_is_a_character_a_row_and_english_a_word():
    text = "郑州地铁进水 Line 5"
    assert bilou(text, marks(text, "郑州")) == ("郑 B-CITY\n州 L-CITY\n地 O\n铁 O\n进 O\n水 O\nLine O\n5 O\n\n", 0)


def test_a_span_that_ends_inside_a_word_keeps_its_edges():
    text = "Pray for Mexico’s coast."
    written, _ = bilou(text, marks(text, "Mexico", type="CTRY"))
    assert written == "Pray O\nfor O\nMexico U-CTRY\n’ O\ns O\ncoast O\n. O\n\n"


def test_the_outer_span_is_kept_and_the_inner_counted_once():
    text = "Tulsa County Jail"
    answer = marks(text, ("Tulsa County", "CNTY"), (text, "HPOI"), ("Tulsa County", "CNTY"), (text, "HPOI"))
    assert bilou(text, answer) == ("Tulsa B-HPOI\nCounty I-HPOI\nJail L-HPOI\n\n", 1)


def test_a_post_with_no_decision_is_not_tagged_as_naming_no_place():
    assert bilou("Derna floods", None) == ("Derna _\nfloods _\n\n", 0)


@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1).filter(lambda parts: "".join(parts).strip()))
def test_any_spans_keep_their_edges_in_any_text(parts):
    text = "".join(parts)
    cuts = [len("".join(parts[:count])) for count in range(len(parts) + 1)]
    edges = [(start, end, "CITY") for start, end in pairwise(cuts) if "" != text[start:end] == text[start:end].strip()]
    written, dropped = bilou(
        text, {"spans": [{"start": start, "end": end, "type": code} for start, end, code in edges]}
    )
    assert (bilou_edges(text, written), dropped) == (set(edges), 0)
    assert "".join(line.split()[0] for line in written.splitlines()[:-1]) == "".join(text.split())
