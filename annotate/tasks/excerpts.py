"""A file's posts, as a learner is given them."""

from annotate.folding import name_fingerprint
from annotate.formats.records import Record
from annotate.kinds.mentions.comparison import name_of
from learning.protocol import Excerpt


def excerpts_of(post: Record, event: str) -> list[Excerpt]:
    """One for each of its parts. They hold nothing of the parts' answers."""
    subjects = [part.subject for part in post.parts]
    return [
        Excerpt(post.text, event, subject, name_fingerprint(0, name_of(subject)), subjects)  # type: ignore[arg-type]
        for subject in subjects
    ]
