import io
import json
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from annotate.actions import tuning
from annotate.actions.people import remove_member
from annotate.errors import Forbidden, Refused
from annotate.jobs.scheduling import enqueue
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.models import Decision, Item, Project, Queue, Role, TunedModel, Worker
from annotate.queries.access import OPERATOR
from annotate.queries.curriculum import material_for, used_to_choose
from annotate.queries.models import serving_version
from annotate.queries.tuning import JOB, past_projects, serving_model
from annotate.tasks import contest, refresh, tune_encoder, tuning_plan
from annotate.tasks.learners import open_learner
from annotate.tasks.predict import serving_learner
from inference.tuning import process
from inference.tuning.plan import Plan
from tests.models import suggested
from tests.scenes import add_posts, join, marks, run_jobs
from tests.tuning import OPENINGS, UNSEEN, carry_out_here, decide, rows, tiny_base, tiny_encoder, tiny_project

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def plans(monkeypatch):
    """Each that was carried out. `meanwhile` happens while it trains."""

    class Plans(list):
        meanwhile = staticmethod(lambda: None)

    def carry_out(folder, threads, go_on):
        made.append(Plan.read(folder))
        made.meanwhile()
        return carry_out_here(folder, threads, go_on)

    made = Plans()
    monkeypatch.setattr(tune_encoder, "carry_out", carry_out)
    monkeypatch.setattr(refresh, "_trainers", {})
    return made


@pytest.fixture
def past():
    return decide(tiny_project("past"), rows(150))


@pytest.fixture
def new(past):
    """It has no label of its own, so a fine-tune is sure to be better than what it has."""
    project = tiny_project("new")
    add_posts(project, UNSEEN)
    join(past, "lead", Role.LEAD)
    tuning.tick_past_projects(join(project, "lead", Role.LEAD).user, project, [past])
    return project


def run(*arguments):
    call_command(*map(str, arguments), stdout=(said := io.StringIO()))
    return said.getvalue()


def stored(model):
    return [name for name in default_storage.listdir("tuned")[1] if name.startswith(model.name)]


def test_a_new_event_is_pre_labelled_from_a_past_one_and_can_be_rolled_back(new, tmp_path):
    assert "It serves." in run("train", "new", "--deep")
    model = serving_model(new)
    assert model.score > model.rival_score + 0.2
    assert suggested(serving_learner(new), UNSEEN) == [("qwzrtk", "DIST")]
    assert new.items.get().suggestion["spans"]
    assert len(stored(model)) == 2, "The plan, which holds posts, and the checkpoint are gone."
    assert "no decisions that are new" in run("train", "new", "--deep")

    run("models", "new", "--serve", 0, "--download", 1, "--output", tmp_path / "model.zip")
    assert (serving_version(new).encoder, suggested(serving_learner(new), UNSEEN)) == (tiny_encoder(), [])
    assert "1. Serving" in run("models", "new", "--serve", 1)
    assert suggested(serving_learner(new), UNSEEN)

    from transformers import pipeline

    ZipFile(tmp_path / "model.zip").extractall(tmp_path / "model")
    card = (tmp_path / "model/README.md").read_text()
    assert f"| past | past | {model.examples} |" in card
    assert f"{model.score:.3f}" in card
    assert tiny_encoder().rpartition("/")[0] not in card
    tagger = pipeline("token-classification", str(tmp_path / "model"), aggregation_strategy="first")
    assert [(found["word"], found["entity_group"]) for found in tagger(UNSEEN)] == [("qwzrtk", "DIST")]


def test_an_update_goes_on_from_the_last_model_and_one_that_is_no_better_does_not_serve(new, plans, monkeypatch):
    run("train", "new", "--deep")
    first = serving_model(new)
    decide(new, rows(20, seed=1))
    monkeypatch.setattr(contest._Trial, "score", lambda trial, learner: 0.9)
    assert "It does not serve." in run("train", "new", "--deep")
    second = new.tuned_models.get(number=2)
    assert (second.parent, second.replayed, serving_model(new)) == (first, first.examples, first)
    assert 10 < second.new <= 20
    assert len(plans[1].lessons) == 2 * second.new + second.replayed
    with pytest.raises(Refused, match="cannot serve"):
        tuning.serve_model(OPERATOR, new, 2)


def test_the_float_graph_serves_where_int8_costs_accuracy(new, monkeypatch):
    scores = iter([0.5, 0.8, 0.9])  # The rival, int8 and float.
    monkeypatch.setattr(contest._Trial, "score", lambda trial, learner: next(scores))
    run("train", "new", "--deep")
    model = serving_model(new)
    assert (model.int8, model.score) == (False, 0.9)
    assert [name for name in ZipFile(model.encoder.open()).namelist() if "onnx" in name] == ["encoder.onnx"]
    assert suggested(serving_learner(new), UNSEEN)


def test_a_past_projects_model_is_taken_over_with_no_training(new, past, plans):
    run("train", "new", "--deep")
    newer = tiny_project("newer")
    tuning.configure_tuning(OPERATOR, newer, automatic=True)
    tuning.tick_past_projects(OPERATOR, newer, [new, past])
    run_jobs(JOB)
    assert (plans[1].lessons, serving_model(newer).parent) == ([], serving_model(new))
    assert suggested(serving_learner(newer), UNSEEN)


def test_a_model_is_not_taken_over_if_it_learned_from_a_project_that_is_not_ticked(new, past):
    run("train", "new", "--deep")
    decide(new, rows(100, seed=1))
    newer = tiny_project("newer")
    tuning.tick_past_projects(OPERATOR, newer, [new])
    run("train", "newer", "--deep")
    assert serving_model(newer).parent is None
    with pytest.raises(Forbidden):
        tuning.download_model(join(new, "colleague", Role.LEAD).user, new, 1)

    tuning.forget_project(past)
    assert (serving_model(new), stored(new.tuned_models.get())) == (None, [])
    assert serving_model(newer)


def test_audit_items_held_out_ones_and_a_models_own_are_never_taught(past, plans):
    items = list(past.items.order_by("pk"))
    audit, derived = items[:10], items[10:20]
    Item.objects.filter(pk__in=[item.pk for item in audit]).update(audit=True)
    Decision.objects.filter(item__in=derived).update(method=Decision.Method.PROPAGATED)
    copies = tiny_project("copies")
    tuning.tick_past_projects(OPERATOR, past, [decide(copies, rows(150))])
    Decision.objects.filter(item__project=copies, item__post__text__in=[one.post.text for one in derived]).delete()
    run("train", "past", "--deep")
    taught = {" ".join(lesson.words) for lesson in plans[0].lessons}
    judges = {item.post.text for item in used_to_choose(past)}
    assert len(judges) >= 5
    assert taught.isdisjoint(judges)
    assert taught | judges == {item.post.text for item in items[20:]}


def test_a_past_project_is_dropped_when_its_lead_loses_it_even_mid_run(new, past, plans):
    lead = past.members.get()
    join(past, "successor", Role.LEAD)
    plans.meanwhile = lambda: remove_member(OPERATOR, lead)
    with pytest.raises(Refused, match="discarded"):
        run("train", "new", "--deep")
    assert (past_projects(new), material_for(new).taught, serving_model(new)) == ([], [], None)
    assert stored(new.tuned_models.get()) == []
    with pytest.raises(Forbidden):
        tuning.tick_past_projects(new.members.get().user, new, [past])


def test_a_cancelled_fine_tune_resumes_with_its_plan_and_checkpoint(new, past, plans):
    plans.meanwhile = lambda: tuning.cancel_tuning(OPERATOR, new)
    with pytest.raises(Refused, match="cancelled"):
        run("train", "new", "--deep")
    assert new.tuned_models.get().checkpoint
    assert serving_model(new) is None
    plans.meanwhile = lambda: None
    run("train", "new", "--deep")
    assert (plans[1], serving_model(new).number) == (plans[0], 1)


def test_another_long_job_does_not_wait_for_a_fine_tune(new, plans, monkeypatch):
    Worker.objects.create(name="here", queue=Queue.HEAVY, seen_at="2100-01-01T00:00Z")
    plans.meanwhile = lambda: enqueue(new, "resettle", Queue.HEAVY)
    states = []
    monkeypatch.setattr(tune_encoder._Run, "_judge", lambda run: states.append(new.jobs.get(name="resettle").state))
    tuning.start_tuning(OPERATOR, new)
    run_jobs(JOB)
    assert states == ["done"]


def test_enough_new_decisions_start_one_unless_the_lead_has_stopped_it(past, monkeypatch):
    monkeypatch.setattr(tuning, "FEWEST_NEW", 200)
    tuning.configure_tuning(OPERATOR, past, automatic=True)

    def states_after(count, seed):
        decide(past, rows(count, seed))
        run_jobs("refresh")
        return list(past.tuned_models.values_list("state", flat=True))

    assert states_after(49, seed=1) == []
    assert states_after(1, seed=2) == ["training"]
    tuning.cancel_tuning(OPERATOR, past)
    assert states_after(200, seed=3) == ["cancelled"]


def test_unlabelled_posts_are_read_first_if_the_lead_asks(new, plans):
    run("models", "new", "--pretrain")
    run("train", "new", "--deep")
    assert (plans[0].unlabelled, serving_model(new).pretrained) == ([UNSEEN], 1)


def test_an_encoder_can_be_fine_tuned_on_any_examples_without_a_trace(monkeypatch, tmp_path):
    monkeypatch.setattr(process, "carry_out", carry_out_here)
    project = Project(kind_name="mentions", labels=IDRISI_TYPES, encoder=tiny_base())
    examples = [
        (row["text"], marks(row["text"], *(one["text"] for one in row["location_mentions"]))) for row in rows(200)
    ]
    learner = open_learner(project, str(tuning_plan.tune_on(project, examples, tmp_path)))
    assert suggested(learner, UNSEEN) == [("qwzrtk", "CITY")]
    assert not TunedModel.objects.exists()


def test_too_few_decisions_are_explained_and_the_fast_model_still_serves():
    decide(tiny_project(), rows(5))
    assert "too few decisions" in (said := run("train", "floods", "--deep"))
    assert "It learned from 5 posts" in said
    assert not TunedModel.objects.exists()


@pytest.mark.parametrize(
    ("kind", "preset", "codes", "field"),
    [
        ("categories", "humaid", ("caution_and_advice", "sympathy_and_support"), "labels"),
        ("relevance", "", ("relevant", "not_related"), "grade"),
    ],
)
def test_a_classifier_is_fine_tuned_too(kind, preset, codes, field, tmp_path):
    labelled = [
        {"id": row["tweet_id"], "text": row["text"], "label": codes[not row["location_mentions"]]} for row in rows(200)
    ]
    project = tiny_project("new", kind, preset=preset)
    tuning.tick_past_projects(
        OPERATOR, project, [decide(tiny_project("past", kind, preset=preset), labelled, label_column="label")]
    )
    assert "It serves." in run("train", "new", "--deep")
    (tmp_path / "posts.csv").write_text(f"id,text\n1,{UNSEEN}\n2,{OPENINGS[1]} says bcd today\n")
    run("predict", "new", tmp_path / "posts.csv", "--output", tmp_path / "out")
    found = [json.loads(line)[field] for line in (tmp_path / "out").read_text().splitlines()]
    assert found == [[code] if field == "labels" else code for code in codes]


@pytest.mark.parametrize(
    ("cuda", "language", "base"), [(False, "en", "L6"), (False, "zh", "xlm"), (True, "en", "/roberta")]
)
def test_the_default_base_suits_the_language_and_the_machine(project, monkeypatch, cuda, language, base):
    monkeypatch.setattr(tuning_plan, "has_cuda", lambda: cuda)
    project.language = language
    assert base in tuning_plan.base_of(project)
