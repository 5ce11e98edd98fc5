import pytest

from annotate.actions import rulings
from annotate.actions.adjudication import adjudicate, escalate
from annotate.actions.rulings import preview, rule, withdraw
from annotate.errors import Forbidden, Refused
from annotate.models import Annotation, Decision, Event, Revision, Role
from annotate.queries.access import OPERATOR
from annotate.queries.review import stamp
from tests.scenes import add_posts, join, make_project, marks, run_jobs
from tests.teams import decided, state, team, voted

TEXT = "Boats reach Aluva"
CITY, DISTRICT = [("Aluva", "CITY")], [("Aluva", "DIST")]


@pytest.fixture
def project(db):
    return make_project(overlap=2)


@pytest.fixture
def people(project):
    return team(project, 2)


@pytest.fixture
def items(project, people):
    def post(*ballots, event="north"):
        return voted(project, people, TEXT, *ballots, event=event)

    found = {
        "wrong": post(CITY, CITY),
        "right": post(DISTRICT, DISTRICT),
        "tied": post(CITY, DISTRICT),
        "tangled": post(CITY, [*DISTRICT, "Boats"]),
        "adjudicated": post(CITY, []),
        "escalated": post(CITY, DISTRICT),
        "elsewhere": post(CITY, CITY, event="south"),
    }
    adjudicate(OPERATOR, found["adjudicated"], marks(TEXT, *CITY), stamp(found["adjudicated"]))
    escalate(OPERATOR, found["escalated"], stamp(found["escalated"]))
    return found


def make(project, label="DIST"):
    ruling = rule(OPERATOR, project, Event.objects.get(name="north"), "aluva", label)
    run_jobs("ruling")
    return ruling


def undo(ruling):
    withdraw(OPERATOR, ruling)
    run_jobs("ruling")


def everything(project):
    project.refresh_from_db()
    return (
        list(Decision.objects.order_by("pk").values()),
        list(project.items.order_by("pk").values_list("state", "vacancies")),
        (project.decided_count, project.disputed_count),
        answers(),
    )


def answers():
    return list(Annotation.objects.order_by("pk").values()), Revision.objects.count()


def test_a_ruling_does_what_its_preview_says_and_alters_no_annotation(project, items):
    before = everything(project)
    seen = preview(OPERATOR, project, Event.objects.get(name="north"), "aluva", "DIST")
    assert everything(project) == before
    assert [example.item for example in seen.changed.examples] == [items["wrong"], items["adjudicated"]]
    assert [example.item for example in seen.settled.examples] == [items["tied"]]
    assert (seen.changed.count, seen.pinned, seen.settled.count, seen.unsettled) == (2, 1, 1, 1)

    make(project)
    assert {name: decided(item) for name, item in items.items()} == {
        **dict.fromkeys(["wrong", "right", "tied", "adjudicated"], DISTRICT),
        **{"tangled": None, "escalated": None, "elsewhere": CITY},
    }
    explained = {each.item for each in Decision.objects.all() if "ruled" in "".join(each.reasons)}
    assert explained == {items["wrong"], items["tied"], items["adjudicated"]}
    assert answers() == before[-1]


def test_undoing_is_exact_even_after_a_second_ruling_and_a_change_of_rules(project, items):
    before = everything(project)
    make(project)
    second = make(project, "NBHD")
    assert decided(items["right"]) == decided(items["tied"]) == [("Aluva", "NBHD")]
    # Settled afresh, every decision would now be marked as one made short of people.
    type(project).objects.update(overlap=3, max_overlap=3)
    undo(second)
    assert everything(project) == before
    with pytest.raises(Refused, match="already been withdrawn"):
        withdraw(OPERATOR, second)


def test_later_decisions_follow_a_ruling_and_its_undoing(project, people, items):
    ruling = make(project)
    agreed, tied = (voted(project, people, TEXT, CITY, other, event="north") for other in (CITY, DISTRICT))
    (adjudicated,) = add_posts(project, TEXT, event="north")
    adjudicate(OPERATOR, adjudicated, marks(TEXT, *CITY), stamp(adjudicated))
    assert [decided(item) for item in (agreed, tied, adjudicated)] == [DISTRICT] * 3
    undo(ruling)
    assert [decided(item) for item in (agreed, tied, adjudicated)] == [CITY, None, CITY]


def test_nobody_more_is_asked_about_a_type_that_is_ruled(db):
    project = make_project(overlap=2, max_overlap=4)
    item = voted(project, team(project, 4), TEXT, CITY, DISTRICT, event="north")
    ruling = make(project)
    assert decided(item) == DISTRICT
    undo(ruling)
    assert state(item) == ("started", 1)


def test_undoing_one_ruling_leaves_another(project, people):
    item = voted(project, people, TEXT, ["Boats", "Aluva"], ["Boats", "Aluva"], event="north")
    first = make(project)
    rule(OPERATOR, project, item.post.event, "boats", "HPOI")
    undo(first)
    assert decided(item) == [("Boats", "HPOI"), *CITY]


def test_beyond_one_batch_decisions_follow_in_the_background(project, items, monkeypatch):
    monkeypatch.setattr(rulings, "BATCH", 1)
    rule(OPERATOR, project, Event.objects.get(name="north"), "aluva", "DIST")
    assert (decided(items["wrong"]), decided(items["tied"])) == (DISTRICT, None)
    run_jobs("ruling")
    assert decided(items["tied"]) == DISTRICT


def test_only_a_lead_rules_and_only_with_a_known_label(project, items):
    event = Event.objects.get(name="north")
    with pytest.raises(Forbidden):
        rule(join(project, "reviewer", Role.REVIEWER).user, project, event, "aluva", "DIST")
    with pytest.raises(Refused, match="Unknown label"):
        make(project, "MOON")
