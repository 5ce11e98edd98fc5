"""The silver job and the commands, with real models on synthetic posts."""

import json

import pytest

from annotate.actions.silver import ask_for_silver, withdraw_silver
from annotate.jobs import running
from annotate.models import Certificate
from annotate.queries.access import OPERATOR
from annotate.queries.advice import outcome_of
from annotate.queries.silver import silver_count, silver_of, standing_certificate
from annotate.tasks import refresh
from annotate.tasks import silver as job
from tests import categories, grading, linking, timelines
from tests.linked_files import run
from tests.scenes import add_posts, join, run_jobs
from tests.silver import NOTHING, answer, audit, houston, texts

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _new_worker(monkeypatch):
    monkeypatch.setattr(refresh, "_trainers", {})


@pytest.fixture
def member(project):
    add_posts(project, *texts(50))
    return join(project, "ann")


def ask(project, precision=0.5):
    request = ask_for_silver(OPERATOR, project, precision)
    run_jobs("silver")
    assert not project.jobs.get(name="silver").error
    request.refresh_from_db()
    return request


def silver(project, *options):
    return json.loads(run("silver", project.slug, "--json", *options)[0])


def test_a_lead_collects_the_answers_that_are_asked_for_and_the_rest_becomes_silver(project):
    add_posts(project, *texts(90))
    short = silver(project, "--precision", "60%")["request"]
    assert (short["state"], short["risk"]) == ("short", 0)
    assert silver(project, "--collect", short["more"])["audit_wanted"] == short["more"]
    answer(join(project, "ann"), short["more"])
    copy, late = add_posts(project, project.items.filter(state="fresh").last().post.text, "Rain")

    report = silver(project, "--precision", "0.6")
    assert report["silver"] == 90 - short["more"] + 1
    assert "at least 60% wholly right" in report["promise"]
    found = {one.item: one for one in silver_of(project)}
    assert all(one.answer == houston(item) and one.version for item, one in found.items())
    assert copy in found
    assert late not in found
    run_jobs("refresh")
    assert [item.pk for item in project.items.filter(rank__isnull=False)] == [late.pk]
    assert silver(project, "--withdraw")["silver"] == 0


def test_a_model_that_the_audit_contradicts_labels_nothing(project, member):
    audit(member, 14, lambda item: NOTHING)
    assert ask(project).state == Certificate.State.BEYOND
    assert not silver_count(project)


def test_a_pool_that_is_too_small_to_audit_is_not_blamed_on_the_model(project):
    add_posts(project, *texts(30))
    assert "may take over half of them" in outcome_of(ask(project, 0.9))[1]


def test_each_new_test_of_the_same_answers_is_stricter_and_a_failure_leaves_the_silver(project, member):
    audit(member, 16)
    first, same, other = ask(project), ask(project), ask(project, 0.55)
    assert first.risk == same.risk > other.risk > 0
    assert ask(project, 0.99).threshold is None
    assert standing_certificate(project) == other
    assert silver_count(project) > 20


def test_a_job_that_dies_while_labelling_starts_again_and_a_withdrawn_one_stops(project, member, monkeypatch):
    audit(member, 16)
    store = job._Certification._store

    def after_storing(deed):
        monkeypatch.setattr(job._Certification, "_store", lambda *given: (store(*given), deed()))
        ask_for_silver(OPERATOR, project, 0.5)

    def die():
        raise KeyboardInterrupt

    after_storing(die)
    with pytest.raises(KeyboardInterrupt):
        running.run_job(project.jobs.get(name="silver").pk)
    monkeypatch.setattr(job._Certification, "_store", store)
    run_jobs("silver")
    assert standing_certificate(project).state == Certificate.State.STANDING
    assert silver_count(project) > 20

    after_storing(lambda: withdraw_silver(OPERATOR, project))
    run_jobs("silver")
    assert (standing_certificate(project), silver_count(project)) == (None, 0)


def _categories(folder):
    project = categories.categories_project()
    add_posts(project, *texts(36, ending="and the houses collapsed"))
    return project, lambda item: categories.labels(categories.LOSS)


def _relevance(folder):
    project = grading.relevance_project()
    add_posts(project, *texts(36, ending="for sale"))
    return project, lambda item: {"grade": project.codes[-1]}


def _links(folder):
    project = linking.links_project()
    for number, text in enumerate(texts(36, ending="in Quolmwick")):
        linking.add_named(project, text, event=f"Flood {number}")
    return project, linking.link


def _evacuation(folder):
    project = timelines.evacuation_project()
    timelines.bring(project, folder, [row for number in range(36) for row in timelines.evacuee(f"user{number}")])
    return project, lambda item: timelines.verdict("evacuated")


@pytest.mark.parametrize("scene", [_categories, _relevance, _links, _evacuation])
def test_every_other_kind_has_a_curve_and_silver(scene, tmp_path):
    project, truth = scene(tmp_path)
    member = join(project, "ann")
    answer(member, 6, truth)
    audit(member, 14, truth)
    curve = json.loads(run("advise", project.slug, "--json")[0])["curve"]
    assert [point["labels"] for point in curve] == [0, 6]
    assert curve[-1]["right"] == 1
    assert silver(project, "--precision", "50")["silver"] > 0
    assert all(project.kind.compare(one.answer, truth(one.item)).identical for one in silver_of(project))
