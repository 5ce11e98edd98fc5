"""The contract's commands on synthetic timelines, with no server and no worker."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from annotate.models import Project
from learning.evacuation.synthetic.authors import simulate_authors
from learning.evacuation.synthetic.files import write_csv
from tests.timelines import evacuee, post, queued, stayer, write_posts

pytestmark = pytest.mark.django_db


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()), stderr=(errors := StringIO()))
    return out.getvalue(), errors.getvalue()


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_import_train_predict_and_export_work_alone(tmp_path):
    write_csv(pool := tmp_path / "pool.csv", simulate_authors(12, seed=1, posts=12))
    run("create_project", "storm", "--kind", "evacuation")
    assert "12 authors, 12 decisions" in run("import_posts", "storm", pool)[0]
    assert "learned from 12 authors" in run("train", "storm")[0]

    gone, stayed = evacuee("gone"), stayer("stayed")
    mixed = write_posts(tmp_path / "new.csv", [gone[0], *stayed, *gone[1:]])
    run("predict", "storm", mixed, "--output", tmp_path / "predicted")
    first, *others = lines(tmp_path / "predicted")
    assert [line == first for line in others] == [False] * len(stayed) + [True] * (len(gone) - 1)
    assert "41 km from home" in first["reason"]
    assert "gone" not in json.dumps(first)

    said, _ = run("export_dataset", "storm", "--format", "jsonl", "--output", tmp_path / "exported")
    assert "Wrote 12 authors" in said
    assert len({line["pseudonym"] for line in lines(tmp_path / "exported")}) == 12


def test_an_event_with_no_onset_is_named_and_can_still_be_trained(tmp_path):
    rows = [*evacuee("gone", label="evacuated"), *stayer("stayed", label="sheltered")]
    run("create_project", "storm", "--kind", "evacuation")
    said, _ = run("import_posts", "storm", write_posts(tmp_path / "posts.csv", rows))
    assert "“storm” has no onset, so no home can be found" in said
    assert "learned from 2 authors" in run("train", "storm")[0]


def test_names_that_differ_only_by_case_or_an_at_sign_are_counted(tmp_path):
    run("create_project", "storm", "--kind", "evacuation")
    path = write_posts(tmp_path / "posts.csv", [post(name, 1) for name in ("Shore", "shore", "@Shore", "uptown")])
    assert "letter case or an @: 2." in run("import_posts", "storm", path)[0]


def test_sift_brings_the_cohort_up_to_date_and_names_a_sieve_on_another_event(tmp_path):
    rows = [post("gone", 1, text="We left", grade=1), post("idle", 1, text="Storm in a teacup", grade=0)]
    (path := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for slug, kind in (("storm", "evacuation"), ("apart", "relevance"), ("grades", "relevance")):
        run("create_project", slug, "--kind", kind)
        run("import_posts", slug, path, "--event", "Other" if slug == "apart" else "Storm")
    assert "has none of this project's events" in run("sift", "storm", "--by", "apart")[0]
    assert queued(project := Project.objects.get(slug="storm")) == {"idle"}
    assert "none of" not in run("sift", "storm", "--by", "grades")[0]
    assert queued(project) == {"gone"}


def test_predict_takes_the_options_that_its_refusals_name(tmp_path):
    (path := tmp_path / "posts.csv").write_bytes("wer;date;text\njo;01/02/2024;Überall Wasser\n".encode("cp1252"))
    run("create_project", "storm", "--kind", "evacuation")
    options = ("--author-column", "wer", "--date-order", "dmy", "--encoding", "cp1252")
    run("predict", "storm", path, "--output", tmp_path / "predicted", *options)
    assert [line["label"] for line in lines(tmp_path / "predicted")] == ["unclear"]


def test_a_simulation_counts_authors_and_says_which_onset_it_assumed(tmp_path):
    stories = {"evacuated": evacuee, "sheltered": stayer}
    rows = [
        row for number in range(3) for label, story in stories.items() for row in story(f"{label}{number}", label=label)
    ]
    path = write_posts(tmp_path / "pool.csv", rows)
    out, errors = run("simulate", "--kind", "evacuation", "--pool", path, "--test", path, "--budget", 25, "--json")
    assert json.loads(out)["curve"][-1] == {"labels": 6, "score": 1.0}
    assert "stands in: 2012-10-30 09:00 UTC" in errors
