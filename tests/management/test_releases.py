import io
import json

import pytest
from django.core.management import call_command

from annotate.actions.backups import back_up
from annotate.errors import Refused
from tests.files import jsonl, load
from tests.releases import downloaded, rows, unpacked


def run(*arguments):
    call_command(*map(str, arguments), stdout=(said := io.StringIO()))
    return said.getvalue()


def test_a_restored_backup_gives_the_same_release_bytes(transactional_db, project, installation, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "stored"
    load(project, tmp_path, jsonl(*rows(range(10))))
    assert "10 gold" in run("release", "floods", "v1", "--output", tmp_path / "first.zip")
    back_up(tmp_path / "backup.zip")
    installation.run("restore", tmp_path / "backup.zip")
    installation.run("releases", "floods", "--download", "v1", "--output", tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == (tmp_path / "first.zip").read_bytes()
    assert len(unpacked((tmp_path / "again.zip").read_bytes())) == 20


def test_releases_are_listed_compared_and_withdrawn_by_command(project, tmp_path):
    for name, numbers in [("v1", [0]), ("v2", [1])]:
        load(project, tmp_path, jsonl(*rows(numbers)))
        run("release", "floods", name, "--licence", "CC0")
    assert "added 1: - => Derna (CITY)" in run("releases", "floods", "--diff", "v1", "v2")
    assert json.loads(run("releases", "floods", "--diff", "v1", "v2", "--json"))["added"] == 1
    assert "Licence: CC0" in run("releases", "floods", "--card", "v2")
    run("releases", "floods", "--download", "v2", "--ids-only", "--output", tmp_path / "ids.zip")
    assert (tmp_path / "ids.zip").read_bytes() == downloaded(project.releases.get(name="v2"), ids_only=True)
    assert "Release v2 of floods" in run("erase_author", "floods", "poster1", "--dry-run")
    assert "withdrawn" not in run("releases", "floods")
    assert "Release v2 of floods is withdrawn." in run("erase_author", "floods", "--post", "1")
    assert [line.split()[3] for line in run("releases", "floods").splitlines()] == ["withdrawn,", "ready,"]


def test_a_hugging_face_export_is_a_new_folder_and_replaces_nothing(project, tmp_path):
    load(project, tmp_path, jsonl(*rows([0])))
    asked = ("export_dataset", "floods", "--format", "huggingface", "--output", tmp_path / "hub")
    run(*asked)
    assert json.loads((tmp_path / "hub/data/train.jsonl").read_text())["id"] == "0"
    with pytest.raises(Refused, match="exists already"):
        run(*asked)
