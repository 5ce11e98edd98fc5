import json

import pytest

from annotate.errors import Refused
from annotate.models import Job
from tests.linked_files import links_project, run, town, write_posts

TEXAN, CAMP = town("Paris", 33.66, -95.55), town("Qlmbrtkpsn", 30, -95, osm_id=2)


@pytest.fixture
def project(db):
    return links_project()


@pytest.fixture
def trained(project, tmp_path):
    for event, post in {"storm": ("Aid leaves [Paris]", TEXAN), "quake": ("Tents at [Qlmbrtkpsn]", CAMP)}.items():
        run("import_posts", project.slug, write_posts(tmp_path / f"{event}.jsonl", post), "--event", event)
    assert "learned from 2 mentions" in run("train", project.slug)[0]
    return project


def predict(project, path, *options):
    output = path.with_name("out.jsonl")
    _, errors = run("predict", project.slug, path, "--output", output, *options)
    return [json.loads(line) for line in output.read_bytes().splitlines()], errors


def test_predict_needs_no_label_keeps_order_ignores_gold_and_changes_nothing(project, tmp_path):
    posts = [("@nadia [Paris] and [Qlmbrtkpsn]", TEXAN, CAMP), "Stay safe", ("[Lyon] too", {"lat": "broken"})]
    rows, _ = predict(project, write_posts(tmp_path / "in.jsonl", *posts))
    assert [(row["tweet_id"], row["text"]) for row in rows] == [
        ("in0", "@nadia Paris and Qlmbrtkpsn"),
        ("in1", "Stay safe"),
        ("in2", "Lyon too"),
    ]
    (paris, nowhere), (), (lyon,) = (row["location_mentions"] for row in rows)
    assert list(paris["place"]) == ["name", "lat", "lon", "country_code", "osm_type", "osm_id", "geonames_id"]
    assert (paris["place"]["country_code"], nowhere["place"], lyon["place"]["name"]) == ("fr", None, "Lyon")
    assert (paris["start_offset"], paris["confidence"], paris["probability"] > 0.5) == (7, None, True)
    assert not any(
        rows.exists() for rows in (project.items, project.versions, project.events, project.areas, Job.objects)
    )


def test_predict_links_a_mention_that_is_not_in_its_post(project, tmp_path):
    mention = {"text": "Lyon", "type": "City/town", "start_offset": 40, "end_offset": 44}
    (path := tmp_path / "in.jsonl").write_text(json.dumps({"id": "1", "text": "Help", "location_mentions": [mention]}))
    assert predict(project, path)[0][0]["location_mentions"][0]["place"]["name"] == "Lyon"


def test_predict_goes_by_the_links_of_the_event_that_it_is_given(trained, tmp_path):
    path = write_posts(tmp_path / "in.jsonl", "Rain in [Paris]")
    (row,), errors = predict(trained, path, "--event", "storm")
    assert (row["location_mentions"][0]["place"]["osm_id"], errors.count("new event")) == (1, 0)
    (row,), errors = predict(trained, path)
    assert row["location_mentions"][0]["place"]["country_code"] == "fr"
    assert "give --event with one of: quake, storm" in errors


def test_evaluate_leaves_out_labelled_posts_and_counts_abstaining_as_wrong(trained, tmp_path):
    posts = [("Aid leaves [Paris]", TEXAN), ("Rain in [Paris]", TEXAN), ("[Zptkmlbrdg] or [Katy]", CAMP)]
    path = write_posts(tmp_path / "dev.jsonl", *posts)
    found = json.loads(run("evaluate", trained.slug, path, "--event", "storm", "--json")[0])
    assert (found["posts_left_out"], found["mentions"], found["right_place"]) == (1, 2, 0.5)
    assert found["abstains"] == 0.5
    assert 0 < found["calibration_error"] < 0.1
    assert found["fine"] == {"mentions": 0, "right_place": None}
    assert found["within_km"] == {"1": 0.5, "25": 0.5, "161": 0.5}
    assert found["ranks"]["country"] == {"mentions": 2, "mrr@1": 0.5, "mrr@3": 0.5, "mrr@5": 0.5}
    assert "Right place 2 0.500" in " ".join(run("evaluate", trained.slug, path, "--event", "storm")[0].split())


def test_evaluate_refuses_what_it_cannot_score(project, tmp_path):
    path = write_posts(tmp_path / "dev.jsonl", "Rain in [Paris]")
    with pytest.raises(Refused, match="No mention in it is linked"):
        run("evaluate", project.slug, path)


def test_simulate_asks_about_every_name_before_any_twice(tmp_path):
    names = [f"Qqx{one}{two}zzv" for one in "bdkmt" for two in "bdkmt"]
    posts = [(f"Boats at [{name}]", town(name, 30, -95 - number, number + 1)) for number, name in enumerate(names)]
    pool, test = write_posts(tmp_path / "pool.jsonl", *posts * 3), write_posts(tmp_path / "test.jsonl", *posts)

    def curve(strategy):
        options = ["--pool", pool, "--test", test, "--strategy", strategy, "--budget", 25, "--json"]
        return json.loads(run("simulate", "--kind", "links", *options)[0])["curve"]

    assert curve("active") == [{"labels": 25, "score": 1}]
    assert curve("random")[0]["score"] < 1
