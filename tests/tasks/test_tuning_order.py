import pytest
from django.utils import translation

from annotate.actions import tuning
from annotate.jobs.running import run_job
from annotate.models import Queue, TunedModel, Worker
from annotate.queries.access import OPERATOR
from annotate.queries.curriculum import material_for, parent_for
from annotate.queries.tuning import JOB, base_choice
from annotate.tasks import tune_encoder
from tests.scenes import make_project
from tests.tuning import decide, rows, tiny_project


@pytest.mark.parametrize(("staffed", "order"), [(True, ["past", "new"]), (False, ["new"])])
def test_a_worker_first_finishes_the_fine_tune_that_this_one_can_take_over(db, monkeypatch, staffed, order):
    if staffed:
        Worker.objects.create(name="here", queue=Queue.HEAVY, seen_at="2100-01-01T00:00Z")
    past, new = decide(tiny_project("past"), rows(150)), tiny_project("new")
    tuning.tick_past_projects(OPERATOR, new, [past])
    tuning.tick_past_projects(OPERATOR, past, [new])  # Each may learn from the other.
    for project in (new, past):
        tuning.start_tuning(OPERATOR, project)
    finished = []
    monkeypatch.setattr(tune_encoder._Run, "finish", lambda run: finished.append(run._model.project.slug))
    run_job(new.jobs.get(name=JOB).pk)
    assert finished == order


@pytest.mark.parametrize(
    ("state", "file", "taken"),
    [("no-better", "kept.zip", True), ("no-better", "", False), ("better", "kept.zip", False)],
)
def test_a_past_projects_rejected_model_is_gone_on_from_but_not_one_that_was_rolled_back(db, state, file, taken):
    past, new = make_project("past"), make_project("new")
    tuning.tick_past_projects(OPERATOR, new, [past])
    made = {"number": 1, "name": "past-1", "decided": 0, "data": [], "choice": base_choice(past)}
    model = TunedModel.objects.create(project=past, state=state, model=file, **made)
    with translation.override("ar"):  # The stored choice of base is no text for readers.
        assert parent_for(material_for(new)) == (model if taken else None)
    assert parent_for(material_for(past)) is None
