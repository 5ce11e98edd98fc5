from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.mentions.words import Role, split_words


@given(st.text(st.one_of(st.characters(), st.sampled_from("#@_ Aa1.ب郑🌊\r\n"))))
def test_words_quote_the_text_in_order_and_leave_out_no_letter(text):
    words = split_words(text)
    assert all(word.text and text[word.start : word.end] == word.text for word in words)
    assert all(left.end <= right.start for left, right in pairwise(words))
    assert sum(letter.isalpha() for word in words for letter in word.text) == sum(map(str.isalpha, text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#FortMcMurray #NCFlood2018", ["Fort", "McMurray", "NC", "Flood", "2018"]),
        ("#انفجار_مرفأ_بيروت", ["انفجار", "مرفأ", "بيروت"]),
        ("#郑州暴雨#5号线", ["郑", "州", "暴", "雨", "5", "号", "线"]),
        ("Mexico’s coast", ["Mexico", "’", "s", "coast"]),
        ("@Kerala_Police https://t.co/Derna aid@libya.org Tyre", ["Tyre"]),
    ],
)
def test_where_a_mention_can_start_and_end(text, expected):
    assert [word.text for word in split_words(text) if word.role != Role.ADDRESS] == expected
