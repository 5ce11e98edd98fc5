"""What every operation shares: addresses, paging, limits and errors."""

import base64

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.api import throttling
from annotate.api.routes import labelling
from annotate.models import Role
from tests.api.world import client_with_token
from tests.scenes import add_posts, answer_next, join

AT = "/api/v1/projects/floods/"


@pytest.fixture
def lead(project):
    return client_with_token(join(project, "lead", Role.LEAD).user)


def follow(client, address):
    while address:
        page = client.get(address).json()
        yield page["results"]
        address = page["next"]


def test_a_released_address_gives_what_its_twin_does_and_still_ignores_unknown_fields(project, lead):
    add_posts(project, "Flood in Derna")
    old, new = (lead.post(f"{at}next/", {"new": 1}, format="json") for at in ("/api/projects/floods/", AT))
    assert old.json()["items"]
    assert old.json() == new.json()
    assert lead.get("/api/projects/floods/").json() == lead.get(AT).json()


def test_pages_hold_each_row_once_while_rows_come_and_go(project, lead):
    items = add_posts(project, *(f"Post {number}" for number in range(5)))
    pages = follow(lead, f"{AT}items/?limit=2&words=post&cursor=")
    seen = next(pages)
    project.items.filter(pk=items[0].pk).delete()
    items += add_posts(project, "Post 6")
    add_posts(project, "Another matter")
    seen += [row for page in pages for row in page]
    assert [row["id"] for row in seen] == [item.pk for item in items]
    assert [len(page) for page in follow(lead, "/api/v1/kinds/?limit=2")] == [2, 2, 1]


def test_a_page_of_items_costs_the_same_queries_however_long(project, lead):
    ana = join(project, "ana")
    for _ in add_posts(project, *(f"Post {number} in Derna" for number in range(6))):
        answer_next(ana, "Derna")

    def queries(limit):
        with CaptureQueriesContext(connection) as made:
            assert lead.get(f"{AT}items/?limit={limit}").json()["results"][-1]["decision"]["answer"]["spans"]
        return len(made)

    queries(1)
    assert queries(6) == queries(1)


@pytest.mark.parametrize(
    ("method", "address", "body", "status", "reason"),
    [
        ("GET", "items/?veiw=flagged", "", 400, "veiw: There is no such field."),
        ("GET", "items/?view=nothing", "", 400, "view: Choose from undecided"),
        ("GET", "items/?limit=501", "", 400, "limit:"),
        ("GET", f"items/?cursor={base64.b64encode(b'p=x').decode()}", "", 404, "Invalid cursor"),
        ("GET", f"items/{2**63}/", "", 404, "nothing at this address"),
        ("GET", "releases/a%00b/", "", 404, "nothing at this address"),
        ("GET", "items", "", 404, "no such route"),
        ("PUT", "items/", "", 405, "not allowed"),
        ("PATCH", "settings/", '{"show_handle": true}', 400, "show_handle: There is no such field."),
        ("PATCH", "settings/", '{"audit_share": "nan"}', 400, "audit_share:"),
        ("PATCH", "settings/", '{"options": {"item_count": 9}}', 400, "no option “item_count”"),
        ("PATCH", "settings/", '{"encoder": "/some/folder"}', 403, "Only an administrator"),
        ("PATCH", "settings/", "[" * 100_000, 400, "not valid JSON"),
        ("POST", "posts/", " " * 2_500_001, 400, "at most 2,500,000 bytes"),
        ("POST", "imports/", "{}", 415, "Unsupported media type"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_refusal_has_one_shape_and_names_its_cause(lead, method, address, body, status, reason):
    reply = lead.generic(method, AT + address, body, "application/json")
    assert (reply.status_code, list(reply.json())) == (status, ["detail"])
    assert reason in reply.json()["detail"]


def test_a_failure_of_the_server_has_that_shape_too_and_tells_nothing(lead, monkeypatch):
    monkeypatch.setattr(labelling, "progress", lambda member: {}["a secret"])
    lead.raise_request_exception = False
    reply = lead.get(AT)
    assert (reply.status_code, list(reply.json())) == (500, ["detail"])
    assert "secret" not in reply.text


def test_a_leads_token_uploads_a_large_file_and_nobody_elses_is_read(project, lead):
    def upload(client, **claimed):
        file = SimpleUploadedFile("posts.txt", b"Flood in Derna, " * 10 + b"\n" + b" " * 3_000_000)
        return client.post(f"{AT}imports/", {"file": file, "plain_text": True}, format="multipart", **claimed)

    assert upload(lead).status_code == 201
    assert upload(client_with_token(join(project, "ana").user), CONTENT_LENGTH=str(10**9)).status_code == 403
    assert "larger than 2 GB" in upload(lead, CONTENT_LENGTH=str(10**10)).json()["detail"]


def test_past_the_rate_one_user_is_told_when_to_return(project, lead, settings, monkeypatch):
    settings.API_REQUESTS_A_MINUTE = 2
    cache.clear()
    clock = type("Clock", (), {"now": 615.0, "time": lambda self: self.now})()
    monkeypatch.setattr(throttling, "time", clock)
    replies = [lead.get(AT) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert (replies[-1]["Retry-After"], list(replies[-1].json())) == ("45", ["detail"])
    assert client_with_token(join(project, "ana").user).get(AT).status_code == 200
    clock.now += 45
    assert lead.get(AT).status_code == 200
