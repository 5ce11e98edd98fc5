import html
import json
import re
from io import StringIO

import pytest
from django.core.management import call_command

from annotate.actions.scrutiny import ask_for_evaluation, cancel_evaluation
from annotate.errors import Refused
from annotate.models import Item, Role
from annotate.queries.access import OPERATOR
from annotate.tasks import evaluate as job
from inference.tuning import process
from tests import linking, tuning
from tests.categories import LOSS, RESCUE, categories_project
from tests.grading import relevance_project
from tests.scenes import add_posts, client_of, join, marks, run_jobs
from tests.scrutiny import decide, filler

pytestmark = pytest.mark.django_db
# The pretrained model finds each city, and nothing else.
SOUTH = {
    "@amal_k Floods in Houston today": ["Houston"],
    "Boats are needed in Chicago": [],
    "No power in Boston tonight": ["Boston", "tonight"],
    "Roads shut across Seattle": ["across Seattle"],
    "Shelters open in San Diego": ["Diego"],
}
ERRORS = {"right": 2, "missed": 1, "spurious": 1, "too_long": 1, "too_short": 1, "shifted": 0, "wrong_type": 0}


def evaluate(*arguments):
    out = StringIO()
    call_command("evaluate", *arguments, stdout=out, stderr=StringIO())
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()


@pytest.fixture
def south(project):
    items = add_posts(project, *SOUTH, event="south")
    for item in items:
        decide(item, marks(item.post.text, *SOUTH[item.post.text]))
    return items


def test_the_scores_and_errors_are_those_counted_by_hand(project, south):
    found = evaluate("floods", "--test", "south", "--json", "--examples", "too_long")
    assert found["overall"]["counts"] == ERRORS
    assert found["overall"]["scores"] == pytest.approx({"Post F1": (1 + 2 / 3) / 5, "Exact typed F1": 0.4})
    assert [(row["key"], row["scores"]["Recall"]) for row in found["labels"]] == [("CITY", 0.4)]
    assert [one["text"] for one in found["examples"]] == ["Shelters open in San Diego"]
    printed = evaluate("floods", "--test", "south", "--examples", "right")
    assert "south 5 0.333 0.400 2 1 1 1 1 0 0" in " ".join(printed.split())
    assert "Floods in Houston" in printed and "amal_k" not in printed


def test_every_figure_on_the_page_leads_to_its_masked_examples(project, south):
    client = client_of(join(project, "lead", Role.LEAD))
    assert "Tick at least one event" in client.post("/projects/floods/evaluation/", {"do": "events"}).text
    client.post("/projects/floods/evaluation/", {"do": "events", "test": "south"})
    assert "Waiting to start" in client.get("/projects/floods/evaluation/").text
    run_jobs("evaluate")
    page = client.get("/projects/floods/evaluation/").text
    links = re.findall(r'href="([^"]*examples/[^"]*)">([\d.]+)<', page)
    assert len(links) == 2 + 5 + 3 + 5
    for address, figure in links:
        examples = client.get(html.unescape(address))
        assert examples.context["page"].paginator.count == (5 if "." in figure else int(figure))
        assert "amal_k" not in examples.text
    api = f"/api/v1/projects/floods/evaluations/{project.evaluations.get().pk}/"
    assert client.get(api).json()["sheet"]["overall"]["counts"] == ERRORS
    assert [one["item"]["id"] for one in client.get(f"{api}examples/?outcome=missed").json()["results"]] == [
        south[2].pk
    ]
    assert client.get(f"{api}examples/?outcome=lost").status_code == 400


def test_training_on_another_event_leaves_out_copies_and_the_serving_model_alone(project, south):
    cities = ["Denver", "Dallas", "Atlanta", "Detroit", "Memphis"]
    texts = [f"Rain in {cities[n % 5]} {filler(n)}" for n in range(20)]
    for item in add_posts(project, *texts, "RT @news: Boats are needed in Chicago", event="north"):
        decide(item, marks(item.post.text, *{*cities} & {*item.post.text.split()}, type="ISL"))
    found = evaluate("floods", "--train", "north", "--test", "south", "--json")
    assert (found["learned"], found["left_out"]) == (20, 1)
    assert [row["key"] for row in found["events"]] == ["south"]
    assert found["overall"]["counts"]["wrong_type"] > 0
    assert not project.versions.exists()


def test_fine_tuning_is_an_option_that_stores_no_model(monkeypatch):
    monkeypatch.setattr(process, "carry_out", tuning.carry_out_here)
    project = tuning.tiny_project()
    tuning.decide(project, tuning.rows(200), "north")
    others = [row | {"text": f"{row['text']} {filler(n)}"} for n, row in enumerate(tuning.rows(10, seed=1))]
    tuning.decide(project, others, "south")
    found = evaluate("floods", "--train", "north", "--test", "south", "--deep", "--json")
    assert found["learned"] == 200 and found["overall"]["counts"]["right"] > 0
    assert not project.tuned_models.exists() and not project.versions.exists()


def test_the_audit_is_scored_without_an_item_whose_copy_was_learned(project, south):
    Item.objects.filter(pk__in=[item.pk for item in south[:2]]).update(audit=True)
    decide(*add_posts(project, south[1].post.text, event="south"), marks(""))
    found = evaluate("floods", "--json")
    assert (found["overall"]["size"], found["left_out"], found["overall"]["scores"]["Post F1"]) == (1, 1, 1)


def test_a_file_is_scored_without_the_posts_that_the_project_has_labelled(project, south, tmp_path):
    rows = [
        {"id": 90 + n, "text": text, "label": [[text.index(name), len(text), "CITY"]]}
        for n, (text, name) in enumerate([("Boats are needed in Chicago", "Chicago"), ("Fires in Denver", "Denver")])
    ]
    found = evaluate("floods", tuning.write_rows(tmp_path / "dev.jsonl", rows), "--json")
    assert (found["posts_left_out"], found["overall"]["scores"]["Exact typed F1"]) == (1, 1)
    with pytest.raises(Refused, match="none can test it"):
        evaluate("floods", tuning.write_rows(tmp_path / "seen.jsonl", rows[:1]))


def test_categories_and_relevance_get_their_own_scores(tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text(
        f"text,label\nRescue teams search for survivors,{RESCUE}\nRescue teams save trapped people,{LOSS}\n"
    )
    found = evaluate(categories_project().slug, path, "--json")
    assert found["overall"]["scores"] == pytest.approx({"Macro F1": 1 / 3, "Accuracy": 0.5})
    assert found["overall"]["counts"]["confused"] == 1
    path.write_text("text,label\nWe are trapped by the flood and need rescue,relevant\nPizza tonight,not_related\n")
    scores = evaluate(relevance_project().slug, path, "--json")["overall"]["scores"]
    assert scores["R²"] == pytest.approx(1 - scores["RMSE"] ** 2 / 0.25)


def test_links_are_scored_on_a_held_out_event():
    project = linking.links_project()
    (item,) = linking.add_named(project, "Rain over Upper Vardany", names=["Upper Vardany"], type="STAT", event="south")
    decide(item, linking.link(item, linking.VARDANY))
    assert evaluate("links", "--test", "south", "--json")["overall"]["scores"] == {"Right place": 1}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "No audit item has been answered"),
        (["--train", "south"], "at least one event to test on"),
        (["--train", "south", "--test", "south"], "cannot be tested on what it was trained on"),
        (["--test", "east"], "These have some: south"),
        (["--test", "south", "--deep"], "at least one event to fine-tune on"),
        (["dev.jsonl", "--test", "south"], "either a file, or events"),
        (["--examples", "lost"], "one of the outcomes"),
    ],
)
def test_what_cannot_be_scored_is_refused(project, south, arguments, cause):
    with pytest.raises(Refused, match=cause):
        evaluate("floods", *arguments)


def test_one_that_is_cancelled_half_way_stores_nothing(project, south, monkeypatch):
    ask_for_evaluation(OPERATOR, project, test=["south"])
    monkeypatch.setattr(job, "converge", lambda learner: cancel_evaluation(OPERATOR, project))
    run_jobs("evaluate")
    assert not project.evaluations.exists()
    assert project.jobs.get(name="evaluate").state == "done"
