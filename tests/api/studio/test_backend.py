from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
import pytest
from django.utils import timezone

from annotate.actions import studio_backend
from annotate.actions.studio_backend import close_backend, open_backend
from annotate.actions.tokens import create_token
from annotate.models import BackendRequest, Post, Role, Worker
from annotate.queries.access import OPERATOR
from tests.scenes import join, make_project, run_jobs
from tests.studio import CHOICES, SPANS, bare, span

TEXT = "🌊🌊 Flooding in Houston today"


@pytest.fixture
def floods(site):
    return make_project()


@pytest.fixture
def studio(site, floods):
    """Calls as Label Studio does."""
    auth = ("anyone", open_backend(OPERATOR, floods))
    with httpx.Client(base_url=f"{site}/api/ml/floods/", auth=auth, timeout=120) as client:
        yield client


def staff():
    Worker.objects.update_or_create(name="worker", queue="fast", defaults={"seen_at": timezone.now()})


def predict(studio, *data):
    return studio.post("predict", json={"label_config": SPANS, "tasks": [{"data": each} for each in data]})


def with_worker(studio, *data):
    staff()
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(predict, studio, *data)
        while not reply.done():
            run_jobs("studio_backend")
    return reply.result()


def test_a_worker_answers_in_the_configs_own_names_and_nothing_is_kept(studio):
    version = studio.post("setup", json={"schema": SPANS, "access_token": "theirs"}).json()["model_version"]
    (made,), none = with_worker(studio, {"content": TEXT}, {"other": 1}).json()["results"]
    assert (bare(made["result"]), made["model_version"], none) == ([span(TEXT, "Houston")], version, [])
    assert 0 < made["score"] <= 1
    assert not BackendRequest.objects.exists()
    assert not Post.objects.exists()


def test_only_the_projects_latest_token_opens_it_and_it_opens_nothing_else(site, studio, floods):
    assert studio.get("health").json() == {"status": "UP"}
    others = [open_backend(OPERATOR, make_project("other")), create_token(OPERATOR, join(floods, "a", Role.LEAD).user)]
    for auth in [None, ("anyone", ""), *(("anyone", token) for token in others)]:
        for call in ("health", "setup", "predict", "webhook"):
            assert studio.post(call, auth=auth).status_code == 401
    token = open_backend(OPERATOR, floods)
    assert studio.get("health").status_code == 401
    assert httpx.get(f"{site}/api/projects/floods/", headers={"Authorization": f"Token {token}"}).status_code == 401
    close_backend(OPERATOR, floods)
    assert {studio.get("health", auth=("anyone", each)).status_code for each in (token, "")} == {401}


def test_a_config_that_the_model_cannot_answer_is_refused_at_setup(studio):
    assert "needs <Labels>" in studio.post("setup", json={"schema": CHOICES}).json()["detail"]
    assert "none of" in studio.post("setup", json={"schema": SPANS.replace("City/town", "Person")}).json()["detail"]


def test_the_wait_is_bounded(studio, floods, monkeypatch):
    assert "No worker" in predict(studio, {"content": TEXT}).json()["detail"]
    staff()
    monkeypatch.setattr(studio_backend, "WAIT", timedelta(0))
    reply = predict(studio, {"content": TEXT})
    assert (reply.status_code, "took over" in reply.text, BackendRequest.objects.count()) == (503, True, 0)
    assert "at most 1,000" in predict(studio, *[{}] * 1001).json()["detail"]
    for _ in range(studio_backend.MAX_WAITING):
        BackendRequest.objects.create(project=floods, tasks=[], expires_at=timezone.now() + timedelta(hours=1))
    assert "busy" in predict(studio, {"content": TEXT}).json()["detail"]


def test_a_model_that_fails_says_so_at_once(studio, floods, tmp_path):
    floods.encoder = str(tmp_path)
    floods.save()
    reply = with_worker(studio, {"content": TEXT})
    assert (reply.status_code, "The model failed" in reply.text) == (503, True)
