import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.kinds.mentions.spans import validate
from learning.protocol import Restored
from learning.storage import dump_head, load_head
from tests.models import CODES, names, new_learner, suggested, teach
from tests.scenes import marks


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "🌊🌊 Flood in Derna, Libya", [("Derna", "CITY"), ("Libya", "CTRY")]),
        ("en", "Butte County and the U.S. need help", [("Butte County", "CNTY"), ("U.S.", "CTRY")]),
        ("en", "Stay safe #NorthCarolina #texas #TexasFloods", [("NorthCarolina", "STAT"), ("texas", "STAT")]),
        ("en", "Ask @Libya or see https://example.org/Libya", []),
        ("en", "", []),
        ("zh", "江西暴雨", [("江西", "STAT")]),
        ("ar", "حريق كبير ببيروت الآن #لبنان", [("بيروت", "CITY"), ("لبنان", "CTRY")]),
        ("zh", "郑州地铁进水", [("郑州", "CITY")]),
        ("multi", "Aid from France reached بيروت", [("France", "CTRY"), ("بيروت", "CITY")]),
    ],
)
def test_it_suggests_places_and_types_with_no_labels(language, text, expected):
    assert suggested(new_learner(language), text) == expected


@given(
    st.lists(
        st.one_of(st.sampled_from([" Derna", "#New", "York", "_", "\r\n", "🌊", "郑州", "@"]), st.text(max_size=3))
    )
)
def test_any_suggestion_is_a_valid_answer(parts):
    learner, text = new_learner(), "".join(parts)
    prediction = learner.predict(learner.encode(text))
    assert validate(prediction.answer, text, CODES) == prediction.answer
    assert 0 <= prediction.confidence <= 1


def test_a_long_text_is_covered_to_its_end():
    assert names(
        new_learner(), "The rain went on all night and the water rose. " * 150 + "Boats have reached the city of Derna."
    ) == ["Derna"]


@pytest.mark.parametrize(
    ("language", "name", "lessons", "text"),
    [
        ("en", "pandanad", ["boats needed at {}", "{} is under water", "no power in {} yet"], "food reached {} today"),
        ("ar", "معهد_الأورام", ["حريق #انفجار_{}", "عاجل #حادث_{} الآن", "صور من #{}"], "ضحايا #حريق_{}"),
        ("zh", "京广隧道", ["{}积水严重", "车辆被困在{}里", "救援队到达{}"], "今天{}恢复通车"),
    ],
)
def test_a_few_answers_teach_a_new_name_and_its_type(language, name, lessons, text):
    learner = new_learner(language)
    assert name not in names(learner, text.format(name))
    teach(learner, *((each.format(name), marks(each.format(name), name, type="HPOI")) for each in lessons))
    assert suggested(learner, text.format(name)) == [(name, "HPOI")]


def test_posts_with_no_mention_teach_it_too():
    learner, text = new_learner(), "Shelters are open as people flee from Florence"
    assert names(learner, text) == ["Florence"]
    teach(learner, *((each, marks(each)) for each in ["More rain from Florence", "Florence is moving inland"]))
    assert names(learner, text) == []
    assert names(learner, "Shelters are open in Virginia") == ["Virginia"]


def test_it_suggests_only_the_projects_own_labels():
    assert suggested(new_learner(codes=["PLACE"]), "Flood in Libya") == [("Libya", "PLACE")]


def test_nested_and_repeated_spans_teach_the_outer_one():
    text = "Inmates left Tulsa County Jail today"
    answer = marks(text, ("Tulsa County Jail", "HPOI"), ("Tulsa County", "CNTY"), ("Tulsa County", "CNTY"))
    assert suggested(teach(new_learner(), *[(text, answer)] * 3), text) == [("Tulsa County Jail", "HPOI")]


def test_a_stored_head_is_used_as_far_as_it_applies():
    text = "boats needed at pandanad"
    stored = dump_head(teach(new_learner(), *[(text, marks(text, "pandanad", type="NBHD"))] * 3))
    for learner, restored in [(new_learner(), Restored.ALL), (new_learner(codes=["CAMP", "NBHD"]), Restored.PART)]:
        assert load_head(learner, stored) is restored
        assert suggested(learner, text) == [("pandanad", "NBHD")]
    assert load_head(new_learner("multi"), stored) is Restored.NOTHING
    for damaged in (b"", stored[:500], b"not a head"):
        assert load_head(new_learner(), damaged) is Restored.NOTHING


def test_a_post_accepted_unread_does_not_unteach_other_places():
    unread = "India: hundreds stranded in Kerala as rivers flood Aluva and Chengannur"
    learner = teach(new_learner(), (unread, {"spans": []}))
    assert names(learner, "Trains from Mumbai to Thiruvananthapuram are cancelled") == ["Mumbai", "Thiruvananthapuram"]
