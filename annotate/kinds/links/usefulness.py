"""Which of IDRISI's six sources of context a post lacks, so that nobody is asked whether they helped."""

from collections.abc import Sequence

import regex

from annotate.kinds.base import Subject

_HASHTAG = regex.compile(r"(?<!&)[#＃]\w")
_ADDRESS = regex.compile(r"https?://\S+|www\.\S+", regex.IGNORECASE)
_NOT_WORDS = regex.compile(rf"{_ADDRESS.pattern}|[#＃]\w+|^RT\b", regex.IGNORECASE)
# A name has a capital or is a handle. In a script without capitals, any word may be one.
_MAYBE_NAME = regex.compile(r"[\p{Lu}\p{Lo}@]")


def absent_features(text: str, subject: Subject, others: Sequence[Subject], threaded: bool) -> dict[str, str]:
    rest = list(text)
    for span in (subject, *others):
        rest[span["start"] : span["end"]] = "_" * (span["end"] - span["start"])
    present = {
        "hashtags": _HASHTAG.search(text),
        "urls": _ADDRESS.search(text),
        "replies": threaded,
        "other_lms": others,
        "entities": _MAYBE_NAME.search(_NOT_WORDS.sub(" ", "".join(rest))),
    }
    return {name: "None" for name, found in present.items() if not found}
