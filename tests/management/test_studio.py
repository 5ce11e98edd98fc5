import sys
from base64 import b64encode
from io import StringIO

import pytest
from django.core.management import call_command

from annotate.actions.accounts import ensure_user
from annotate.errors import Refused
from annotate.models import Annotation, Decision, Deed, Item, LogEntry, Post, Project, Role
from tests.categories import LOSS, categories_project, suggest
from tests.scenes import add_posts, client_of, join, marks, run_jobs
from tests.studio import CHOICES, MASKED, POST, SPANS, TOKEN, add_project, add_task, bare, choice, span, stand_in

PAGE = "/projects/quake/export/label-studio/"


@pytest.fixture
def studio(db, settings):
    with stand_in() as server:
        settings.STUDIO_URL, settings.STUDIO_TOKEN = server.url, TOKEN
        yield server


@pytest.fixture
def quake(db):
    project = categories_project()
    suggest(project, add_posts(project, POST, "Roof gone", "Wall down"))
    Post.objects.update(author="ana_k", lat=32.76123, lon=22.63123, extra={"phone": "0412"})
    return project


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def test_a_pull_brings_labels_annotators_and_skips_once(studio):
    number = add_project(studio, SPANS)
    answer = {"completed_by": 7, "result": [span(POST, "Derna"), span(POST, "Flood", "نهر")], "lead_time": 4}
    add_task(studio, number, {"content": POST}, [answer, {"completed_by": 8, "was_cancelled": True, "result": []}])
    for text in ("Second", "Third", ""):
        add_task(studio, number, {"content": text})
    told = run("studio_pull", "derna", "--project", number, "--url", f"{studio.url}/projects/{number}/data?tab=1")
    assert "New posts: 3. Already there: 0. New answers and skips: 2. Rejected: 1." in told
    assert Decision.objects.get().answer == marks(POST, ("Flood", "LABEL_3"), "Derna")
    answers = Annotation.objects.order_by("pk")
    assert [(str(each.member), each.answer is None) for each in answers] == [("seventh", False), ("Annotator 8", True)]
    assert "New posts: 0. Already there: 3. New answers and skips: 0." in run("studio_pull", "derna")
    assert Project.objects.get().name == "Derna floods"


def test_a_pull_adds_the_labels_that_a_project_lacks_and_refuses_another_question(studio, quake):
    add_task(studio, add_project(studio, CHOICES), {"text": "Dry"}, [{"completed_by": 7, "result": [choice("Safe")]}])
    run("studio_pull", "quake", "--project", 1)
    assert Decision.objects.get().answer == {"labels": ["Safe"]}
    with pytest.raises(Refused, match="needs <Choices>"):
        run("studio_pull", "quake", "--project", add_project(studio, SPANS))


def test_a_pull_takes_answers_only_from_annotations_and_an_empty_one_among_several_choices_counts(studio):
    add_task(studio, add_project(studio, CHOICES.replace("single", "multiple")), {"text": "Dry", "label": "Safe"})
    run("studio_pull", "needs", "--project", 1)
    assert not Decision.objects.exists()
    add_task(studio, 1, {"text": "Hello"}, [{"completed_by": 7, "result": []}])
    run("studio_pull", "needs")
    assert Decision.objects.get().answer == {"labels": []}


def test_a_push_is_masked_logged_and_made_once(studio, quake):
    assert "New tasks: 3." in run("studio_push", "quake")
    first = studio.tasks[0]
    assert first["data"] == {"id": "1", "text": MASKED, "crisismark_event": "quake"}
    assert first["predictions"][0]["result"][0]["value"] == {"choices": [LOSS]}
    assert studio.projects[1]["model_version"] == first["predictions"][0]["model_version"]
    assert "New tasks: 0. Already there: 3, of which 0" in run("studio_push", "quake", "--identified")
    assert (len(studio.projects), len(studio.tasks)) == (1, 3)
    details = LogEntry.objects.filter(deed=Deed.EXPORT).order_by("pk").values_list("detail", flat=True)
    assert list(details) == [f"Pushed to project 1 of {studio.url}, {how}" for how in ("pseudonymised", "identified")]


def test_a_push_identifies_people_when_asked_and_keeps_audit_items_blind(studio, quake):
    Item.objects.filter(post__text=POST).update(audit=True)
    run("studio_push", "quake", "--identified")
    assert (studio.tasks[0]["data"]["text"], studio.tasks[0]["data"]["author"]) == (POST, "ana_k")
    assert [len(task["predictions"]) for task in studio.tasks] == [0, 1, 1]


def test_answers_to_pushed_posts_come_back_to_those_posts_in_their_own_events(studio, quake):
    suggest(quake, add_posts(quake, "Bridge down", event="Second quake"))
    run("studio_push", "quake")
    for task in studio.tasks:
        task["annotations"] = [{"completed_by": 7, "result": task["predictions"][0]["result"]}]
    run("studio_pull", "quake")
    assert (Post.objects.count(), Decision.objects.count()) == (4, 4)


def test_pulled_tasks_are_given_the_models_suggestions_and_no_copies(studio):
    text = "Flooding in Houston today"
    add_task(studio, add_project(studio, SPANS), {"content": text})
    run("studio_pull", "floods", "--project", 1)
    run("studio_push", "floods")
    run("studio_push", "floods")
    (task,) = studio.tasks
    assert [bare(each["result"]) for each in task["predictions"]] == [[span(text, "Houston")]]


def test_each_failure_names_its_cause_and_never_the_token(studio, settings, monkeypatch):
    def refusal(*options):
        with pytest.raises(Refused) as raised:
            run("studio_pull", "floods", "--project", 5, *options)
        assert "sesame" not in str(raised.value)
        return str(raised.value)

    assert "no such project" in refusal()
    assert "no name or password" in refusal("--url", studio.url.replace("//", "//lead:sesame@"))
    with stand_in() as stopped:
        pass
    assert "cannot be reached" in refusal("--url", stopped.url)
    for settings.STUDIO_TOKEN, cause in [("sesame", "refused the token"), ("open\nsesame", "no spaces")]:
        assert cause in refusal()
    monkeypatch.setitem(sys.modules, "label_studio_sdk", None)
    assert ".[label-studio]" in refusal()
    assert not Project.objects.exists()


def test_only_an_administrator_pushes_and_pulls_from_the_page(studio, quake):
    lead = join(quake, "lead", Role.LEAD)
    client = client_of(lead)
    assert studio.url not in client.get(PAGE).text
    assert "Only an administrator" in client.post(PAGE, {"do": "push"}).text
    ensure_user("lead", administrator=True)
    assert client.post(PAGE, {"do": "push"}).status_code == 302
    assert "under way" in client.post(PAGE, {"do": "pull"}).text
    run_jobs("studio_push")
    assert "New tasks: 3." in client.get(PAGE).text
    add_task(studio, 1, {"text": "Dam failing"})
    assert client.post("/api/v1/projects/quake/label-studio/pull/", {}, format="json").status_code == 202
    run_jobs("studio_pull")
    page = client.get(PAGE).text
    assert ("New posts: 1." in page, TOKEN in page) == (True, False)


def test_the_backends_token_is_shown_once_and_can_be_revoked(quake, client):
    def opens(token):
        basic = b64encode(f"crisismark:{token}".encode()).decode()
        return client.get("/api/ml/quake/health", headers={"Authorization": f"Basic {basic}"}).status_code == 200

    printed = run("studio_backend", "quake").split()[-1]
    assert opens(printed)
    lead = client_of(join(quake, "lead", Role.LEAD))
    shown = lead.post(PAGE, {"do": "token"}).context["token"]
    assert (opens(printed), opens(shown), shown in lead.get(PAGE).text) == (False, True, False)
    run("studio_backend", "quake", "--revoke")
    assert not opens(shown)
