import json
from io import StringIO

import pytest
from django.core.management import call_command

from annotate.errors import Refused
from annotate.models import Job
from annotate.queries.models import serving_version
from tests.scenes import add_posts, answer_next, join

LESSONS = ["boats needed at pandanad", "pandanad is under water", "no power in pandanad yet"]


def command(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def labelled(number, text, name="pandanad"):
    mention = {"text": name, "type": "City/town", "start_offset": text.index(name)}
    return {
        "tweet_id": str(number),
        "text": text,
        "location_mentions": [mention | {"end_offset": text.index(name) + len(name)}],
    }


def test_predict_writes_each_post_in_order_and_changes_nothing(project, tmp_path):
    rows = [
        labelled(9, "@nadia 🌊 Flood in Derna", "Derna"),
        {"tweet_id": "2", "text": "Stay safe", "location_mentions": []},
    ]
    posts = write_lines(tmp_path / "in.jsonl", [{**row, "user_id": "77", "location_mentions": []} for row in rows * 2])
    command("predict", project.slug, posts, "--output", tmp_path / "out.jsonl", "--event", "Derna")
    assert read_lines(tmp_path / "out.jsonl") == [row | {"crisismark_model": 0} for row in rows * 2]
    assert not (project.items.exists() or project.versions.exists() or project.events.exists() or Job.objects.exists())


def test_predict_refuses_a_bad_row_and_writes_nothing(project, tmp_path):
    posts = write_lines(tmp_path / "in.jsonl", [{"id": "1", "text": "Derna"}, {"id": "2"}])
    with pytest.raises(Refused, match="Line 2"):
        command("predict", project.slug, posts, "--output", tmp_path / "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


def test_train_makes_again_a_head_that_was_lost(project, tmp_path):
    add_posts(project, LESSONS[0])
    answer_next(join(project, "ann"), "pandanad")
    assert "learned from 1 post." in command("train", project.slug)
    version = serving_version(project)
    version.file.storage.delete(version.file.name)
    predict = [
        "predict",
        project.slug,
        write_lines(tmp_path / "in", [labelled(1, LESSONS[0])]),
        "--output",
        tmp_path / "out",
    ]
    with pytest.raises(Refused, match="crisismark train"):
        command(*predict)
    command("train", project.slug)
    assert "1 post" in command(*predict)


def test_train_beside_a_server_returns_when_the_model_is_serving(installation, tmp_path):
    lessons = write_lines(tmp_path / "train.jsonl", [labelled(*each) for each in enumerate(LESSONS)])
    expected = labelled(7, "food reached pandanad today")
    installation.run("create_project", "floods", "--kind", "mentions")
    with installation.serving():
        installation.run("import_posts", "floods", lessons)
        assert "learned from 3 posts" in installation.run("train", "floods").stdout
        installation.run("predict", "floods", write_lines(tmp_path / "in", [expected]), "--output", tmp_path / "out")
    (line,) = read_lines(tmp_path / "out")
    assert line.pop("crisismark_model") > 0
    assert line == expected


def test_simulate_prints_a_curve_on_a_real_event(shared_data, tmp_path):
    rows = read_lines(shared_data / "idrisi/lmr/en/maryland_floods_2018/train.jsonl")
    files = ["--pool", write_lines(tmp_path / "pool", rows[:120]), "--test", write_lines(tmp_path / "test", rows[-80:])]
    curve = json.loads(command("simulate", "--kind", "mentions", *files, "--budget", 30, "--json"))["curve"]
    assert [point["labels"] for point in curve] == [25, 30]
    assert curve[-1]["score"] > 0.83


def test_simulate_refuses_a_file_with_no_labels(tmp_path):
    posts = write_lines(tmp_path / "posts", [{"id": "1", "text": "Derna"}])
    with pytest.raises(Refused, match="No post in it has mentions labels"):
        command("simulate", "--kind", "mentions", "--pool", posts, "--test", posts)
