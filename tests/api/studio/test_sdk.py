"""The stock SDK against the real web application."""

import httpx
import pytest
from label_studio_sdk.core.api_error import ApiError

from annotate.actions.accounts import ensure_user
from annotate.actions.handing import next_items
from annotate.actions.labels import set_labels
from annotate.actions.projects import create_project
from annotate.actions.tokens import create_token
from annotate.models import Decision, Deed, Item, LogEntry, Project, Role
from annotate.queries.access import OPERATOR
from annotate.queries.studio_projects import number_of
from tests.grading import relevance_project
from tests.scenes import add_posts, join, make_project, marks, send
from tests.studio import CHOICES, MASKED, POST, SPANS, bare, choice, sdk_of, span

DERNA = span(POST, "Derna")


@pytest.fixture
def lead(site):
    return ensure_user("lead", administrator=True)


@pytest.fixture
def sdk(site, lead):
    return sdk_of(site, lead)


@pytest.fixture
def floods(sdk):
    """A span project's number, and a task's."""
    number = sdk.projects.create(title="Floods", label_config=SPANS).id
    Project.objects.update(audit_share=0, overlap=2, max_overlap=2)
    return number, sdk.tasks.create(project=number, data={"content": POST, "user": "ana_k", "town": "Sousa"}).id


def refusal(call, *arguments, **options):
    with pytest.raises(ApiError) as raised:
        call(*arguments, **options)
    return raised.value.status_code, raised.value.body["detail"]


def test_a_script_for_spans_runs_from_start_to_end(sdk, lead):
    assert sdk.users.whoami().id == lead.pk
    made = sdk.projects.create(title="Floods", label_config=SPANS)
    assert [(each.id, each.title) for each in sdk.projects.list()] == [(made.id, "Floods")]
    assert sdk.projects.get(id=made.id).label_config == SPANS

    guess = {"result": [DERNA], "score": 0.5, "model_version": "mine"}
    sent = [{"data": {"content": POST}, "predictions": [guess]}, *({"content": f"Post {n}"} for n in range(4))]
    imported = sdk.projects.import_tasks(id=made.id, request=sent, return_task_ids=True)
    assert imported.task_count == 5
    last = sdk.tasks.create(project=made.id, data={"content": "Camp at Sousa"})
    assert [task.id for task in sdk.tasks.list(project=made.id, page_size=2)] == [*imported.task_ids, last.id]

    first, camp = imported.task_ids[0], span("Camp at Sousa", "Camp", "Shelter")
    answer = sdk.annotations.create(id=first, result=[DERNA], lead_time=3.5)
    assert [(each.id, bare(each.result), each.completed_by) for each in sdk.annotations.list(id=first)] == [
        (answer.id, [DERNA], lead.pk)
    ]
    assert Decision.objects.get().answer == marks(POST, "Derna")
    predicted = sdk.predictions.create(task=last.id, result=[camp], score=0.25, model_version="mine")
    assert (bare(predicted.result), predicted.score) == ([camp], 0.25)
    task = sdk.tasks.get(id=first)
    assert (task.data["content"], task.is_labeled, task.total_predictions) == (MASKED, True, 1)

    exported = sdk.projects.exports.as_json(made.id)
    assert [task["id"] for task in exported] == [*imported.task_ids, last.id]
    assert bare(exported[0]["annotations"][0]["result"]) == [DERNA]
    assert exported[-1]["predictions"] == [predicted.id]
    assert LogEntry.objects.filter(deed=Deed.EXPORT).count() == 1
    assert Project.objects.get().imports.count() == 1


def test_choices_come_back_as_they_were_written_with_annotators_and_skips(sdk):
    number = sdk.projects.create(title="2024", label_config=CHOICES).id
    theirs = [{"completed_by": 7, "result": [choice("Needs water")]}, {"completed_by": 8, "was_cancelled": True}]
    sent = [
        {"data": {"text": "No water"}, "annotations": theirs},
        {"data": {"text": "All well"}, "annotations": [{"result": [choice("Safe")]}]},
    ]
    ids = sdk.projects.import_tasks(id=number, request=sent).task_ids
    assert sdk.projects.import_tasks(id=number, request=sent).task_ids == ids
    found = [
        [(bare(each["result"]), each["was_cancelled"], each["ground_truth"]) for each in task["annotations"]]
        for task in sdk.projects.exports.as_json(number)
    ]
    assert found == [[([choice("Needs water")], False, False), ([], True, False)], [([choice("Safe")], False, True)]]
    assert "no choice" in refusal(sdk.annotations.create, id=ids[0], result=[])[1]
    assert refusal(sdk.annotations.create, id=ids[0], result=[choice("Safe", "Needs water")])[0] == 400
    assert Project.objects.get().slug == "project-2024"


def test_projects_made_here_have_a_config_too(site):
    project = relevance_project()
    (item,) = add_posts(project, "Bridge down")
    create_project(OPERATOR, "links", "links")
    member = join(project, "rita", Role.REVIEWER)
    join(Project.objects.get(slug="links"), "rita", Role.LEAD)
    sdk = sdk_of(site, member.user)
    (listed,) = sdk.projects.list()
    assert sdk.projects.get(id=listed.id).get_label_interface().get_control("label").labels == project.codes
    sdk.annotations.create(id=item.pk, result=[choice(project.codes[2])])
    assert Decision.objects.get().answer["grade"] == project.codes[2]


def test_the_config_follows_the_projects_labels(sdk, floods):
    project = Project.objects.get()
    set_labels(OPERATOR, project, [*project.labels, {"code": "ST", "name": "Road/street", "key": ""}])
    labels = sdk.projects.get(id=floods[0]).get_label_interface().get_control("ner").labels
    assert labels == ["City/town", "Shelter", "نهر", "Road/street"]


def test_what_cannot_be_kept_whole_is_refused_and_stores_nothing(sdk, floods):
    number, task = floods
    image = '<View><Image name="i" value="$i"/></View>'
    assert "<Image>" in refusal(sdk.projects.create, title="Photos", label_config=image)[1]
    twins = CHOICES.replace("Safe", "needs_water")
    assert "told apart" in refusal(sdk.projects.create, title="Twins", label_config=twins)[1]
    for bad, cause in [
        ({"text": "Flood"}, "no “content”"),
        ({"content": "a\0b"}, "NUL"),
        ({"data": {"content": POST}, "predictions": [{"result": [span(POST, "Derna", "Planet")]}]}, "“Planet”"),
        ({"data": {"content": "Short"}, "annotations": [{"result": [DERNA]}]}, "offsets"),
    ]:
        status, detail = refusal(sdk.projects.import_tasks, id=number, request=[{"content": "Fine"}, bad])
        assert (status, detail[:7], cause in detail) == (400, "Task 2:", True)
    assert "token's owner" in refusal(sdk.annotations.create, id=task, result=[DERNA], completed_by=99)[1]
    assert "“query”" in refusal(sdk.tasks.list, project=number, query="{}")[1]
    assert "“CSV”" in refusal(sdk.projects.exports.as_binary, number, "CSV")[1]
    assert (Project.objects.count(), Item.objects.get().state) == (1, "fresh")


def test_an_annotator_sees_no_colleagues_answer_and_does_none_of_a_leads_work(site, sdk, floods):
    number, task = floods
    ana, ben = (sdk_of(site, join(Project.objects.get(), name).user) for name in ("ana", "ben"))
    sdk.predictions.create(task=task, result=[DERNA])
    assert (list(ana.tasks.list(project=number)), refusal(ana.tasks.get, id=task)[0]) == ([], 404)
    ana.annotations.create(id=task, result=[DERNA])
    assert refusal(ben.annotations.list, id=task)[0] == 404
    own = ben.annotations.create(id=task, result=[])
    assert [each.id for each in ben.annotations.list(id=task)] == [own.id]
    (seen,) = ben.tasks.list(project=number)
    assert (seen.data, seen.total_annotations, seen.total_predictions) == ({"content": MASKED}, 1, 0)
    assert len(sdk.annotations.list(id=task)) == 2
    assert {
        refusal(ben.projects.exports.as_json, number)[0],
        refusal(ben.projects.create, title="Own", label_config=SPANS)[0],
        refusal(ben.projects.import_tasks, id=number, request=[{"content": "More"}])[0],
        refusal(ben.tasks.create, project=number, data={"content": "More"})[0],
        refusal(ben.predictions.create, task=task, result=[])[0],
        refusal(sdk_of(site, join(Project.objects.get(), "cy").user).annotations.create, id=task, result=[])[0],
    } == {403}


def test_an_annotator_cannot_pick_tasks_to_dodge_gold_questions(site, sdk, floods):
    key = sdk.tasks.create(project=floods[0], data={"content": "A key"}).id
    Item.objects.filter(pk=key).update(gold=True)
    ana = sdk_of(site, join(Project.objects.get(), "ana").user)
    assert refusal(ana.annotations.create, id=floods[1], result=[])[0] == 403


def test_outsiders_and_strangers_find_nothing(site, floods):
    number, task = floods
    token = create_token(OPERATOR, join(make_project("other"), "outsider", Role.LEAD).user)
    reads = [f"projects/{number}/", f"projects/{number}/export", f"tasks/?project={number}", f"tasks/{task}/"]
    reads += [f"tasks/{task}/annotations/", f"tasks/{10**30}/", f"projects/{10**30}/"]
    writes = [f"projects/{number}/import", "tasks/", f"tasks/{task}/annotations/", "predictions/"]
    body = {"project": number, "task": task, "data": {"content": "More"}, "result": []}
    for headers, status in [({"Authorization": f"Token {token}"}, 404), ({}, 401)]:
        with httpx.Client(base_url=f"{site}/api/", headers=headers) as client:
            replies = [*map(client.get, reads), *(client.post(path, json=body) for path in writes)]
        assert {reply.status_code for reply in replies} == {status}


def test_only_a_lead_who_asks_gets_what_identifies_people(site, sdk, lead, floods):
    number, task = floods
    sdk.annotations.create(id=task, result=[span(POST, "@ana_k")])
    plain = str([sdk.tasks.get(id=task), sdk.projects.exports.as_json(number)])
    assert not any(secret in plain for secret in ("ana_k", "0412", "Sousa"))
    asking = {"headers": {"X-Crisismark-Identified": "true"}}
    data = sdk_of(site, lead, **asking).tasks.get(id=task).data
    assert (data["content"], data["author"], data["town"]) == (POST, "ana_k", "Sousa")
    assert LogEntry.objects.filter(deed=Deed.EXPORT, detail__endswith="identified").count() == 1
    reviewer = join(Project.objects.get(), "rita", Role.REVIEWER).user
    assert refusal(sdk_of(site, reviewer, **asking).tasks.get, id=task)[0] == 403
    assert refusal(sdk_of(site, reviewer).annotations.create, id=task, result=[span(POST, "@ana_k")])[0] == 400


def test_a_scripts_prediction_is_what_the_editor_shows(sdk, floods):
    for _ in range(2):
        sdk.predictions.create(task=floods[1], result=[DERNA], score=1)
    ana = join(Project.objects.get(), "ana")
    (hold,) = next_items(ana).holds
    assert (hold.suggestion, hold.item.predictions.count()) == (marks(POST, "Derna"), 1)
    assert send(ana, hold.item, hold.suggestion).suggestion == hold.suggestion


def test_a_slug_of_digits_and_a_number_each_reach_their_own_project(site, sdk, lead, floods):
    number = floods[0]
    for slug in (str(number), "007"):
        join(make_project(slug), "lead", Role.LEAD)
    headers = {"Authorization": f"Token {create_token(OPERATOR, lead)}"}
    for slug in (str(number), "007"):
        assert httpx.get(f"{site}/api/projects/{slug}/", headers=headers).json()["slug"] == slug
    assert sdk.projects.get(id=number).title == "Floods"
    assert sdk.projects.get(id=number_of(Project.objects.get(slug="007"))).title == "007"
    assert refusal(sdk.projects.get, id=7)[0] == 404
