"""With real processes: the command, and the training program that it starts."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from safetensors import safe_open

from annotate.actions.tuning import configure_tuning
from annotate.errors import Refused
from annotate.queries.access import OPERATOR
from annotate.queries.tuning import serving_model
from annotate.tasks.train import tune
from tests.tuning import UNSEEN, decide, rows, tiny_base, tiny_encoder, tiny_project, write_rows

PATIENCE = 300


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_a_fine_tune_that_is_killed_resumes_and_leaves_the_serving_model_alone(installation, tmp_path):
    def query(statement):
        with closing(sqlite3.connect(installation.home / "crisismark.sqlite3", timeout=30)) as database, database:
            return database.execute(statement).fetchall()

    def predicted():
        installation.run("predict", "new", unseen, "--output", tmp_path / "out")
        return (tmp_path / "out").read_text()

    unseen = write_rows(tmp_path / "unseen.jsonl", [{"id": "1", "text": UNSEEN}])
    for slug in ("past", "new"):
        installation.run("create_project", slug, "--kind", "mentions", "--encoder", tiny_encoder())
    installation.run("import_posts", "past", write_rows(tmp_path / "past.jsonl", rows(3000)))
    installation.run("models", "new", "--base", tiny_base(), "--learn-from", "past")

    environment = os.environ | {"CRISISMARK_HOME": str(installation.home)}
    with subprocess.Popen([*installation.program, "train", "new", "--deep"], env=environment) as command:
        try:
            wait_for(lambda: query("SELECT 1 FROM annotate_tunedmodel WHERE checkpoint != ''"))
        finally:
            command.kill()
    ((checkpoint, state, serving),) = query("SELECT checkpoint, state, serving FROM annotate_tunedmodel")
    ((total,),) = query("SELECT total FROM annotate_job WHERE name = 'tune_encoder'")
    with safe_open(installation.home / "files" / checkpoint, "numpy") as tensors:
        kept = int(tensors.get_tensor("done"))
    assert kept > 0
    assert not total or kept < total
    assert (state, serving, query("SELECT * FROM annotate_modelversion")) == ("training", False, [])
    assert '"qwzrtk"' not in predicted()

    # Every step that the second run reports is recorded, and the wait for a silent worker is cut short.
    query("CREATE TABLE steps (done)")
    query(
        "CREATE TRIGGER stepped AFTER UPDATE OF done ON annotate_job "
        "WHEN new.activity = 'Fine-tuning' AND new.done != old.done BEGIN INSERT INTO steps VALUES (new.done); END"
    )
    query("UPDATE annotate_job SET seen_at = '2000-01-01'")
    assert "Fine-tune 1: " in installation.run("train", "new", "--deep").stdout
    assert query("SELECT min(done) FROM steps")[0][0] > kept
    assert '"qwzrtk"' in predicted()


def test_a_base_that_cannot_be_loaded_is_named(db, tmp_path):
    project = tiny_project()
    with pytest.raises(Refused, match="neither a folder"):
        configure_tuning(OPERATOR, project, base=str(tmp_path / "absent"))
    configure_tuning(OPERATOR, project, base=str(tmp_path))
    decide(project, rows(150))
    with pytest.raises(Refused, match=f"Fine-tuning {tmp_path} failed. .*config"):
        tune(project, lambda job: None)
    assert serving_model(project) is None
