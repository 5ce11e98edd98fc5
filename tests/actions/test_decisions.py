from annotate.actions.decisions import settle
from annotate.actions.handing import next_items
from annotate.actions.locking import writing
from annotate.actions.people import set_excluded
from annotate.actions.publishing import publish_suggestions
from annotate.jobs.running import Attempt
from annotate.models import Job, PastDecision
from annotate.queries.access import OPERATOR
from annotate.queries.examples import labels_since
from learning.protocol import Prediction
from tests.scenes import add_posts, join, make_project, marks, run_jobs, send
from tests.teams import decided, state, team, vote, voted

TEXT = "Boats reach Aluva"


def test_with_overlap_one_the_answer_is_the_decision_under_any_rule(db):
    project = make_project(merge_rule="idrisi")
    item = voted(project, team(project, 1), "Aluva!", ["Aluva"])
    assert (decided(item), item.decision.method) == ([("Aluva", "CITY")], "single")


def test_an_edit_changes_the_decision_and_both_histories_keep_what_was(project):
    (person,) = team(project, 1)
    item = voted(project, [person], TEXT, ["Boats"])
    annotation = send(person, item, marks(TEXT, "Aluva"))
    assert decided(item) == [("Aluva", "CITY")]
    assert [past.answer for past in item.past_decisions.all()] == [marks(TEXT, "Boats")]
    assert [each.answer for each in annotation.revisions.order_by("number")] == [
        marks(TEXT, "Boats"),
        marks(TEXT, "Aluva"),
    ]


def test_idrisi_breaks_a_type_tie_by_this_event_alone_and_the_same_way_twice(db):
    project = make_project(overlap=2, merge_rule="idrisi")
    people = team(project, 2)
    voted(project, people, "Aluva is dry", *[[("Aluva", "DIST")]] * 2, event="north")
    tied = voted(project, people, TEXT, ["Aluva"], [("Aluva", "DIST")], event="north")
    elsewhere = voted(project, people, TEXT, ["Aluva"], [("Aluva", "DIST")], event="south")
    assert (decided(tied), decided(elsewhere)) == ([("Aluva", "DIST")], None)

    with writing(project) as locked:
        settle(locked, tied)
    assert not PastDecision.objects.exists()


def test_reasons_do_not_quote_a_handle(db):
    project = make_project(overlap=3, show_handles=True)
    item = voted(project, team(project, 3), "Ask @relief_desk", ["@relief_desk"], [], [])
    assert "dropped" in item.decision.reasons[0]
    assert "relief_desk" not in item.decision.reasons[0]


def test_a_later_opinion_sees_the_first_one_s_suggestion_after_a_retrain(db):
    project = make_project(overlap=2)
    first, second = team(project, 2)
    item, untouched = add_posts(project, TEXT, "Boats reach Derna")
    project.jobs.update(state=Job.State.RUNNING)
    attempt = Attempt(project.jobs.get(name="refresh"))

    def publish(number, answer):
        version = project.versions.create(number=number, examples=0, clock=0, answer_count=0)
        publish_suggestions(attempt, version, {each.pk: Prediction(answer, 0.9) for each in (item, untouched)}, [])

    publish(1, {"spans": []})
    next_items(first)
    send(first, item, marks(TEXT, "Boats"))
    publish(2, marks(TEXT, "Boats"))
    assert [(hold.suggestion, hold.version.number) for hold in next_items(second, 2).holds] == [
        ({"spans": []}, 1),
        (marks(TEXT, "Boats"), 2),
    ]


def test_decisions_and_training_labels_follow_an_exclusion_and_its_undoing(db):
    project = make_project(overlap=3)
    people = team(project, 4)
    item = voted(project, people, TEXT, ["Boats"], ["Boats"], ["Aluva"])

    def exclude(excluded):
        project.refresh_from_db()
        clock = project.clock
        set_excluded(OPERATOR, people[0], excluded)
        run_jobs("resettle")
        project.refresh_from_db()
        return [labelled.answer for labelled in labels_since(project, clock)]

    exclude(True)
    assert (state(item), project.decided_count) == (("started", 1), 0)
    assert exclude(False) == [marks(TEXT, "Boats")]
    assert (decided(item), project.decided_count) == ([("Boats", "CITY")], 1)

    exclude(True)
    vote(people[3], item, ["Aluva"])
    assert decided(item) == [("Aluva", "CITY")]
    assert item.annotations.count() == 4


def test_the_model_forgets_what_only_an_excluded_person_said(project):
    person = join(project, "a")
    voted(project, [person], TEXT, ["Boats"])
    set_excluded(OPERATOR, person, True)
    run_jobs("resettle")
    assert [labelled.answer for labelled in labels_since(project, 0)] == [None]


def test_the_weighted_rule_learns_who_marks_strays_and_then_settles_what_it_declined(db):
    project = make_project(overlap=3, merge_rule="weighted")
    stray, *careful = team(project, 3)
    doubtful = voted(project, [stray, *careful], TEXT, ["Boats", "Aluva"], ["Aluva"], None)
    assert state(doubtful) == ("disputed", 0)
    for number in range(20):
        voted(project, [stray, *careful], f"{TEXT} {number}", ["Boats", "Aluva"], ["Aluva"], ["Aluva"])

    run_jobs("reliability")
    stray.refresh_from_db()
    assert stray.reliability["presence"]["left"]["marked"] > 15
    assert decided(doubtful) == [("Aluva", "CITY")]
    assert project.jobs.get(name="reliability").attempt == 1, "settling again must not ask for another fit"
