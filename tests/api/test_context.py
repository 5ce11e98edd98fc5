import pytest
from django.utils import timezone

from annotate.actions.adjudication import adjudicate
from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.actions.trust import set_gold
from annotate.errors import Refused
from annotate.models import Item, ModelVersion, OnlineReply, Role
from annotate.queries.access import OPERATOR
from annotate.queries.review import stamp
from tests.linking import (
    FAR_QUOLM,
    PIN,
    QUOLM,
    VARDANY,
    add_named,
    context,
    link,
    link_next,
    links_project,
    search,
)
from tests.scenes import client_of, join, send


@pytest.fixture
def project(db):
    return links_project()


def suggest(item, *options):
    Item.objects.filter(pk=item.pk).update(suggestion=link(item, options[0]), options=options)


def test_an_item_comes_with_its_masked_mention_and_the_address_of_its_context(project):
    add_named(project, "Ask @Quolmwick about it")
    client = client_of(join(project, "ana"))
    (item,) = client.post("/api/projects/links/next/", {}, format="json").json()["items"]
    assert item["subject"]["text"] == item["text"][5:14] != "Quolmwick"
    assert "Quolmwick" not in client.get(item["context"]).text


def test_only_someone_who_was_handed_the_item_or_a_reviewer_sees_its_context(project):
    (item,) = add_named(project, "Flood in Quolmwick")
    ana, ben = join(project, "ana"), join(project, "ben")
    link_next(ana)
    assert [context(who, item).status_code for who in (ana, ben, join(project, "rev", Role.REVIEWER))] == [
        200,
        404,
        200,
    ]
    assert client_of(ben).get("/api/projects/links/places/", {"q": "x", "item": item.pk}).status_code == 404


@pytest.mark.parametrize(("audit_share", "first"), [(0, FAR_QUOLM), (1, QUOLM)])
def test_candidates_are_the_rankers_unless_the_item_is_blind(project, audit_share, first):
    configure(OPERATOR, project, audit_share=audit_share)
    (item,) = add_named(project, "Flood in Quolmwick")
    suggest(item, FAR_QUOLM, QUOLM)
    ana = join(project, "ana")
    next_items(ana)
    assert context(ana, item).json()["candidates"][0] == first


def test_a_gold_question_looks_like_any_suggestion_and_some_are_a_namesake_elsewhere(project):
    configure(OPERATOR, project, quiz_length=1)
    (item,) = add_named(project, "Flood in Quolmwick")
    adjudicate(OPERATOR, item, link(item, keyword="telling", confidence=2, features={"event": "Yes"}), stamp(item))
    set_gold(OPERATOR, item, True)
    ModelVersion.objects.create(project=project, number=1, examples=0, clock=0, answer_count=0, seconds=0)
    seen = set()
    for number in range(8):
        member = join(project, f"person{number}")
        (hold,) = next_items(member).holds
        place = hold.suggestion["place"]
        assert hold.suggestion == link(item, place)
        assert context(member, item).json()["candidates"][0] == place
        seen.add((hold.trap, place["id"]))
    assert {(False, QUOLM["id"]), (True, FAR_QUOLM["id"])} <= seen
    assert (True, "own:bounds") not in seen


def test_other_mentions_show_ones_own_link_and_never_a_colleagues(project):
    town, state = add_named(project, "Quolmwick in Upper Vardany", names=["Quolmwick", ("Upper Vardany", "STAT")])
    ana, ben = join(project, "ana"), join(project, "ben")
    link_next(ana, FAR_QUOLM)
    link_next(ben, VARDANY)
    assert context(ben, state).json()["others"] == [{**town.subject, "place": None}]
    assert context(join(project, "rev", Role.REVIEWER), state).json()["others"][0]["place"] == FAR_QUOLM
    first, second = add_named(project, "Zel and Brath", names=["Zel", "Brath"])
    link_next(ana, VARDANY)
    next_items(ana)
    assert context(ana, second).json()["others"] == [{**first.subject, "place": VARDANY}]


def test_the_thread_is_masked_and_ends_where_replies_go_round(project):
    add_named(project, "@ana_k is Quolmwick dry?", reply_to="2")
    (item,) = add_named(project, "No, Quolmwick is under water", reply_to="1")
    add_named(project, "Quolmwick needs boats", reply_to="2")
    found = context(join(project, "rev", Role.REVIEWER), item).json()
    assert [post["this"] for post in found["thread"]] == [False, True, False]
    assert "ana_k" not in found["thread"][0]["text"]
    assert "replies" not in found["features"]


def test_what_a_post_lacks_is_prefilled_and_a_lead_can_switch_the_judgements_off(project):
    bare, rich = add_named(project, "water in Quolmwick", "The Red Cross is in Quolmwick #flood https://example.org")
    reviewer = join(project, "rev", Role.REVIEWER)
    found = context(reviewer, bare).json()
    assert found["features"] == dict.fromkeys(["hashtags", "urls", "replies", "other_lms", "entities"], "None")
    assert (found["judge"], found["thread"]) == (True, [])
    configure(OPERATOR, project, judge_features=False)
    found = context(reviewer, rich).json()
    assert (found["judge"], list(found["features"])) == (False, ["replies", "other_lms"])


def test_a_decided_pin_is_found_by_the_next_person_until_no_decision_has_it(project):
    first, second = add_named(project, "Beds at the old mill", "The old mill is full", names=["old mill"])
    ana, ben = join(project, "ana"), join(project, "ben")
    link_next(ana, {**PIN, "id": QUOLM["id"], "prominence": 1, "geonames_id": 7})
    found = search(ben, "Zelbrath shel")[0]
    assert (found["id"][:4], found["prominence"], found["geonames_id"]) == ("pin:", 0.2, None)
    assert search(ben, "Quolmwick")[0] == QUOLM
    next_items(ben)
    assert found in context(ben, second).json()["candidates"]
    assert send(ben, second, link(second, found)).answer["place"] == found
    send(ana, first, link(first, QUOLM))
    assert found in search(ana, "Zelbrath shelter")
    send(ben, second, None)
    assert found not in search(ana, "Zelbrath shelter")


def test_an_undecided_pin_stays_out_of_search(project):
    configure(OPERATOR, project, overlap=2)
    add_named(project, "Beds at Quolmwick")
    link_next(join(project, "ana"), PIN)
    assert not [place for place in search(join(project, "ben"), PIN["name"]) if place["source"] == "pin"]


def test_a_gazetteer_place_is_stored_as_the_gazetteer_has_it(project):
    (item,) = add_named(project, "Flood in Quolmwick")
    ana = join(project, "ana")
    next_items(ana)
    assert send(ana, item, link(item, {**QUOLM, "name": "Click here", "lat": 0})).answer["place"] == QUOLM
    with pytest.raises(Refused, match="has no “Click here”"):
        send(ana, item, link(item, {**QUOLM, "id": "geonames:2988507", "name": "Click here"}))
    online = {**QUOLM, "id": "osm:node/5", "osm_type": "node", "osm_id": 5, "source": "osm"}
    with pytest.raises(Refused, match="osm:node/5"):
        send(ana, item, link(item, online))
    OnlineReply.objects.create(key="asked", places=[online], expires_at=timezone.now())
    assert send(ana, item, link(item, {**online, "geonames_id": 2988507})).answer["place"] == online
