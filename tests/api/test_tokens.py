import io
import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from annotate.actions import tokens
from annotate.errors import Forbidden, Refused
from annotate.models import ApiToken, LogEntry
from tests.api.world import client_with_token
from tests.scenes import client_of, join

TOKENS = "/api/v1/account/tokens/"


def opens(key):
    return APIClient().get("/api/v1/account/", headers={"Authorization": f"Token {key}"}).status_code == 200


def test_a_token_is_made_listed_and_revoked_by_the_api_and_its_key_is_kept_nowhere(project):
    client = client_with_token(join(project, "ana").user)
    key = client.post(TOKENS, {"name": "nightly"}, format="json").json()["key"]
    made = client.get(TOKENS).json()["results"][-1]
    assert (made["name"], made["last_used_at"]) == ("nightly", None)
    assert opens(key)
    assert client.get(TOKENS).json()["results"][-1]["last_used_at"]
    assert key not in str([*ApiToken.objects.values(), *LogEntry.objects.values()])

    assert client_with_token(join(project, "ben").user).delete(f"{TOKENS}{made['id']}/").status_code == 404
    assert client.delete(f"{TOKENS}{made['id']}/").status_code == 204
    assert not opens(key)
    logged = LogEntry.objects.filter(detail__contains="nightly").order_by("pk")
    assert [(each.actor, each.detail.split()[-1]) for each in logged] == [("ana", "made"), ("ana", "revoked")]


def test_the_account_page_shows_a_key_once_and_revokes_it(project):
    client = client_of(join(project, "ana"))
    page = client.post("/account/", {"name": "<b>laptop"}, format="multipart")
    key = re.search(r'id="key" value="(\w+)"', page.text)[1]
    assert opens(key)
    assert "no-store" in page["Cache-Control"]
    later = client.get("/account/").text
    assert key not in later
    assert "&lt;b&gt;laptop" in later
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert client_of(join(project, "ben")).post(revoke).status_code == 404
    assert "You have none" in client.post(revoke, follow=True).text
    assert not opens(key)


def test_commands_make_list_and_revoke(db):
    def run(*words):
        call_command(*words, stdout=(said := io.StringIO()))
        return said.getvalue().strip()

    key = run("create_token", "ana", "--name", "script")
    assert "no use recorded" in run("tokens", "ana")
    assert opens(key)
    assert re.search("“script”.*last used", run("tokens", "Ana"))
    assert run("tokens", "ana", "--revoke", str(ApiToken.objects.get().pk)) == "ana has no tokens."
    assert not opens(key)


def test_use_is_written_only_when_the_last_note_is_old(project):
    user = join(project, "ana").user
    key = tokens.create_token(user, user)

    def writes():
        with CaptureQueriesContext(connection) as queries:
            assert opens(key)
        return sum(query["sql"].startswith("UPDATE") for query in queries)

    assert [writes(), writes()] == [1, 0]
    ApiToken.objects.update(last_used_at=F("last_used_at") - timedelta(minutes=11))
    assert writes() == 1


def test_nobody_makes_tokens_for_another_or_without_end(project, monkeypatch):
    monkeypatch.setattr(tokens, "MOST_TOKENS", 1)
    ana, ben = join(project, "ana").user, join(project, "ben").user
    with pytest.raises(Forbidden):
        tokens.create_token(ana, ben)
    tokens.create_token(ana, ana)
    with pytest.raises(Refused, match="Revoke one first"):
        tokens.create_token(ana, ana)
