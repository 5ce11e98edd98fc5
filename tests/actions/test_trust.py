import pytest

from annotate.actions.handing import next_items
from annotate.actions.locking import writing
from annotate.actions.trust import draw_gold, resume, set_gold
from annotate.errors import Refused
from annotate.models import Decision, GivenPrediction, Item, Member, ModelVersion, Reason, Role
from annotate.queries.access import OPERATOR
from tests.scenes import add_posts, answer_next, client_of, join, make_project, marks, send


def with_gold(keys=40, work=200, **settings):
    """Every post names Aluva, and every suggestion for real work is right."""
    project = make_project(**settings)
    version = ModelVersion.objects.create(project=project, number=1, examples=0, clock=0, answer_count=0)
    items = add_posts(project, *(f"Aluva needs {number} Boats today" for number in range(keys + work)))
    right = marks("Aluva", "Aluva")
    project.items.update(suggestion=right, version=version)
    with writing(project) as locked:
        Decision.objects.bulk_create(Decision(item=item, answer=right, method="imported") for item in items[:keys])
        locked.decided_count += Item.objects.filter(decision__isnull=False).update(state=Item.State.DECIDED)
    assert draw_gold(OPERATOR, project, 1000) == keys
    return project


def work(member, answer, most=150):
    done = []
    while len(done) < most and (holds := next_items(member).holds):
        done.append(send(member, holds[0].item, answer(holds[0])))
    member.refresh_from_db()
    return done


def carefully(hold):
    return marks("Aluva", "Aluva")


def test_the_quiz_comes_first_gives_feedback_and_qualifies(db):
    member = join(with_gold(quiz_length=3, gold_share=0), "a")
    client = client_of(member)
    served = client.post("/api/projects/floods/next/", {"count": 5}, format="json").json()["items"]
    assert [item["quiz"] for item in served] == [True] * 3

    right = marks("Aluva", "Aluva")
    bodies = [{"key": "k", "item": item["id"], "answer": right, "next": {}} for item in served]
    replies = [client.post("/api/projects/floods/answers/", body, format="json").json() for body in bodies]
    assert [reply["feedback"]["standing"] for reply in replies] == ["new", "new", "qualified"]
    assert replies[0]["feedback"]["answer"] == right
    assert replies[2]["items"][0]["quiz"] is False

    with pytest.raises(Refused, match="cannot be changed"):
        send(member, Item.objects.get(pk=served[0]["id"]), {"spans": []})


def test_failing_the_quiz_pauses_until_a_lead_offers_another(db):
    member = join(with_gold(quiz_length=4), "a")
    assert len(work(member, lambda hold: {"spans": []})) == 4
    assert member.standing == Member.Standing.PAUSED
    assert "paused" in next_items(member).waiting

    resume(OPERATOR, member)
    assert [answer.reason for answer in work(member, carefully, 4)] == [Reason.QUIZ] * 4
    assert member.standing == Member.Standing.QUALIFIED


def test_a_quiz_cannot_be_passed_by_skipping_it(db):
    member = join(with_gold(quiz_length=4), "a")
    work(member, lambda hold: None)
    assert member.standing == Member.Standing.PAUSED


def test_a_hidden_gold_question_looks_like_any_item_and_changes_no_decision(db):
    project = with_gold(gold_share=0.5, min_trust=0)
    client = client_of(join(project, "a"))
    shapes = {True: set(), False: set()}
    for number in range(20):
        (served,) = client.post("/api/projects/floods/next/", {}, format="json").json()["items"]
        body = {"key": str(number), "item": served["id"], "answer": {"spans": []}}
        reply = client.post("/api/projects/floods/answers/", body, format="json").json()
        shape = (*served, served["quiz"], served["model"], served["suggestion"] is None, *reply, *reply["saved"])
        shapes[Item.objects.get(pk=served["id"]).gold].add(shape)
    assert shapes[True] == shapes[False]
    assert all(decision.answer["spans"] for decision in Decision.objects.filter(item__gold=True))


def test_someone_who_accepts_everything_is_caught_and_a_careful_person_is_not(db):
    project = with_gold(gold_share=0.3)
    accepter, careful = join(project, "a"), join(project, "b")
    assert len(work(accepter, lambda hold: hold.suggestion)) < 150
    work(careful, carefully, 60)

    assert (accepter.standing, accepter.accepts_blindly) == (Member.Standing.PAUSED, True)
    assert accepter.traps_accepted == accepter.traps
    assert careful.standing != Member.Standing.PAUSED
    assert (careful.traps > 0, careful.traps_accepted, careful.trust > 0.9) == (True, 0, True)


def test_withdrawing_a_bad_question_takes_its_marks_back(db):
    member = join(with_gold(quiz_length=5), "a")
    missed = answer_next(member)
    member.refresh_from_db()
    lowered = member.trust
    set_gold(OPERATOR, missed.item, False)
    member.refresh_from_db()
    assert member.trust > lowered
    assert member.checks == 0


def test_reviewers_are_not_tested_and_a_quiz_with_no_questions_stops_nobody(db):
    project = with_gold(quiz_length=3, gold_share=0.5)
    assert {answer.reason for answer in work(join(project, "r", Role.REVIEWER), carefully, 10)} == {Reason.UNRANKED}
    project.items.update(gold=False)
    assert answer_next(join(project, "a")).reason == Reason.UNRANKED


def test_one_persons_answer_cannot_be_the_key_to_a_question(project):
    add_posts(project, "Flood in Derna")
    answer = answer_next(join(project, "a"))
    with pytest.raises(Refused, match="imported or adjudicated"):
        set_gold(OPERATOR, answer.item, True)


def test_a_quiz_short_of_questions_lets_people_work_and_qualifies_nobody(db):
    member = join(with_gold(keys=2, quiz_length=5), "a")
    assert [answer.reason for answer in work(member, carefully, 3)] == [Reason.QUIZ, Reason.QUIZ, Reason.UNRANKED]
    assert member.standing == Member.Standing.NEW


def test_where_a_script_gives_the_suggestions_a_gold_question_looks_like_its_work(db):
    project = with_gold(keys=20, work=20, gold_share=0.5, audit_share=0)
    right = marks("Aluva", "Aluva")
    GivenPrediction.objects.bulk_create(
        GivenPrediction(item=item, answer=right) for item in project.items.filter(gold=False)
    )
    client = client_of(join(project, "a"))
    served = []
    for _ in range(3):
        body = {"count": 5, "exclude": [item["id"] for item in served]}
        served += client.post("/api/projects/floods/next/", body, format="json").json()["items"]
    assert 0 < project.items.filter(gold=True, pk__in=[item["id"] for item in served]).count() < len(served)
    assert {(item["model"], *item["suggestion"]) for item in served} == {(None, "spans")}
