import pytest

from annotate.actions.adjudication import Overtaken, adjudicate, clear_flag, escalate, hand_back, reopen
from annotate.actions.decisions import settle
from annotate.actions.handing import next_items
from annotate.actions.locking import writing
from annotate.actions.people import set_role
from annotate.actions.projects import configure
from annotate.actions.trust import set_gold
from annotate.errors import Forbidden, Refused
from annotate.models import Decision, Item, Role
from annotate.queries.access import OPERATOR
from annotate.queries.review import stamp
from tests.scenes import add_posts, answer_next, join, make_project, marks, send
from tests.teams import decided, state, team, voted

TEXT = "Boats reach Aluva"
RIGHT, WRONG = marks(TEXT, "Aluva"), marks(TEXT, "Boats")


@pytest.fixture
def project(db):
    return make_project(overlap=2)


@pytest.fixture
def people(project):
    return team(project, 2)


@pytest.fixture
def item(project, people):
    return voted(project, people, TEXT, ["Aluva"], ["Boats"])


@pytest.fixture
def reviewer(project):
    return join(project, "reviewer", Role.REVIEWER).user


def seen(item):
    return stamp(Item.objects.get(pk=item.pk))


def test_an_adjudication_outlasts_later_edits_until_it_is_reopened(project, people, item, reviewer):
    adjudicate(reviewer, item, RIGHT, seen(item), "It is a town.")
    send(people[0], item, WRONG)
    project.refresh_from_db()
    assert (decided(item), project.decided_count, project.disputed_count) == ([("Aluva", "CITY")], 1, 0)
    assert item.notes.get().text == "It is a town."

    reopen(reviewer, item, seen(item))
    assert decided(item) == [("Boats", "CITY")]
    assert [(past.answer, past.made_by.user) for past in item.past_decisions.all()] == [(RIGHT, reviewer)]


def test_a_reviewer_cannot_overwrite_what_they_have_not_seen(project, people, item, reviewer):
    before = seen(item)
    adjudicate(join(project, "quicker", Role.REVIEWER).user, item, RIGHT, before)
    with pytest.raises(Overtaken, match="quicker settled this post"):
        adjudicate(reviewer, item, WRONG, before)
    assert decided(item) == [("Aluva", "CITY")]

    before = seen(item)
    send(people[1], item, WRONG, flag="Is Boats a village?")
    with pytest.raises(Overtaken):
        clear_flag(reviewer, item, before)
    clear_flag(reviewer, item, seen(item))
    assert not project.items.get().flagged


def test_annotators_cannot_adjudicate_and_answers_are_checked(people, item, reviewer):
    with pytest.raises(Forbidden):
        adjudicate(people[0].user, item, RIGHT, seen(item))
    with pytest.raises(Refused, match="Unknown label"):
        adjudicate(reviewer, item, marks(TEXT, "Aluva", type="MOON"), seen(item))
    assert state(item) == ("disputed", 0)


def test_only_an_expert_settles_an_escalated_item_or_changes_what_they_settled(project, people, item, reviewer):
    escalate(reviewer, item, seen(item), "Needs someone local.")
    send(people[1], item, RIGHT)
    assert state(item) == ("escalated", 0)
    with pytest.raises(Forbidden, match="expert"):
        adjudicate(reviewer, item, RIGHT, seen(item))

    expert = set_role(OPERATOR, project, join(project, "expert").user, Role.REVIEWER, expert=True).user
    adjudicate(expert, item, WRONG, seen(item))
    with pytest.raises(Forbidden, match="expert"):
        reopen(reviewer, item, seen(item))
    reopen(expert, item, seen(item))
    assert state(item) == ("escalated", 0)
    hand_back(expert, item, seen(item))
    assert Decision.objects.get().method == "agreed"


def test_settling_early_ends_the_wait_and_keeps_the_answer_that_was_on_its_way(project, people, reviewer):
    item = voted(project, people, TEXT, ["Aluva"])
    next_items(people[1])
    adjudicate(reviewer, item, RIGHT, seen(item))
    assert send(people[1], item, WRONG).extra
    assert (state(item), decided(item)) == (("decided", 0), [("Aluva", "CITY")])


def test_reopening_returns_to_the_imported_decision_or_to_the_pool(project, reviewer):
    imported, fresh = add_posts(project, TEXT, TEXT)
    with writing(project) as locked:
        Decision.objects.create(item=imported, answer=WRONG, method="imported")
        settle(locked, imported)
    for item in (imported, fresh):
        adjudicate(reviewer, item, RIGHT, seen(item))
        reopen(reviewer, item, seen(item))
    project.refresh_from_db()
    assert (Decision.objects.get().method, decided(imported)) == ("imported", [("Boats", "CITY")])
    assert (state(fresh), project.decided_count) == (("fresh", 0), 1)


def test_correcting_a_gold_question_s_key_marks_its_answers_again(project, item, reviewer):
    adjudicate(reviewer, item, WRONG, seen(item))
    set_gold(OPERATOR, item, True)
    configure(OPERATOR, project, quiz_length=1, min_trust=0)
    answer = answer_next(join(project, "candidate"), "Aluva")
    assert answer.score == 0

    adjudicate(reviewer, item, RIGHT, seen(item))
    answer.refresh_from_db()
    assert answer.score == 1
    with pytest.raises(Refused, match="withdraw the question first"):
        reopen(reviewer, item, seen(item))
