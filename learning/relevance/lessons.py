"""What a relevance project fine-tunes: the score, from a post's own words. Place and time are the fast learner's."""

from learning.categories.lessons import text_lesson
from learning.lessons import Objective, Syllabus
from learning.relevance.grades import TUNED_TAG, VALUES


def relevance_syllabus(cleaning: str) -> Syllabus:
    return Syllabus(
        Objective.EACH,
        [TUNED_TAG],
        lambda question, answer: text_lesson(question.posting, [VALUES[answer["grade"]]], cleaning),
    )
