"""With the real encoder."""

import csv
import json
from random import Random

import pytest
from django.core.management import call_command

from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.jobs.scheduling import enqueue
from annotate.management.samples import relevance as sample
from annotate.models import Explanation, Project, Queue
from annotate.queries.access import OPERATOR
from annotate.queries.scores import report_of
from annotate.queries.topics import topic_of
from annotate.tasks.simulate import default_learner
from learning.protocol import Posting, Restored
from learning.relevance.situation import Situated
from learning.simulation import converge
from learning.storage import dump_head, load_head
from tests.grading import relevance_project
from tests.scenes import client_of, join, run_jobs

REPORT = "The bridge is down and families are trapped by the water, send boats"
CHAT = "Just baked banana bread and watched the football, lovely evening"


def predict(slug, path):
    call_command("predict", slug, path, "--output", output := path.with_suffix(".out"))
    return [json.loads(line) for line in output.read_text().splitlines()]


def score(learner, *posting):
    return learner.predict(learner.encode(Situated(Posting(*posting)))).answer["score"]


def test_with_no_label_a_report_outscores_sympathy_and_chat_and_captions_count():
    learner = default_learner("relevance", "en")
    assert score(learner, REPORT) > score(learner, "Praying for everyone affected, so sad") > score(learner, CHAT)
    assert score(learner, "Look", ["A flooded street with collapsed houses"]) > score(learner, "Look", ["A pizza"])


def test_labels_that_are_pure_noise_do_not_look_learned():
    learner, dice = default_learner("relevance", "en"), Random(0)
    for key in range(60):
        text = " ".join(dice.sample((REPORT + " " + CHAT).split(), 4)) + f" word{key}"
        learner.teach(key, learner.encode(Situated(Posting(text))), {"grade": dice.choice(["relevant", "not_related"])})
    converge(learner)
    report = json.loads(str(learner.state()["report"]))
    assert report["left_out"]["r2"] < 0.15
    assert 20 < len(report["relevant"]) < 40 and sum(report["relevant"]) / len(report["relevant"]) < 0.7
    assert load_head(restored := default_learner("relevance", "en"), dump_head(learner)) is Restored.ALL
    assert score(restored, REPORT) == score(learner, REPORT)


def test_the_sample_trains_scores_a_file_by_its_words_place_and_time_and_says_why(db, tmp_path):
    sample.make()
    call_command("train", sample.SLUG)
    assert all(report_of(Project.objects.get(slug=sample.SLUG))["decays"])
    rows = [
        ("It is getting worse here", 50.5, 7.1, "2024-07-14 23:00"),
        ("It is getting worse here", 50.5, 7.1, "2024-07-14T21:00Z"),
        ("It is getting worse here", 53, 9, "2024-07-30 23:00"),
        (REPORT, "", "", ""),
        (CHAT, "", "", ""),
    ]
    with (path := tmp_path / "new.csv").open("w") as file:
        csv.writer(file).writerows([("id", "text", "lat", "lon", "time"), *((at, *row) for at, row in enumerate(rows))])
    lines = predict(sample.SLUG, path)
    near, same_in_utc, far, report, chat = (line["score"] for line in lines)
    assert near == same_in_utc > far + 0.1
    assert 1 >= report > chat + 0.3 >= 0.3
    assert lines[0].get("lat") is None

    member = join(Project.objects.get(slug=sample.SLUG), "ann")
    configure(OPERATOR, member.project, audit_share=0)
    address = topic_of(member.project, item := next_items(member).holds[0].item)["why"]
    Explanation.objects.create(member=member, item=item, suggestion=item.suggestion)
    enqueue(member.project, "explain", Queue.FAST, str(member.pk))
    run_jobs("explain")
    assert client_of(member).get(address).json()["words"][0]["word"].lower() in item.post.text.lower()


@pytest.fixture
def measures(tmp_path):
    """Synthetic, in the shape of Hanny et al.'s: the text model cannot tell the top two grades apart."""
    dice, rows = Random(0), ["event_distance_km,event_distance_h,text_p0,text_p1,text_p2,label_score"]
    for _ in range(120):
        km = 400 * dice.random() ** 2
        rows.append(f"{km},-3,0.02,0.49,0.49,{1 if km < 100 else 0.5}")
    (path := tmp_path / "measures.csv").write_text("\n".join(rows))
    return path


def test_a_table_of_measures_without_text_is_imported_learned_and_predicted(db, measures):
    relevance_project(site=None)
    call_command("import_posts", "grades", measures)
    call_command("train", "grades")
    truth = [float(line.split(",")[-1]) for line in measures.read_text().splitlines()[1:]]
    errors = [abs(line["score"] - value) for line, value in zip(predict("grades", measures), truth, strict=True)]
    assert sum(errors) / 120 < 0.15  # The text alone is out by 0.25.


def test_a_simulation_reports_r_squared(measures, capsys):
    call_command("simulate", "--kind", "relevance", "--pool", measures, "--test", measures, "--budget", "75", "--json")
    curve = json.loads(capsys.readouterr().out)["curve"]
    assert [point["labels"] for point in curve] == [25, 50, 75]
    assert curve[0]["score"] < curve[-1]["score"] > 0.3
