import pytest

from annotate.actions.decisions import settle
from annotate.actions.locking import writing
from annotate.actions.people import set_excluded
from annotate.models import Annotation, Member, Reason
from annotate.queries.access import OPERATOR
from annotate.queries.agreement import Slices
from annotate.queries.dashboard import summarise
from tests.categories import LOSS, RESCUE, categories_project, labels
from tests.scenes import add_posts, join, make_project
from tests.teams import answered

pytestmark = pytest.mark.django_db
SHOWN = {"spans": []}


def share(project, count, first, second, **fields):
    a, b = join(project, "a"), join(project, "b")
    for _ in range(count):
        answered(project, "New York City or Tyre", {a: first, b: second}, **fields)


def assessment(project):
    return summarise(Slices(project)).assessment


def test_with_no_shared_post_it_says_what_to_do_next(project):
    assert "Import" in assessment(project).advice[0]
    add_posts(project, "Calm")
    assert "set the overlap to 2" in assessment(project).advice[0]
    overlapping = make_project("other", overlap=2)
    add_posts(overlapping, "Calm")
    assert "second person" in assessment(overlapping).advice[0]


def test_trust_needs_enough_posts_and_nobody_flagged(project):
    share(project, 19, ["Tyre"], ["Tyre"])
    assert assessment(project).grade == "unknown"
    share(project, 1, ["Tyre"], ["Tyre"])
    assert assessment(project).grade == "good"
    careless = join(project, "careless")
    Member.objects.filter(pk=careless.pk).update(checks=10, traps=5, traps_accepted=5)
    found = assessment(project)
    assert found.grade == "usable" and "careless" in found.advice[-1]
    set_excluded(OPERATOR, careless, True)
    assert assessment(project).grade == "good"


def test_agreement_on_suggestions_does_not_earn_trust_and_blind_answers_overrule_it(project):
    share(project, 45, ["Tyre"], ["Tyre"], suggestion=SHOWN)
    found = assessment(project)
    assert found.grade == "usable" and "flatter" in found.findings[-1]
    share(project, 20, ["New York City"], ["New York"])
    found = assessment(project)
    assert found.grade == "poor" and "begins and ends" in found.advice[0]
    assert found.findings[0].startswith("With no suggestion shown, two people mark exactly the same words 0%")


def test_blind_answers_to_a_choice_are_graded_though_they_have_no_alpha():
    project = categories_project(overlap=2)
    people = join(project, "a"), join(project, "b")
    with writing(project) as locked:
        for number, item in enumerate(add_posts(project, *map(str, range(21)))):
            shown = None if number else labels(LOSS)
            for member, code in zip(people, (LOSS, LOSS if number % 7 else RESCUE), strict=True):
                given = {"answer": labels(code), "suggestion": shown, "reason": Reason.OVERLAP}
                Annotation.objects.create(item=item, member=member, **given)
            settle(locked, item)
    found = assessment(project)
    assert found.findings[0].startswith("With no suggestion shown, two people give the same answer 90%")
    assert found.grade == "poor"  # One of them always gives the same label, so they agree by chance alone.


def test_types_at_chance_are_poor_however_well_spans_agree(project):
    share(project, 10, ["Tyre"], [("Tyre", "DIST")])
    share(project, 10, ["Tyre"], ["Tyre"])
    found = assessment(project)
    assert found.grade == "poor" and "Settle the names" in found.advice[0]
