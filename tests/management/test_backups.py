"""What was stored comes back whole: from a released version, from a backup, and on another database."""

import gzip
import json
import sqlite3
import threading
import zipfile
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import httpx
import psycopg
import pytest

from benchmarks.installation import Installation

STORED = Path(__file__).parents[1] / "stored"
EXPORTS = {"mentions": "idrisi-jsonl", "links": "idrisi-lmd"}


@pytest.fixture
def released(installation):
    with closing(sqlite3.connect(installation.home / "crisismark.sqlite3")) as database:
        database.executescript(gzip.decompress((STORED / "0001.sql.gz").read_bytes()).decode())
    return installation


def assert_whole(installation):
    for name, format in EXPORTS.items():
        done = installation.run(
            "export_dataset", f"sample-{name}", "--format", format, "--identified", "--output", "/dev/stdout"
        )
        assert done.stdout == (STORED / f"0001-{name}.jsonl").read_text()
    assert json.loads(installation.run("agreement", "sample-mentions", "--json").stdout)["span_f1"] == 0.8


def rows_by_table(database, tables):
    return {table: database.execute(f'SELECT count(*) FROM "{table}"').fetchone()[0] for table in tables}


def answer(client):
    (item,) = client.post("next/", json={}).json()["items"]
    client.post("answers/", json={"key": "k", "item": item["id"], "answer": {"spans": []}}).raise_for_status()


def api_of(server):
    address = f"{server.url}/api/projects/sample-mentions/"
    return httpx.Client(base_url=address, headers={"Authorization": "Token stored"}, timeout=60)


def test_a_released_installation_opens_whole_and_moves_to_postgresql(released, postgresql):
    with closing(sqlite3.connect(released.home / "crisismark.sqlite3")) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        tables = [name for name in tables if name.startswith("annotate_") and name != "annotate_change"]
        before = rows_by_table(database, tables)
        released.run("move_to_postgresql", postgresql)
        assert rows_by_table(database, tables) == before
    with psycopg.connect(postgresql) as database:
        assert rows_by_table(database, tables) == before
    assert_whole(released)

    refused = replace(released, env={"CRISISMARK_DATABASE_URL": postgresql}).run("list_posts", "x", check=False)
    assert "CRISISMARK_SECRET" in refused.stderr
    secret = (released.home / "secret").read_text()
    moved = replace(released, env={"CRISISMARK_DATABASE_URL": postgresql, "CRISISMARK_SECRET": secret})
    assert_whole(moved)
    with moved.serving("--no-workers") as server, api_of(server) as client:
        answer(client)
    assert "in use" in released.run("move_to_postgresql", postgresql, check=False).stderr


def test_a_backup_made_while_someone_labels_is_of_one_moment(released, tmp_path):
    (released.home / "files" / "models").mkdir(parents=True)
    (released.home / "files" / "models" / "head.npz").write_bytes(b"kept")
    backup, finished = tmp_path / "backup.zip", threading.Event()
    with released.serving("--no-workers") as server, api_of(server) as client:
        saved = client.get("answers/").json()["answers"][0]

        def revise():
            for number in count(1):
                sent = {
                    "key": f"r{number}",
                    "item": saved["item"]["id"],
                    "answer": saved["answer"],
                    "flag": str(number),
                }
                client.post("answers/", json=sent | {"revision": saved["revision"] + number}).raise_for_status()
                if finished.is_set():
                    return

        labeller = threading.Thread(target=revise)
        labeller.start()
        released.run("backup", backup)
        finished.set()
        labeller.join()

    restored = Installation(tmp_path / "restored")
    restored.run("restore", backup)
    assert_whole(restored)
    for name in ("secret", "files/models/head.npz"):
        assert (restored.home / name).read_bytes() == (released.home / name).read_bytes()
    with closing(sqlite3.connect(restored.home / "crisismark.sqlite3")) as database:
        (revision,) = database.execute(
            "SELECT revision FROM annotate_annotation WHERE id = ?", [saved["id"]]
        ).fetchone()
        kept = database.execute("SELECT count(*) FROM annotate_revision WHERE annotation_id = ?", [saved["id"]])
        assert kept.fetchone()[0] == revision > saved["revision"]


@pytest.mark.parametrize(
    ("migration", "member", "cause"),
    [("0001_initial", "files/../../escaped", "outside its folder"), ("9999_later", "files/a", "later version")],
)
def test_a_backup_that_cannot_be_restored_is_refused_with_the_cause(installation, tmp_path, migration, member, cause):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.writestr(
            "manifest.json", json.dumps({"format": 1, "migrations": [["annotate", migration]], "tables": {}})
        )
        archive.writestr("secret", "s" * 50)
        archive.writestr(member, "x")
    assert cause in installation.run("restore", tmp_path / "backup.zip", check=False).stderr
    assert not list(tmp_path.rglob("escaped"))


def test_production_settings_pass_djangos_deployment_check(installation):
    public = replace(installation, env={"CRISISMARK_URL": "https://label.example.org", "DJANGO_ALLOW_ASYNC_UNSAFE": ""})
    assert "no issues (0 silenced)" in public.run("check", "--deploy", "--fail-level", "WARNING").stdout
