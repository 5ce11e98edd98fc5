import json
from io import StringIO

import pytest
from django.core.management import call_command

from learning.evacuation.synthetic.authors import simulate_authors
from learning.evacuation.synthetic.files import write_csv
from tests.scenes import run_jobs
from tests.timelines import evacuation_project, evacuee, stayer, write_posts

pytestmark = pytest.mark.django_db


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def synthetic(path, count, seed):
    write_csv(path, simulate_authors(count, seed, posts=20))
    return path


def test_simulate_scores_macro_f1(tmp_path):
    pool, test = synthetic(tmp_path / "pool.csv", 32, 0), synthetic(tmp_path / "test.csv", 25, 1)
    printed = run("simulate", "--kind", "evacuation", "--pool", pool, "--test", test, "--budget", 30, "--json")
    curve = json.loads(printed)["curve"]
    assert [point["labels"] for point in curve] == [25, 30]
    assert all(0.5 < point["score"] < 1 for point in curve)


def test_predict_gives_each_author_a_label_and_a_reason_before_and_after_training(tmp_path):
    project = evacuation_project()
    file, output = write_posts(tmp_path / "new.csv", [*evacuee("a"), *stayer("b")]), tmp_path / "out.jsonl"

    def predicted():
        run("predict", "storm", file, "--output", output)
        lines = [json.loads(line) for line in output.read_text().splitlines()]
        assert lines[0]["reason"].startswith("41 km from home from 14 hours before onset until day 3")
        assert "2012" not in output.read_text()
        return lines[0]["label"], lines[-1]["label"]

    assert predicted() == ("evacuated", "sheltered")
    assert '"left_day":-1,"returned_day":3' in output.read_text()
    # Labels that say the opposite of the rule, so that only the trained model can give them.
    rows = [row for n in range(25) for row in (*evacuee(f"e{n}", label="unclear"), *stayer(f"s{n}", label="sheltered"))]
    run("import_posts", "storm", write_posts(tmp_path / "old.csv", rows))
    run_jobs("authors")
    run("train", project.slug)
    assert predicted() == ("unclear", "sheltered")
