"""A backup that a released version wrote, with all five kinds and a release, restores whole."""

import hashlib
import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

STORED = Path(__file__).parents[1] / "stored"
BACKUP = STORED / "0002-backup.zip"
RELEASE = "a8eb7598f05f27b72de4e32d416b67e7174f604eda5c8b0dfd573b7ae227cc11"


def test_every_row_export_and_release_comes_back(installation, tmp_path):
    installation.run("restore", BACKUP)

    with zipfile.ZipFile(BACKUP) as archive, closing(sqlite3.connect(installation.home / "crisismark.sqlite3")) as db:
        for label in json.loads(archive.read("manifest.json"))["tables"]:
            stored = len(archive.read(f"tables/{label}.jsonl").splitlines())
            (restored,) = db.execute(f'SELECT count(*) FROM "{label.replace(".", "_")}"').fetchone()
            # An upgrade may queue work of its own.
            assert restored >= stored if label == "annotate.job" else restored == stored, label

    for name in ("mentions", "categories", "relevance", "evacuation", "map-links"):
        export = ("export_dataset", f"sample-{name}", "--format", "jsonl", "--identified", "--output", "/dev/stdout")
        assert installation.run(*export).stdout == (STORED / f"0002-{name}.jsonl").read_text()

    installation.run("releases", "sample-map-links", "--download", "v1", "--output", tmp_path / "v1.zip")
    assert hashlib.sha256((tmp_path / "v1.zip").read_bytes()).hexdigest() == RELEASE
