import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer
from tokenizers.models import Unigram
from tokenizers.pre_tokenizers import Metaspace

from inference.pieces import Cutter, windows
from tests.models import encoder


@given(st.integers(0, 2000), st.integers(1, 300))
def test_the_kept_parts_of_windows_tile_the_text(length, size):
    tokens = list(range(length))
    parts = list(windows(length, size))
    assert [token for window, keep in parts for token in tokens[window][keep]] == tokens
    assert all(len(tokens[window]) <= size for window, _ in parts)


def test_a_word_that_the_tokenizer_drops_does_not_shift_the_others():
    vectors, tags = encoder().encode(["Floods", "\ufffd", "in", "Libya"])
    assert np.any(vectors, axis=1).tolist() == [True, False, True, True]
    assert encoder().tags[tags[3].argmax()] == "B-LOC"


def test_chinese_characters_are_cut_without_spaces_between_them():
    tokenizer = Tokenizer(Unigram([("▁", -1.0), ("郑", -1.0), ("州", -1.0), ("x", -1.0)], 0))
    tokenizer.pre_tokenizer = Metaspace()
    assert Cutter(tokenizer, 10).cut(["郑", "州", "x"]) == ([1, 2, 0, 3], [0, 1, 2, 2])
