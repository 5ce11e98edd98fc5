import html
import re
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from annotate.kinds.mentions import KIND
from tests.scenes import marks

CODES = ["CITY", "CTRY"]


@st.composite
def answered(draw):
    text = draw(st.text(st.sampled_from('ab <&"\r\n🌊郑بيé') | st.characters(codec="utf-8"), min_size=1, max_size=30))
    edges = st.tuples(st.integers(0, len(text)), st.integers(0, len(text)))
    offsets = [(start, end) for start, end in draw(st.lists(edges, max_size=6)) if text[start:end].strip()]
    spans = [{"start": start, "end": end, "text": text[start:end], "type": "CITY"} for start, end in offsets]
    return text, KIND.validate({"spans": spans}, text, CODES)


def test_white_space_is_trimmed_from_a_span():
    text = "Help\n\n\nOld Mill "
    assert KIND.validate(marks(text, "\n\n\nOld Mill "), text, CODES) == marks(text, "Old Mill")


@given(answered())
def test_a_stored_answer_quotes_its_post_and_validates_to_itself(case):
    text, answer = case
    assert all(text[span["start"] : span["end"]] == span["text"] == span["text"].strip() for span in answer["spans"])
    assert KIND.validate(answer, text, CODES) == answer


@given(answered())
def test_rendering_keeps_the_text_and_tags_every_span(case):
    text, answer = case
    without_tags, tags = re.subn(r"<bdi[^>]*>&lt;Town&gt;</bdi>", "", KIND.render(text, answer, {"CITY": "<Town>"}, ()))
    bare = re.sub(r"</?mark[^>]*>", "", without_tags)
    assert bare == html.escape(text)
    assert tags == len(answer["spans"])


@given(answered(), st.integers())
def test_a_spoiled_answer_is_valid_and_wrong(case, seed):
    text, answer = case
    wrong = KIND.spoil(answer, text, CODES, Random(seed))
    if wrong is None:
        assert not answer["spans"]
    else:
        assert KIND.validate(wrong, text, CODES) == wrong
        assert not KIND.compare(wrong, answer).identical
