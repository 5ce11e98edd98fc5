import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learning.categories.explanation import explain
from learning.protocol import Posting


def test_the_posts_and_the_captions_shares_are_told_apart():
    def support(posting):
        seen = " ".join([*posting.captions, *(frame for clip in posting.clips for frame in clip)])
        return 3 * ("Flood" in posting.post) - 2 * ("fun" in posting.post) + 2 * ("flood" in seen) + ("boat" in seen)

    told = explain(Posting("🌊 Flood, what fun! flood", ["a flood"], [["a car", "a boat"]]), support, seconds=60)
    assert [(word["word"], word["source"], word["spans"]) for word in told["words"][:3]] == [
        ("Flood", "post", [(2, 7), (19, 24)]),
        ("flood", "caption", []),
        ("boat", "caption", []),
    ]
    assert told["shares"] == pytest.approx({"post": 0.5, "caption": 0.5}, abs=0.05)
    assert "fun" not in [word["word"] for word in told["words"]]
    assert not told["rough"]


def test_a_weak_case_reads_like_a_strong_one():
    def told(scale, offset):
        return explain(Posting("road shut by flood"), lambda posting: offset + scale * len(posting.post), seconds=60)

    assert told(0.01, -9) == told(1, 5)
    assert told(-1, 0)["words"]


def test_it_stops_when_its_time_is_up_and_says_so():
    trials = []
    told = explain(Posting("road shut by flood"), lambda posting: trials.append(posting) or 0.0, seconds=0)
    assert (len(trials), told["rough"]) == (2, True)


@settings(max_examples=20)
@given(st.text("ab 🌊#@&;\r\n震م0", max_size=16))
def test_spans_quote_their_words(text):
    for word in explain(Posting(text), lambda posting: len(posting.post))["words"]:
        assert {text[start:end] for start, end in word["spans"]} == {word["word"]}
