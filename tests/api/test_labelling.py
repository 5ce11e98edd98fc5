import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rest_framework.test import APIClient

from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.actions.tokens import create_token
from annotate.api.parsing import MAX_BODY
from annotate.models import Annotation, Decision, Revision, Role
from annotate.queries.access import OPERATOR
from tests.scenes import add_posts, client_of, join, make_project, marks

TEXT = "🌊🌊 Flood in Derna"
ANSWERS = "/api/projects/floods/answers/"
NEXT = "/api/projects/floods/next/"


@pytest.fixture
def held(project):
    """A client, and the item that it holds."""
    item, _ = add_posts(project, TEXT, "Road shut")
    member = join(project, "a")
    next_items(member)
    return client_of(member), item


def post(client, item, answer, key="first", **fields):
    return client.post(ANSWERS, {"key": key, "item": item.pk, "answer": answer, **fields}, format="json")


def span(**changes):
    return {"spans": [{"start": 12, "end": 17, "text": "Derna", "type": "CITY", **changes}]}


def test_an_answer_is_stored_and_the_next_item_comes_with_the_reply(held):
    client, item = held
    reply = post(client, item, span(), seconds=2.5, next={}).json()
    assert [served["text"] for served in reply["items"]] == ["Road shut"]
    assert reply["progress"] == {"items": 2, "decided": 1, "mine": 1}
    assert Decision.objects.get().answer == span()
    assert Annotation.objects.get().seconds == 2.5


def test_a_retry_stores_nothing_more(held):
    client, item = held
    replies = [post(client, item, span(), seconds=2).json() for _ in range(3)]
    assert replies[0] == replies[2]
    assert (Annotation.objects.get().seconds, Revision.objects.count()) == (2, 1)


def test_an_older_revision_that_arrives_late_does_not_bring_a_deleted_span_back(held):
    client, item = held
    post(client, item, {"spans": []}, key="second", revision=2)
    post(client, item, span(), key="first", revision=1)
    assert Annotation.objects.get().answer == Decision.objects.get().answer == {"spans": []}
    assert Revision.objects.count() == 2


def test_revising_changes_the_decision_and_keeps_both_earlier_ones(held):
    client, item = held
    post(client, item, span())
    post(client, item, span(type="DIST"), key="second")
    assert Decision.objects.get().answer == span(type="DIST")
    assert item.past_decisions.get().answer == span()
    assert [revision.answer for revision in Revision.objects.order_by("number")] == [span(), span(type="DIST")]
    assert client.get(ANSWERS).json()["answers"][0]["revision"] == 2


def test_turning_an_answer_into_a_skip_frees_the_item_and_its_counts(held):
    client, item = held
    post(client, item, span())
    assert post(client, item, None, key="second").json()["progress"] == {"items": 2, "decided": 0, "mine": 0}
    assert next_items(join(item.project, "b")).holds[0].item == item


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (span(type="PLANET"), "Unknown label 'PLANET'"),
        (span(end=18), "impossible in a post of 17 code points"),
        (span(start=-1), "impossible"),
        (span(start=17, end=12), "impossible"),
        (span(start=True), "impossible"),
        (span(start=11, end=16), "has “ Dern” at [11, 16)"),
        (span(start=2, end=3, text=" "), "only white space"),
        ({"spans": span()["spans"] + span(type="DIST")["spans"]}, "marked twice"),
        ({"spans": [{"start": 12}]}, "A span is an object"),
        ([], "list of"),
    ],
)
def test_a_bad_answer_is_refused_with_the_reason_and_the_item_stays_held(held, answer, reason):
    client, item = held
    reply = post(client, item, answer)
    assert reply.status_code == 400
    assert reason in reply.json()["detail"]
    assert not Annotation.objects.exists()
    assert post(client, item, span()).status_code == 200


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["spans", "count", "type"]), inner),
    max_leaves=6,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(field=st.sampled_from(["key", "item", "answer", "flag", "seconds", "revision", "next"]), value=JSON)
def test_no_value_in_any_field_is_a_server_error(held, field, value):
    client, item = held
    body = {"key": "first", "item": item.pk, "answer": span(), field: value}
    assert client.post(ANSWERS, body, format="json").status_code in (200, 400, 403, 404)


@pytest.mark.parametrize("body", ["{", "[]", "[" * 5000 + "]" * 5000, '"' + "x" * MAX_BODY + '"'], ids=len)
def test_a_broken_or_oversized_body_is_refused(held, body):
    client, _ = held
    reply = client.post(ANSWERS, body, content_type="application/json")
    assert reply.status_code == 400
    assert reply.json()["detail"]


def test_nobody_can_edit_another_persons_answer_or_reach_another_project(held):
    client, item = held
    post(client, item, span())
    colleague = client_of(join(item.project, "b"))
    assert post(colleague, item, {"spans": []}).status_code == 403
    assert colleague.get(ANSWERS).json() == {"answers": []}

    outsider = client_of(join(make_project("other"), "c", Role.LEAD))
    assert post(outsider, item, {"spans": []}).status_code == 404
    body = {"key": "k", "item": item.pk, "answer": {"spans": []}}
    assert outsider.post("/api/projects/other/answers/", body, format="json").status_code == 404
    assert Annotation.objects.get().answer == span()


def test_handles_and_phone_numbers_stay_on_the_server_until_a_lead_shows_them(project):
    text = "@relief_desk call 9496606513 from Aluva"
    (item,) = add_posts(project, text)
    client = client_of(join(project, "a"))
    masked = client.post(NEXT, {}, format="json").json()["items"][0]["text"]
    assert len(masked) == len(text)
    assert "relief_desk" not in masked
    assert "9496606513" not in masked

    reply = post(client, item, marks(masked, masked[:12], "Aluva"))
    assert b"relief_desk" not in reply.content + client.get(ANSWERS).content
    assert Decision.objects.get().answer == marks(text, "@relief_desk", "Aluva")

    configure(OPERATOR, project, show_handles=True)
    assert client.get(ANSWERS).json()["answers"][0]["item"]["text"] == text


def test_a_token_opens_the_api_and_a_session_needs_its_csrf_token(project):
    member = join(project, "a")
    client = APIClient(enforce_csrf_checks=True)
    assert (
        client.post(NEXT, headers={"Authorization": f"Token {create_token(member.user, member.user)}"}).status_code
        == 200
    )
    assert client.post(NEXT, headers={"Authorization": "Token wrong"}).status_code == 401
    client.cookies = client_of(member).cookies
    assert client.post(NEXT).status_code == 403
