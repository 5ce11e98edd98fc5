import uuid

import pytest

from annotate.actions.grid import CARDS
from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.actions.trust import draw_gold
from annotate.models import Annotation, Hold, Member, Reason
from annotate.queries.access import OPERATOR
from tests.categories import LOSS, RESCUE, categories_project, decisions, labels, load_labelled, suggest
from tests.scenes import add_posts, client_of, join, send


@pytest.fixture
def quake(db):
    return categories_project()


def confident(project, count):
    items = add_posts(project, *(f"wall {number} fell" for number in range(count)))
    suggest(project, items)
    return items


def screen(member, **sent):
    return client_of(member).post(f"/api/projects/{member.project.slug}/grid/", sent, format="json")


def ids(member, **sent):
    return {item["id"] for item in screen(member, **sent).json()["items"]}


def cards(items, code=LOSS):
    return [{"key": uuid.uuid4().hex, "item": item, "answer": labels(code)} for item in sorted(items)]


def test_a_screen_holds_the_surest_and_a_reload_shows_the_same(quake):
    surest = confident(quake, CARDS)
    sure, unsure, _ = add_posts(quake, "sure", "unsure", "unscored")
    suggest(quake, [sure], rescue=0.85)
    suggest(quake, [unsure], rescue=0.7)
    ana, ben = join(quake, "ana"), join(quake, "ben")
    assert ids(ana) == ids(ana) == {item.pk for item in surest}
    assert ids(ben) == {sure.pk}
    assert "not 80% sure" in screen(join(quake, "cai")).json()["waiting"]


def test_an_untaught_models_confidence_fills_no_screen(quake):
    confident(quake, 3)
    quake.versions.update(examples=0)
    reply = screen(ana := join(quake, "ana")).json()
    assert (reply["items"], "has learned 10 answers" in reply["waiting"]) == ([], True)
    quake.versions.create(number=2, examples=50, clock=0, answer_count=0)
    suggest(quake, rescored := [quake.items.earliest("pk")])
    assert ids(ana) == {rescored[0].pk}


def test_a_confirmation_that_is_sent_twice_is_stored_once_and_deals_one_new_screen(quake):
    confident(quake, CARDS + 2)
    ana = join(quake, "ana")
    rejected, changed, *kept = ids(ana)
    sent = {"answers": cards(kept) + cards([changed], RESCUE), "rejected": [rejected]}
    following = ids(ana, **sent)
    assert ids(ana, **sent) == following and len(following) == 2
    assert sorted(decisions(quake).values()) == [[LOSS]] * len(kept) + [[RESCUE]]
    stored = Annotation.objects.values_list("reason", "revision", "suggestion")
    assert list(stored) == [(Reason.GRID, 1, labels(LOSS))] * (CARDS - 1)


def test_a_rejected_post_comes_next_in_the_editor_and_never_to_that_grid_again(quake):
    confident(quake, 3)
    ana = join(quake, "ana")
    rejected, *others = ids(ana)
    assert ids(ana, rejected=[rejected]) == set(others)
    (hold,) = next_items(ana).holds
    assert (hold.item_id, hold.reason) == (rejected, Reason.UNRANKED)
    assert ids(join(quake, "ben")) == set(others), "Leaving the grid frees its posts."
    Hold.objects.filter(member=ana).update(expires_at="2000-01-01T00:00Z")
    assert ids(ana) == set()


def test_one_refused_answer_stores_none(quake):
    confident(quake, 2)
    ana = join(quake, "ana")
    good, bad = ids(ana)
    assert "Unknown label" in screen(ana, answers=cards([good]) + cards([bad], "z")).json()["detail"]
    assert screen(join(quake, "ben"), answers=cards([good])).status_code == 403
    assert not Annotation.objects.exists()


def test_overlap_holds_and_a_doubted_or_audited_post_gets_a_proper_look(quake):
    configure(OPERATOR, quake, overlap=2, audit_share=1)
    confident(quake, 4)
    ana, ben, cai = (join(quake, name) for name in ("ana", "ben", "cai"))
    send(ana, next_items(ana).holds[0].item, labels(LOSS))
    configure(OPERATOR, quake, audit_share=0)
    doubted, *plain = ids(ana)
    assert ids(ana, answers=cards(plain) + cards([doubted], RESCUE)) == set()
    assert (len(plain), decisions(quake)) == (2, {})
    assert (ids(ben), ids(cai)) == (set(plain), set())
    screen(ben, answers=cards(plain))
    assert len(decisions(quake)) == 2


def test_the_quiz_comes_first_and_a_paused_member_gets_nothing(quake, tmp_path):
    load_labelled(quake, tmp_path, [("key", RESCUE)])
    draw_gold(OPERATOR, quake, 1)
    configure(OPERATOR, quake, quiz_length=1, gold_share=0)
    confident(quake, 1)
    ana = join(quake, "ana")
    assert "quiz" in screen(ana).json()["waiting"]
    send(ana, next_items(ana).holds[0].item, labels(RESCUE))
    assert len(ids(ana)) == 1
    Member.objects.filter(pk=ana.pk).update(standing=Member.Standing.PAUSED)
    assert "paused" in screen(ana).json()["waiting"]


def test_confirming_without_reading_falls_for_hidden_traps(quake, tmp_path):
    load_labelled(quake, tmp_path, [(f"key {number}", RESCUE) for number in range(30)])
    draw_gold(OPERATOR, quake, 30)
    configure(OPERATOR, quake, gold_share=0.5)
    confident(quake, 60)
    ana, answers = join(quake, "ana"), []
    while items := screen(ana, answers=answers).json()["items"]:
        answers = [{"key": str(item["id"]), "item": item["id"], "answer": item["suggestion"]} for item in items]
    ana.refresh_from_db()
    assert ana.standing == Member.Standing.PAUSED and ana.traps == ana.traps_accepted > 0


def test_long_posts_make_a_shorter_screen(quake):
    suggest(quake, add_posts(quake, *(f"{number} " + "long " * 250 for number in range(5))))
    assert len(ids(join(quake, "ana"))) == 2
