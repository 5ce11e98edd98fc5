import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from learning.categories.metrics import macro_f1
from learning.categories.wording import read_words, spoken


@pytest.mark.parametrize(
    ("text", "whole", "cleaned"),
    [
        (
            "RT @ana: No power in Puerto Rico &amp; we need help! #HurricaneMaria https://t.co/x",
            "No power in Puerto Rico & we need help! Hurricane Maria",
            "No power & need help!",
        ),
        ("#四川地震#成都的房子塌了", "四川地震 成都的房子塌了", "房子塌"),
        ("حريق في بيروت #انفجار_المرفأ", "حريق في بيروت انفجار المرفأ", "حريق"),
        ("mobile clinics reach Mobile", "mobile clinics reach Mobile", "mobile clinics reach"),
    ],
)
def test_cleaning_takes_out_places_hashtags_and_stop_words(text, whole, cleaned):
    assert spoken(read_words(text)) == whole
    assert spoken(read_words(text, cleaned=True)) == cleaned


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abc")), min_size=1))
def test_macro_f1_is_scikit_learns_over_the_labels_that_occur(pairs):
    ours, theirs = zip(*pairs, strict=True)
    expected = f1_score(theirs, ours, labels=sorted(set(theirs)), average="macro")
    assert macro_f1(({"labels": [one]}, {"labels": [other]}) for one, other in pairs) == pytest.approx(expected)
