"""What a categories project fine-tunes: a classifier of a post's own words, as the fast learner reads them."""

from collections.abc import Sequence

from learning.categories.wording import read_words, spoken
from learning.lessons import Lesson, Objective, Syllabus
from learning.protocol import Answer, Posting


def text_lesson(posting: Posting, values: Sequence[float], cleaning: str) -> Lesson | None:
    text = spoken(read_words(posting.post, cleaned=cleaning == "remove"))
    return Lesson([text], values=values) if text else None


def category_syllabus(codes: Sequence[str], *, multiple: bool, cleaning: str) -> Syllabus:
    def lesson(posting: Posting, answer: Answer) -> Lesson | None:
        labels = answer["labels"]
        # A past project may have other labels, or allow several where this one does not.
        if not set(labels) <= set(codes) or not (multiple or len(labels) == 1):
            return None
        return text_lesson(posting, [float(code in labels) for code in codes], cleaning)

    return Syllabus(Objective.EACH if multiple else Objective.ONE_OF, codes, lesson)
