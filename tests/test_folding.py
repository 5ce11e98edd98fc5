import regex
from hypothesis import given
from hypothesis import strategies as st

from annotate.folding import _digest, fingerprint, fold

PIECES = [
    "rt",
    " ",
    "@",
    "ann",
    "_",
    "http://",
    "https://t.co/x",
    ":",
    "!",
    "é",
    "…",
    "地震",
    "١",
    "\n",
    "🌊",
    "x" * 40,
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_a_fingerprint_is_of_the_first_letters_outside_handles_and_links_as_stored_ones_are(text):
    letters = regex.sub(r"^\W*rt\b|@\w+|https?://\S*|[\W_]", "", fold(text))
    assert fingerprint(fold(text)) == _digest(letters[:80])
