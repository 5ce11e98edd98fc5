from random import Random

from hypothesis import given
from hypothesis import strategies as st

from learning.mentions.lessons import mention_syllabus
from learning.mentions.renaming import moved_elsewhere
from tests.scenes import marks


def test_a_name_changes_wherever_it_stands_and_keeps_its_marks_but_not_its_type():
    text = "Pray for Puerto Rico #PuertoRicoRelief #puertorico"
    moved = moved_elsewhere(text, marks(text, "Puerto Rico"), Random(0))
    ((name, code),) = [(span["text"], span["type"]) for span in moved.answer["spans"]]
    joined = name.replace(" ", "")
    assert name != "Puerto Rico"
    assert not code
    assert moved.text == f"Pray for {name} #{joined}Relief #{joined.lower()}"


def test_a_post_with_no_name_in_latin_letters_has_no_variant():
    variant = mention_syllabus(["STAT"]).variant
    assert variant("Stay safe", {"spans": []}, Random(0)) is None
    assert variant("سيول في الكويت", marks("سيول في الكويت", "الكويت"), Random(0)) is None


@given(
    st.permutations(["Kerala", "#Idukki", "floods", "New Delhi", "#KeralaFloods", "😢", "KERALA,"]), st.integers(0, 99)
)
def test_the_other_spans_keep_their_words(parts, seed):
    text = " ".join(parts)
    before = marks(text, "Idukki", "New Delhi", "KERALA")
    moved = moved_elsewhere(text, before, Random(seed))
    pairs = list(zip(before["spans"], moved.answer["spans"], strict=True))
    assert sum(not new["type"] for _, new in pairs) == 1
    for old, new in pairs:
        assert new["text"] == old["text"] if new["type"] else (new["start"], new["end"]) in moved.places
