import sys
import types

import pytest
from django.db import OperationalError
from django.utils import timezone

from annotate.errors import Refused
from annotate.jobs.broker import broker
from annotate.jobs.running import hand_back, run_job
from annotate.jobs.scheduling import MAX_CRASHES, PRESUMED_DEAD, enqueue, recover
from annotate.models import Job, Project, Queue


@pytest.fixture
def job_with(project, monkeypatch):
    def define(body):
        monkeypatch.setitem(sys.modules, "annotate.tasks.trial", types.SimpleNamespace(run=body))
        return enqueue(project, "trial", Queue.HEAVY)

    return define


def fall_silent(job):
    Job.objects.filter(pk=job.pk).update(state=Job.State.RUNNING, seen_at=timezone.now() - 2 * PRESUMED_DEAD)
    recover(Queue.HEAVY, lost_rings=False)
    job.refresh_from_db()


def test_requests_share_a_run_and_one_made_during_it_brings_another(project, job_with):
    runs = []

    def body(attempt):
        runs.append(attempt)
        assert not run_job(job.pk), "a running job cannot be claimed"
        if len(runs) == 1:
            enqueue(project, "trial", Queue.HEAVY)

    job = job_with(body)
    assert enqueue(project, "trial", Queue.HEAVY) == job
    assert [run_job(job.pk) for _ in range(3)] == [True, True, False]
    job.refresh_from_db()
    assert (job.state, job.error) == (Job.State.DONE, "")


@pytest.mark.parametrize(("error", "shown"), [(Refused("No text."), "No text."), (KeyError(7), "KeyError: 7")])
def test_a_failure_is_kept_until_a_run_succeeds(project, job_with, error, shown):
    errors = [error]

    def body(attempt):
        if errors:
            raise errors.pop()

    run_job(job_with(body).pk)
    assert Job.objects.values_list("state", "error").get(name="trial") == (Job.State.FAILED, shown)
    job = enqueue(project, "trial", Queue.HEAVY)
    assert job.error == shown
    run_job(job.pk)
    assert Job.objects.values_list("state", "error").get(name="trial") == (Job.State.DONE, "")


def test_an_attempt_that_was_presumed_dead_publishes_nothing(project, job_with):
    def body(attempt):
        fall_silent(job)
        with attempt.publishing():
            Project.objects.update(name="overwritten")

    job = job_with(body)
    run_job(job.pk)
    assert Project.objects.get().name == project.name
    assert Job.objects.get(pk=job.pk).state == Job.State.QUEUED


def test_a_job_that_keeps_killing_its_worker_is_given_up(job_with):
    job = job_with(None)
    states = []
    for _ in range(MAX_CRASHES):
        fall_silent(job)
        states.append(job.state)
    assert states == [Job.State.QUEUED] * (MAX_CRASHES - 1) + [Job.State.FAILED]
    assert "worker died" in job.error


def test_a_lost_ring_is_repeated(job_with):
    runs = []
    job_with(runs.append)
    huey, _ = broker(Queue.HEAVY)
    huey.flush()
    recover(Queue.HEAVY, lost_rings=True)
    huey.execute(huey.dequeue())
    assert len(runs) == 1


def test_a_worker_that_is_stopped_gives_its_job_back_at_once(job_with):
    job = job_with(lambda attempt: hand_back())
    run_job(job.pk)
    assert Job.objects.values_list("state", "crashes").get(pk=job.pk) == (Job.State.QUEUED, 0)


@pytest.mark.race
def test_a_job_that_loses_the_database_is_taken_back(transactional_db, job_with):
    errors = [OperationalError("the disk is full")]

    def body(attempt):
        if errors:
            raise errors.pop()

    job = job_with(body)
    run_job(job.pk)
    assert Job.objects.get(pk=job.pk).state == Job.State.RUNNING
    fall_silent(job)
    assert run_job(job.pk)
    assert Job.objects.values_list("state", "error").get(pk=job.pk) == (Job.State.DONE, "")
