import pytest
from django.db import OperationalError
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from annotate.actions.accounts import ensure_user
from annotate.actions.people import remove_member, set_role
from annotate.actions.tokens import create_token
from annotate.models import LogEntry, Role
from annotate.web import monitoring
from tests.scenes import add_posts, answer_next, client_of, join, make_project


def test_health_tells_of_missing_workers_and_fails_only_without_the_database(db, monkeypatch):
    assert Client().get("/health/").json() == {"database": True, "workers": {"fast": False, "heavy": False}}

    def lost(queue):
        raise OperationalError

    monkeypatch.setattr(monitoring, "is_staffed", lost)
    assert Client().get("/health/").status_code == 503


def test_metrics_need_an_administrators_token(project):
    add_posts(project, "Flood in Derna", "Fire")
    lead = join(project, "lead", Role.LEAD)
    answer_next(lead)

    def scrape(user):
        return Client().get("/metrics/", headers={"Authorization": f"Bearer {create_token(user, user)}"})

    assert scrape(lead.user).status_code == 401
    families = text_string_to_metric_families(scrape(ensure_user("root", administrator=True)).text)
    found = {(one.name, *sorted(one.labels.values())): one.value for family in families for one in family.samples}
    assert (found["crisismark_items", "floods"], found["crisismark_answers", "floods"]) == (2, 1)
    assert (found["crisismark_jobs", "fast", "queued"], found["crisismark_worker_up", "fast"]) == (1, 0)


def test_a_lead_reads_their_projects_log_and_only_an_administrator_the_servers(project):
    lead, other = join(project, "lead", Role.LEAD), join(project, "other")
    elsewhere = join(make_project("elsewhere"), "stranger", Role.LEAD)
    set_role(elsewhere.user, elsewhere.project, elsewhere.user, Role.LEAD)
    set_role(lead.user, project, other.user, Role.REVIEWER)
    remove_member(lead.user, other)
    page = client_of(lead).get("/projects/floods/people/log/").text
    assert page.index("other is removed") < page.index("other is reviewer")
    assert "stranger" not in page
    assert client_of(lead).get("/log/").status_code == 403
    ensure_user("lead", administrator=True)
    assert "stranger is lead" in client_of(lead).get("/log/").text


@pytest.mark.parametrize(
    ("name", "password", "logged"),
    [("ana", "a long password", ["sign-in"]), ("ana", "wrong", ["failed-sign-in"]), ("a long password", "x", [])],
)
def test_sign_ins_are_logged_without_what_was_mistyped(db, name, password, logged):
    user = ensure_user("ana")
    user.set_password("a long password")
    user.save()
    Client().post("/sign-in/", {"username": name, "password": password})
    assert list(LogEntry.objects.values_list("deed", flat=True)) == logged
