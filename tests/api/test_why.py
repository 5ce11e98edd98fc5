import pytest
from django.utils import timezone

from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.models import Hold, Reason, Role, Worker
from annotate.queries.access import OPERATOR
from tests.categories import LOSS, RESCUE, categories_project, labels, suggest
from tests.grading import relevance_project
from tests.scenes import add_posts, client_of, join, run_jobs

POST = "@rubble_ana house damaged, call 0412 345 678"


def staff():
    Worker.objects.update_or_create(name="worker", queue="fast", defaults={"seen_at": timezone.now()})


def ask(member, item, method="post"):
    staff()
    return getattr(client_of(member), method)(f"/api/projects/{member.project.slug}/items/{item.pk}/why/")


def explained(member, item, examples=0):
    assert ask(member, item).json() == {"state": "waiting"}
    member.project.versions.update(examples=examples)  # It has no head, so only the pretrained model can explain.
    run_jobs("explain")
    return ask(member, item, "get").json()


@pytest.fixture
def quake(db):
    return categories_project()


@pytest.fixture
def held(quake):
    """A member, and an item that they were shown with a suggestion."""
    suggest(quake, add_posts(quake, POST, "Soldiers bring supplies"))
    ana = join(quake, "ana")
    return ana, next_items(ana).holds[0].item


def test_a_worker_finds_the_words_and_never_a_masked_one(held):
    configure(OPERATOR, held[0].project, show_handles=True)
    told = explained(*held)
    assert (told["state"], told["shares"], told["words"][0]["word"]) == ("ready", {"post": 1.0}, "damaged")
    assert {word["word"] for word in told["words"]} <= {"house", "damaged", "call"}
    assert told["words"][0]["spans"] == [[18, 25]]


def test_a_grade_is_explained_too(db):
    project = relevance_project()
    (item,) = add_posts(project, "Our house is flooded, send a boat")
    run_jobs("refresh")
    ana = join(project, "ana")
    assert next_items(ana).holds[0].suggestion
    assert explained(ana, item)["words"]


def test_an_item_shown_blind_or_not_at_all_is_not_explained(quake):
    blind, unseen = items = add_posts(quake, POST, POST + "!")
    suggest(quake, items)
    configure(OPERATOR, quake, audit_share=1)
    ana, lead = join(quake, "ana"), join(quake, "lead", Role.LEAD)
    (hold,) = next_items(ana).holds
    blind, unseen = (blind, unseen) if hold.item == blind else (unseen, blind)
    assert [ask(*pair).status_code for pair in ((ana, blind), (lead, blind), (ana, unseen))] == [400, 400, 404]
    assert not quake.jobs.filter(name="explain").exists()


def test_a_trap_is_explained_as_shown_and_like_any_suggestion(held):
    honest = explained(*held)
    Hold.objects.update(reason=Reason.GOLD)
    assert explained(*held) == honest
    Hold.objects.update(trap=True, suggestion=labels(RESCUE))
    trap = explained(*held)
    assert trap.keys() == honest.keys()
    assert trap["words"][0]["word"] != "damaged"
    assert (trap["shares"], trap["rough"]) == (honest["shares"], honest["rough"])
    assert LOSS not in str(trap)


def test_a_later_question_replaces_an_earlier_one(held):
    ana, first = held
    second = next_items(ana, 2).holds[1].item
    ask(ana, first)
    assert {word["word"] for word in explained(ana, second)["words"]} <= {"Soldiers", "bring", "supplies"}
    assert ask(ana, first, "get").status_code == 404


def test_a_missing_worker_and_a_failure_are_told(held):
    ana, item = held
    reply = client_of(ana).post(f"/api/projects/quake/items/{item.pk}/why/")
    assert (reply.status_code, "No worker" in reply.json()["detail"]) == (400, True)
    assert explained(ana, item, examples=1) == {"state": "failed"}
