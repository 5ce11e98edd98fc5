import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.actions import propagation
from annotate.actions.adjudication import adjudicate, escalate, keep_apart
from annotate.actions.handing import next_items, release
from annotate.actions.locking import writing
from annotate.actions.people import set_excluded
from annotate.actions.projects import configure
from annotate.actions.trust import draw_gold, set_gold
from annotate.errors import Forbidden, Refused
from annotate.models import Decision, Item, Role
from annotate.queries.access import OPERATOR
from annotate.queries.agreement import Slices
from annotate.queries.dashboard import summarise
from annotate.queries.review import stamp
from tests.linked_files import run, town, write_posts
from tests.linking import (
    FAR_QUOLM,
    QUOLM,
    QUOLM_BOUNDS,
    SHARED,
    VARDANY,
    add_named,
    context,
    decided,
    link,
    link_next,
    links_project,
)
from tests.scenes import join, marks, run_jobs, send

OWN, FOLLOWS, FOLLOWS_FAR = ("single", QUOLM["id"]), ("propagated", QUOLM["id"]), ("propagated", FAR_QUOLM["id"])


@pytest.fixture
def project(db):
    project = links_project()
    yield project
    project.refresh_from_db()
    assert project.decided_count == project.items.filter(state="decided").count() == Decision.objects.count()


@pytest.fixture
def items(project):
    return add_named(project, *(f"Flood {number} in Quolmwick" for number in range(4)))


@pytest.fixture
def ana(project):
    return join(project, "ana")


def seen(item):
    item.refresh_from_db()
    return stamp(item)


def test_one_answer_settles_a_name_in_its_event_less_the_exceptions(project, items, ana):
    spelt = add_named(project, "#quolm_wick is flooded", names=["quolm_wick"])
    elsewhere = add_named(project, "Fire in Quolmwick", event="A fire")
    link_next(ana, share={"except": [items[2].pk]}, features={"event": "Yes"}, keyword="quolm")
    assert decided([*items, *spelt, *elsewhere]) == [OWN, FOLLOWS, None, FOLLOWS, FOLLOWS, None]
    follower = Decision.objects.get(item=spelt[0])
    assert (follower.source, follower.answer) == (items[0], link(spelt[0]))
    assert summarise(Slices(project)).annotations == 1


def test_the_forecast_counts_names(project, items):
    add_named(project, "Zel is dry", names=["Zel"])
    assert summarise(Slices(project)).outlook.answers_left == 2


def test_an_imported_link_takes_the_place_of_a_propagated_one(project, ana, tmp_path):
    posts = tmp_path / "posts.jsonl"
    run("import_posts", "links", write_posts(posts, "[Quolmwick] is flooded", "[Quolmwick] is dry"))
    link_next(ana, share=SHARED)
    far = town("Quolmwick", 45, -93)
    run("import_posts", "links", write_posts(posts, ("[Quolmwick] is flooded", far), ("[Quolmwick] is dry", far)))
    assert sorted(method for method, _ in decided(project.items.all())) == ["imported", "single"]


def test_an_answer_that_is_not_shared_settles_only_its_own_mention(items, ana):
    link_next(ana)
    assert decided(items) == [OWN, None, None, None]
    assert next_items(ana).holds[0].item == items[1]


def test_followers_track_the_annotators_revisions_and_keep_their_past(items, ana):
    source = link_next(ana, share=SHARED)
    assert [row["id"] for row in context(ana, source).json()["namesakes"]["items"]] == [item.pk for item in items[1:]]
    send(ana, source, link(source, FAR_QUOLM, share={"except": [items[1].pk]}))
    assert decided(items[1:]) == [None, FOLLOWS_FAR, FOLLOWS_FAR]
    send(ana, source, link(source, FAR_QUOLM))
    assert decided(items[1:]) == [None] * 3
    assert [past.answer["place"] for past in items[2].past_decisions.order_by("pk")] == [QUOLM, FAR_QUOLM]
    assert next_items(ana).holds[0].item == items[1]


def test_followers_go_and_return_with_their_source(project, items, ana):
    source = link_next(ana, share=SHARED)
    for excluded, expected in ((True, None), (False, FOLLOWS)):
        set_excluded(OPERATOR, ana, excluded)
        run_jobs("resettle")
        assert decided(items[1:]) == [expected] * 3
    escalate(OPERATOR, source, seen(source))
    assert decided(items) == [None] * 4
    adjudicate(OPERATOR, source, link(source, FAR_QUOLM, share=SHARED), seen(source))
    assert decided(items[1:]) == [FOLLOWS_FAR] * 3


def test_doubtful_mentions_are_held_back_as_the_preview_says(project, items, ana):
    (state,) = add_named(project, "Quolmwick province is flooded", type="PROV")
    for item, place in zip(items, [FAR_QUOLM, FAR_QUOLM, VARDANY, None], strict=True):
        Item.objects.filter(pk=item.pk).update(suggestion=link(item, place))
    next_items(ana)
    preview = context(ana, items[0]).json()["namesakes"]
    assert (preview["count"], [row["doubtful"] for row in preview["items"]]) == (4, [False, True, False, True])
    link_next(ana, share=SHARED)
    assert decided([*items, state]) == [OWN, FOLLOWS, None, FOLLOWS, None]


def test_a_link_for_a_longer_name_is_not_shared_with_the_shorter(project, ana):
    items = add_named(project, "Rain in Upper Vardany", "Vardany is dry", names=["Vardany"])
    link_next(ana, VARDANY, share=SHARED, mention=marks("Rain in Upper Vardany", "Upper Vardany")["spans"][0])
    assert decided(items)[1] is None


def test_later_mentions_follow_unless_the_name_has_two_meanings(project, items, ana):
    link_next(ana, share={"except": [items[3].pk]})
    late = add_named(project, "Quolmwick again")
    assert not [hold for hold in next_items(ana).holds if hold.item == late[0]]
    run_jobs("spread")
    assert decided([items[3], *late]) == [None, FOLLOWS]
    link_next(ana, FAR_QUOLM, share=SHARED)
    later = add_named(project, "Which Quolmwick?")
    run_jobs("spread")
    assert decided([*late, *later]) == [FOLLOWS, None]
    assert next_items(ana).holds[0].item == later[0]


def test_a_name_in_someones_hands_goes_to_nobody_else_until_they_leave_it(project, items, ana):
    (other,) = add_named(project, "Zel is dry", names=["Zel"])
    ben = join(project, "ben")
    assert [hold.item for hold in next_items(ana, 5).holds] == [items[0], other]
    assert "held by someone else" in next_items(ben).waiting
    send(ana, items[0], None)
    assert next_items(ana, exclude=[other.pk]).holds[0].item == items[1]


def test_with_two_annotators_a_name_waits_for_the_second_and_takes_both_peoples_exceptions(project, items, ana):
    configure(OPERATOR, project, overlap=2)
    ben = join(project, "ben")
    link_next(ana, share={"except": [items[1].pk]})
    assert "await a second opinion" in next_items(ana).waiting
    assert link_next(ben, QUOLM_BOUNDS, share={"except": [items[2].pk]}) == items[0]
    assert decided(items) == [("agreed", QUOLM["id"]), None, None, FOLLOWS]
    assert summarise(Slices(project)).overall.tally.items == 1


def test_a_late_answer_takes_the_place_of_a_propagated_decision(project, items, ana):
    ben = join(project, "ben")
    link_next(ana)
    next_items(ben)
    with writing(project) as locked:
        release(locked, ben.holds.all())
    send(ana, items[0], link(items[0], share=SHARED))
    assert decided(items)[1] == FOLLOWS
    send(ben, items[1], link(items[1], FAR_QUOLM))
    send(ana, items[0], link(items[0]))
    assert decided(items) == [OWN, ("single", FAR_QUOLM["id"]), None, None]


def test_a_reviewers_undo_lasts_for_one_mention_or_for_all(project, items, ana):
    source = link_next(ana, share=SHARED)
    with pytest.raises(Forbidden):
        keep_apart(ana.user, items[1], seen(items[1]))
    reviewer = join(project, "rev", Role.REVIEWER).user
    keep_apart(reviewer, items[1], seen(items[1]))
    adjudicate(reviewer, items[2], link(items[2], VARDANY), seen(items[2]))
    send(ana, source, link(source, FAR_QUOLM, share=SHARED))
    assert decided(items[1:]) == [None, ("adjudicated", VARDANY["id"]), FOLLOWS_FAR]
    keep_apart(reviewer, items[3], seen(items[3]), everywhere=True)
    send(ana, source, link(source, share=SHARED))
    assert decided([source, items[3]]) == [OWN, None]
    keep_apart(reviewer, source, seen(source), apart=False)
    assert decided([items[1], items[3]]) == [None, FOLLOWS]


def test_a_propagated_decision_is_never_a_gold_key(project, items, ana):
    link_next(ana, share=SHARED)
    assert draw_gold(OPERATOR, project, 10) == 0
    with pytest.raises(Refused):
        set_gold(OPERATOR, items[1], True)


def test_an_answer_does_bounded_work_for_a_name_with_5000_mentions(project, ana):
    items = add_named(project, *(f"Quolmwick {number}" for number in range(5000)))
    next_items(ana)
    assert context(ana, items[0]).json()["namesakes"]["count"] == 4999
    with CaptureQueriesContext(connection) as asked:
        send(ana, items[0], link(items[0], share=SHARED))
    assert len(asked) < 60
    assert Decision.objects.count() == 1 + propagation.BATCH
    assert not next_items(ana).holds
    send(ana, items[0], link(items[0], FAR_QUOLM, share=SHARED))
    run_jobs("spread")
    assert items[0].followers.filter(answer__place__id=FAR_QUOLM["id"]).count() == 4999
