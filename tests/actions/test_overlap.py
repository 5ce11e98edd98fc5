import pytest

from annotate.actions.handing import next_items
from annotate.actions.people import remove_member
from annotate.kinds.mentions.presets import TEAM_PRESETS
from annotate.models import Decision, Member, Reason, Role
from annotate.queries.access import OPERATOR
from tests.actions.test_trust import with_gold, work
from tests.scenes import add_posts, join, make_project, marks, run_jobs
from tests.teams import decided, state, team, vote, voted

TEXT = "Boats reach Aluva"
PROVEN = {"checks": 10, "trust": 0.9, "traps": 5, "traps_accepted": 0}


def preset(name, **changes):
    return make_project(**TEAM_PRESETS[name].settings | changes)


def test_idrisi_stops_at_three_who_agree(db):
    project = preset("idrisi")
    item = voted(project, team(project, 8), TEXT, *[["Aluva"]] * 3)
    assert (state(item), item.decision.method) == (("decided", 0), "agreed")


def test_idrisi_asks_one_more_at_a_time_until_four_of_five_agree(db):
    project = preset("idrisi")
    people = team(project, 8)
    item = voted(project, people, TEXT, ["Aluva"], [], ["Aluva"])
    for person in people[3:5]:
        assert state(item) == ("started", 1)
        vote(person, item, ["Aluva"])
    assert decided(item) == [("Aluva", "CITY")]


def test_idrisi_stops_at_eight_however_they_differ(db):
    project = preset("idrisi")
    item = voted(project, team(project, 9), TEXT, *[["Aluva"], []] * 4)
    assert (state(item), item.decision.method) == (("decided", 0), "voted")


def test_the_dissent_of_someone_with_little_trust_costs_no_more_answers(db):
    project = preset("idrisi")
    people = team(project, 8)
    project.members.update(trust=0.95)
    project.members.filter(pk=people[0].pk).update(trust=0.4)
    assert decided(voted(project, people, TEXT, [], ["Aluva"], ["Aluva"])) == [("Aluva", "CITY")]


def test_a_small_team_decides_with_the_people_that_it_has_and_says_so(db):
    project = preset("idrisi")
    join(project, "lead", Role.LEAD)
    item = voted(project, team(project, 2), TEXT, ["Aluva"], ["Aluva"])
    assert decided(item) == [("Aluva", "CITY")]
    assert "nobody in the team was left" in item.decision.reasons[-1]


def test_an_item_stops_waiting_for_someone_who_leaves_and_goes_to_someone_who_comes(db):
    project = preset("idrisi")
    people = team(project, 3)
    item = voted(project, people, TEXT, ["Aluva"], None)
    assert state(item) == ("started", 2)
    remove_member(OPERATOR, people[2])
    run_jobs("resettle")
    assert state(item) == ("disputed", 0), "one answer is too few, so a reviewer looks at it"

    newcomer = join(project, "newcomer")
    run_jobs("resettle")
    vote(newcomer, item, ["Aluva"])
    assert decided(item) == [("Aluva", "CITY")]


def suggested_to(person, project, suggestion=("Aluva",)):
    (item,) = add_posts(project, TEXT)
    project.items.update(suggestion=suggestion and marks(TEXT, *suggestion))
    vote(person, item, ["Aluva"])
    return item


def test_lean_takes_one_answer_from_a_proven_person_who_agrees_with_the_model(db):
    project = preset("lean")
    person, _ = team(project, 2)
    project.members.update(**PROVEN)
    item = suggested_to(person, project)
    assert state(item) == ("decided", 0)
    assert "proven trust" in Decision.objects.get().reasons[0]


@pytest.mark.parametrize(
    ("record", "suggestion"),
    [
        ({}, ("Boats",)),
        ({}, None),
        ({"checks": 3}, ("Aluva",)),
        ({"trust": 0.7}, ("Aluva",)),
        ({"traps": 0}, ("Aluva",)),
        ({"traps": 2, "traps_accepted": 2}, ("Aluva",)),
    ],
)
def test_lean_otherwise_asks_a_second_person(db, record, suggestion):
    project = preset("lean")
    first, second = team(project, 2)
    project.members.update(**PROVEN | record)
    item = suggested_to(first, project, suggestion)
    assert state(item) == ("started", 1)
    vote(second, item, ["Aluva"])
    assert Decision.objects.get().method == "agreed"


def test_under_lean_someone_who_accepts_everything_decides_nothing_though_never_paused(db):
    project = with_gold(work=40, **TEAM_PRESETS["lean"].settings | {"min_trust": 0})
    answers = work(join(project, "accepter"), lambda hold: hold.suggestion or {"spans": []})
    assert sum(answer.reason == Reason.UNRANKED for answer in answers) == 40
    assert not Decision.objects.filter(item__gold=False).exists()


def test_what_a_paused_person_decided_alone_gets_a_second_opinion(db):
    project = with_gold(work=60, gold_share=0.4)
    poor, other = team(project, 2)
    alone = [each.item for each in work(poor, lambda hold: {"spans": []}) if each.reason == Reason.UNRANKED]
    assert poor.standing == Member.Standing.PAUSED
    assert decided(alone[0]) == []

    run_jobs("resettle")
    assert {state(item) for item in alone} == {("started", 1)}
    assert alone[0].past_decisions.count() == 1
    project.items.update(gold=False)
    assert next_items(other).holds[0].item == alone[0]
