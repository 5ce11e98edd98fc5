import pytest
from django.utils import timezone

from annotate.actions.handing import next_items
from annotate.actions.labels import set_labels
from annotate.actions.locking import wake_model
from annotate.actions.people import set_excluded
from annotate.actions.projects import configure
from annotate.jobs.running import run_job
from annotate.models import Item, Role, Worker
from annotate.queries.access import OPERATOR
from annotate.queries.models import serving_version
from annotate.queries.status import model_status
from annotate.tasks import refresh, trainer
from annotate.tasks.predict import serving_learner
from learning.mentions.tagger import MentionLearner
from tests.models import encoder, names
from tests.scenes import add_posts, answer_next, join, make_project, marks, run_jobs, send

LESSONS = ["boats needed at pandanad", "pandanad is under water", "no power in pandanad yet"]
UNSEEN = "food reached pandanad today"


@pytest.fixture(autouse=True)
def _new_worker(monkeypatch):
    monkeypatch.setattr(refresh, "_trainers", {})
    monkeypatch.setattr("annotate.tasks.learners._encoders", {"dslim/distilbert-NER": encoder()})


@pytest.fixture
def ann(project):
    return join(project, "ann")


def run_once(project):
    assert run_job(project.jobs.get(name="refresh").pk)


def suggestion(item):
    item.refresh_from_db()
    return [(span["text"], span["type"]) for span in item.suggestion["spans"]]


def queue(project):
    return list(project.items.filter(rank__isnull=False).order_by("rank"))


def label_lessons(project, member):
    add_posts(project, *LESSONS)
    return [answer_next(member, "pandanad") for _ in LESSONS]


def start_worker():
    Worker.objects.create(name="worker", queue="fast", seen_at=timezone.now())


def test_items_are_served_before_any_model_and_later_posts_get_their_turn(project, ann):
    (first,) = add_posts(project, "Stay safe everyone")
    assert answer_next(ann).item == first
    add_posts(project, "please send rice")
    run_jobs("refresh")
    (late,) = add_posts(project, "Flood in Derna")
    run_jobs("refresh")
    (hold,) = next_items(ann).holds
    assert (hold.item, hold.reason, hold.suggestion) == (late, "ranked", marks("Flood in Derna", "Derna"))


def test_a_new_model_reorders_the_queue_and_a_labelled_item_never_returns(project, ann):
    text = "Kuttanad Mill is shut, and Kuttanad Mill is wet. Avoid Kuttanad Mill"
    p, q, r = add_posts(project, text, "Rain at Kuttanad Mill today", "Help Aluva now")
    run_jobs("refresh")
    assert queue(project) == [p, q, r]
    assert next_items(ann).holds[0].item == p
    spans = [{"start": at, "end": at + 13, "text": "Kuttanad Mill", "type": "CITY"} for at in (0, 27, 55)]
    send(ann, p, {"spans": spans})
    run_jobs("refresh")
    assert queue(project) == [r, q]
    assert [answer_next(ann).item for _ in range(2)] == [r, q]
    run_jobs("refresh")
    assert not next_items(ann).holds


def test_a_deleted_span_stays_deleted_after_a_retrain(project, ann):
    (item,) = add_posts(project, "Flood in Libya")
    run_jobs("refresh")
    annotation = answer_next(ann)
    run_jobs("refresh")
    annotation.refresh_from_db()
    assert serving_version(project).examples == 1
    assert annotation.answer == Item.objects.get().decision.answer == {"spans": []}
    assert suggestion(item) == [("Libya", "CTRY")]


def test_an_item_handed_out_before_its_suggestion_gets_one_and_then_keeps_it(project, ann, monkeypatch):
    (item,) = add_posts(project, "Flood in Derna")
    choices = MentionLearner.choices
    monkeypatch.setattr(MentionLearner, "choices", lambda *given: next_items(ann) and choices(*given))
    run_once(project)
    item.refresh_from_db()
    assert (item.state, item.rank) == ("started", None)
    (hold,) = next_items(ann).holds
    assert hold.suggestion == item.suggestion == marks("Flood in Derna", "Derna")

    bob = join(project, "bob")
    add_posts(project, "Derna is dry")
    answer_next(bob)
    run_jobs("refresh")
    assert serving_version(project) != hold.version
    assert next_items(ann).holds[0].version == Item.objects.get(pk=item.pk).version == hold.version


def test_a_first_answer_with_no_suggestion_leaves_none_for_later_opinions(db):
    project = make_project(overlap=2)
    add_posts(project, "Flood in Derna")
    first, second = join(project, "a"), join(project, "b")
    next_items(second)
    answer_next(first, "Derna")
    run_jobs("refresh")
    assert next_items(second).holds[0].suggestion is None


def test_answers_are_learned_and_so_are_their_edits(project, ann):
    annotations = label_lessons(project, ann)
    (item,) = add_posts(project, UNSEEN)
    run_jobs("refresh")
    assert suggestion(item) == [("pandanad", "CITY")]
    for annotation in annotations:
        send(ann, annotation.item, {"spans": []})
    run_jobs("refresh")
    assert suggestion(item) == []


def test_an_excluded_annotators_answers_are_forgotten(project, ann):
    label_lessons(project, ann)
    (item,) = add_posts(project, UNSEEN)
    run_jobs("refresh")
    set_excluded(OPERATOR, ann, True)
    run_jobs("resettle", "refresh")
    assert (suggestion(item), serving_version(project).examples) == ([], 0)


def test_audit_items_are_never_trained_on(db):
    project = make_project(audit_share=1)
    label_lessons(project, join(project, "ann"))
    (item,) = add_posts(project, UNSEEN)
    run_jobs("refresh")
    assert (suggestion(item), serving_version(project).examples) == ([], 0)


def test_a_removed_label_leaves_every_suggestion(project, monkeypatch):
    items = add_posts(project, "Aid reaches Libya", "Floods hit Pakistan", "Storm nears Haiti")
    run_jobs("refresh")
    set_labels(OPERATOR, project, [label for label in project.labels if label["code"] != "CTRY"])
    monkeypatch.setattr("annotate.tasks.sweep.PAGE", 1)
    run_once(project)
    assert "CTRY" not in str(list(project.items.values_list("suggestion")))
    run_jobs("refresh")
    assert [len(suggestion(item)) for item in items] == [1, 1, 1]


def test_a_restart_resumes_from_the_stored_head(project, ann):
    label_lessons(project, ann)
    run_jobs("refresh")
    version = serving_version(project)
    refresh._trainers.clear()
    (item,) = add_posts(project, UNSEEN)
    run_jobs("refresh")
    assert (suggestion(item), serving_version(project)) == ([("pandanad", "CITY")], version)


def test_a_new_answer_is_learned_ahead_of_a_backlog_and_nothing_is_lost(project, ann, monkeypatch):
    label_lessons(project, ann)
    run_jobs("refresh")
    refresh._trainers.clear()
    add_posts(project, "Shelters fill as people flee from Florence")
    answer_next(ann)
    monkeypatch.setattr(trainer, "SHORT_SLICE", 0)
    run_once(project)
    assert len(refresh._trainers[project.pk].backlog) == len(LESSONS)
    learner = serving_learner(project)
    assert names(learner, "Shelters fill as people flee from Florence") == []
    assert names(learner, UNSEEN) == ["pandanad"]


@pytest.mark.django_db(transaction=True)
def test_only_the_last_heads_are_kept(project, ann, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    for _ in add_posts(project, *LESSONS, UNSEEN, "Flood in Derna"):
        answer_next(ann)
        run_jobs("refresh")
    kept = [version.file.path for version in project.versions.order_by("-number")[:3]]
    assert sorted(map(str, tmp_path.rglob("*.npz"))) == sorted(kept)
    assert project.versions.exclude(file="").count() == 3 < project.versions.count()


def test_when_a_trainer_raises_the_lead_sees_it_and_labelling_goes_on(project, ann, monkeypatch):
    lead = join(project, "lea", Role.LEAD)
    add_posts(project, "Flood in Derna", "Aid reaches Libya")
    start_worker()
    run_jobs("refresh")
    with monkeypatch.context() as patch:
        patch.setattr(MentionLearner, "fit", lambda *_, **__: 1 / 0)
        answer_next(ann)
        run_jobs("refresh")
    assert "ZeroDivisionError" in model_status(lead)["message"]
    (hold,) = next_items(ann).holds
    assert (hold.version.number, len(hold.suggestion["spans"])) == (1, 1)
    wake_model(project)
    run_jobs("refresh")
    assert (model_status(lead)["state"], serving_version(project).examples) == ("ready", 1)


def test_when_the_model_is_unavailable_the_lead_sees_why_and_labelling_goes_on(project, ann, tmp_path):
    lead = join(project, "lea", Role.LEAD)
    configure(OPERATOR, project, encoder=str(tmp_path))
    add_posts(project, "Flood in Derna")
    start_worker()
    run_jobs("refresh")
    assert answer_next(ann, "Derna").suggestion is None
    run_jobs("refresh")
    assert f"The model {tmp_path} is unavailable" in model_status(lead)["message"]


def test_a_project_with_nothing_to_label_takes_short_turns_while_another_waits(project, ann, monkeypatch):
    label_lessons(project, ann)
    run_jobs("refresh")
    refresh._trainers.clear()
    monkeypatch.setattr(trainer, "SHORT_SLICE", 0)
    monkeypatch.setattr(trainer, "LONG_SLICE", 60)
    other = make_project("other")
    add_posts(other, UNSEEN)
    wake_model(other)
    wake_model(project)
    run_once(project)
    assert len(refresh._trainers[project.pk].backlog) == len(LESSONS) - 1
    run_jobs("refresh")
    assert not refresh._trainers[project.pk].backlog
