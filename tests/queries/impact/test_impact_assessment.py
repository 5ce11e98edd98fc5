import csv

import pytest
from django.template.loader import render_to_string

from annotate.actions.impact import set_lexicon, set_sentiment_model, watch_impact
from annotate.errors import Forbidden, Refused
from annotate.models import Event, Job, Role, Sentiment
from annotate.queries.access import OPERATOR
from annotate.queries.crisis_map.scope import scope_of
from annotate.queries.impact import counting
from annotate.queries.impact.assessment import Window
from annotate.queries.impact.report import report_context
from inference.sentiment import poles_of
from learning.impact.synthetic import ONSET
from tests.earthquakes import add_rows, impact, new_project, run, two_earthquakes
from tests.scenes import client_of, join, run_jobs

pytestmark = pytest.mark.django_db
LOSS, AT = "loss_description", "2024-03-01T06:30:00Z"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_mild_earthquake_looks_worse_until_the_noise_is_filtered(tmp_path, language):
    two_earthquakes(tmp_path, language)
    mild, severe = impact()["events"]

    def worst(levels):
        return levels["4"] / sum(levels.values())

    assert worst(mild["unfiltered_levels"]) > worst(severe["unfiltered_levels"])
    assert worst(mild["levels"]) < worst(severe["levels"])
    assert sum(hour["posts"] for hour in mild["hourly"]) == 200 - mild["posts"]["unrelated"] < 200
    assert not mild["too_few"]
    assert {example["level"] for example in severe["examples"]} == {"1", "2", "3", "4"}


def test_no_onset_and_no_time_are_made_up_for_and_said(tmp_path):
    rows = [("collapsed", "2019-01-01T00:00:00Z", LOSS), ("cracks", AT, LOSS), ("no cracks", "2024-03-01T08:00Z", LOSS)]
    add_rows(new_project(), tmp_path, *rows, ("slight cracks", None, LOSS))
    found = impact()
    (event,) = found["events"]
    assert found["levels"] == {"1": 1, "2": 1, "3": 1, "4": 0}
    assert [hour["posts"] for hour in event["hourly"][:3]] == [1, 1, 0]
    assert all(words in " ".join(event["notes"]) for words in ("Too few", "no onset", "no time (1)", "window (1)"))
    assert impact("--start", 1, "--hours", 1)["levels"] == {"1": 1, "2": 0, "3": 0, "4": 0}
    assert "not a survey" in run("impact", "quakes", "--sample", 0)


def test_an_untrained_project_is_trained_and_its_labels_are_told_from_decisions(tmp_path):
    taught = [(f"Our house collapsed, wall {n} fell", AT, LOSS) for n in range(6)]
    taught += [(f"Buy cheap shoes at shop {n}", AT, "unrelated") for n in range(6)]
    add_rows(new_project(), tmp_path, *taught, ("Their house collapsed, the wall fell", AT, None))
    assert impact("--no-training")["events"][0]["posts"]["unlabelled"] == 1
    found = impact()
    assert [found[name]["4"] for name in ("levels", "decided_levels", "model_levels")] == [7, 6, 1]


def test_guesses_by_a_model_that_knows_no_label_filter_nothing(tmp_path):
    project = new_project()
    add_rows(project, tmp_path, ("The school collapsed", AT, None))
    project.items.update(suggestion={"labels": ["unrelated"]})
    (event,) = impact()["events"]
    assert (event["hourly"][0]["posts"], event["levels"]["4"], event["unfiltered_levels"]["4"]) == (1, 0, 1)
    assert "learned from no label" in " ".join(event["notes"])


def test_a_worker_reads_each_posts_sentiment_once_with_a_real_model(tmp_path):
    project = new_project()
    rows = [("Wonderful, we are all safe!", AT, "rescue"), ("Awful, we lost everything", AT, LOSS)]
    event = add_rows(project, tmp_path, *rows, ("Lovely shoes", AT, "unrelated"))
    assert watch_impact(OPERATOR, project, event, Window()).sentiment.unscored == 2
    run_jobs("sentiment")
    first = watch_impact(OPERATOR, project, event, Window()).hourly[0]
    assert (first.positive, first.negative) == (1, 1)
    assert Sentiment.objects.get(post__text__startswith="Awful").positive < 0.5
    assert project.jobs.get(name="sentiment").state == Job.State.DONE
    assert impact("--sample", 10)["events"][0]["sentiment"]["unscored"] == 0


def test_levels_come_without_a_sentiment_model_and_the_cause_is_given(tmp_path):
    add_rows(new_project(), tmp_path, ("cracks", AT, LOSS))
    found = impact("--sample", 1, "--sentiment-model", tmp_path)
    assert found["levels"]["3"] == 1
    assert f"{tmp_path} is unavailable" in found["events"][0]["sentiment"]["error"]


def test_a_models_classes_must_say_which_is_positive():
    assert poles_of(["negative", "neutral", "POS"]) == ([2], [0])
    assert poles_of(["1 star", *(f"{n} stars" for n in range(2, 6))]) == ([3, 4], [0, 1])
    with pytest.raises(ValueError, match="LABEL_0"):
        poles_of(["LABEL_0", "LABEL_1"])


def test_a_large_event_is_counted_by_a_worker_and_again_when_a_lexicon_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "SMALL", 0)
    project = new_project()
    event = add_rows(project, tmp_path, ("The wall pancaked, cracks", AT, LOSS))

    def seen():
        found = watch_impact(OPERATOR, project, event, Window())
        return found.stale, [level for level, posts in found.levels.items() if posts]

    assert seen() == (True, [])
    run_jobs("impact")
    assert project.jobs.filter(name="sentiment").exists()
    assert seen() == (False, ["3"])
    set_lexicon(OPERATOR, project, "en", {"1": [], "2": [], "3": [], "4": ["pancake"], "ignore": []})
    assert seen() == (True, ["3"])
    run_jobs("impact")
    assert seen() == (False, ["4"])


def test_a_lead_edits_a_lexicon_and_only_an_administrator_the_model(tmp_path):
    project = new_project()
    add_rows(project, tmp_path, ("It pancaked", AT, LOSS))
    lead = join(project, "lead", Role.LEAD)
    client, address = client_of(lead), "/projects/quakes/impact/lexicon/"
    assert "must have 1 to 16" in client.post(address, {"4": "word " * 17}).text
    client.post(address, {"4": "pancake\r\n\r\n"})
    assert impact()["levels"]["4"] == 1
    client.post(address, {"reset": ""})
    assert impact()["levels"]["4"] == 0
    with pytest.raises(Forbidden):
        set_sentiment_model(lead.user, project, "other")
    with pytest.raises(Refused, match="exactly these lists"):
        set_lexicon(lead.user, project, "en", {"5": ["x"]})


def test_only_viewers_read_it_and_compare_only_what_they_may_read(tmp_path):
    project, other = new_project(), new_project("other")
    event = add_rows(project, tmp_path, ("@someone <b>no cracks</b>", AT, LOSS), event="=Quake")
    hidden = add_rows(other, tmp_path, ("collapsed", AT, LOSS), event="Hidden")
    responder, annotator = client_of(join(project, "one", Role.RESPONDER)), client_of(join(project, "two"))
    page, api = "/projects/quakes/impact/", f"/api/v1/projects/quakes/events/{event.pk}/impact/"
    for address in (page, page + "csv/", api, api + "csv/"):
        assert (responder.get(address).status_code, annotator.get(address).status_code) == (200, 403)
    join(other, "one")
    assert responder.get(page, {"against": f"other:{hidden.pk}"}).status_code == 404
    assert responder.get(page, {"hours": "9" * 30}).status_code == 400
    report = render_to_string("impact/report.html", {"impact": report_context(scope_of(OPERATOR, event.pk))})
    for shown in (responder.get(page).text, report):
        assert '@0000000 &lt;b&gt;no <mark class="marked">cracks</mark>' in shown
        assert "Hidden" not in shown
    assert responder.get(api).json()["levels"]["1"] == 1
    row = next(csv.DictReader(responder.get(page + "csv/").content.decode("utf-8-sig").splitlines()))
    assert (row["event"], row["level"], row["posts"]) == ("'=Quake", "1", "1")


def test_a_window_ends_48_hours_after_the_onset(tmp_path):
    times = ["2024-03-01T05:59Z", "2024-03-01T06:00Z", "2024-03-03T05:59Z", "2024-03-03T06:00Z"]
    add_rows(new_project(), tmp_path, *(("cracks", time, LOSS) for time in times))
    Event.objects.update(onset=ONSET)
    assert [impact(*options)["levels"]["3"] for options in ([], ["--start", -1, "--hours", 50])] == [2, 4]
