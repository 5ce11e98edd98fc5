import pytest

from annotate.actions import tuning
from annotate.jobs.running import run_job
from annotate.models import Queue, Worker
from annotate.queries.access import OPERATOR
from annotate.queries.tuning import JOB
from annotate.tasks import tune_encoder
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
