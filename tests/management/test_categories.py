import io
import json

import pytest
from django.core.management import call_command

from annotate.errors import Refused
from tests.categories import categories_project, load_labelled
from tests.files import saved

DEATHS = ["Twelve people were killed", "The death toll rises to 40", "Three dead and ten hurt", "Two bodies were found"]
GIFTS = ["Donate to the relief fund", "Volunteers hand out aid", "We gave $500 to the appeal", "Charity sends supplies"]


def printed(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


def test_simulate_takes_its_labels_from_a_plain_csv(tmp_path):
    rows = [f"{text},{label}\n" for label, texts in (("Deaths", DEATHS), ("donations", GIFTS)) for text in texts]
    path = saved(tmp_path, "text,label\n" + "".join(rows))
    said = printed("simulate", "--kind", "categories", "--pool", path, "--test", path, "--budget", 8, "--json")
    assert json.loads(said)["curve"][-1] == {"labels": 8, "score": 1}
    with pytest.raises(Refused, match="--label-column"):
        printed("simulate", "--kind", "categories", "--pool", saved(tmp_path, "text\na\n"), "--test", path)


def test_a_new_project_takes_a_named_columns_classes_if_it_has_none_of_them(db, tmp_path):
    def imported(project, *cells, options=("--label-column", "Topic")):
        rows = "".join(f"{project.slug} post {number},{cell}\n" for number, cell in enumerate(cells))
        said = printed("import_posts", project.slug, saved(tmp_path, f"text,Topic\n{rows}"), *options)
        project.refresh_from_db()
        return said

    said = imported(own := categories_project("own", "humaid"), "Shelter", "shelter ", "Road closed", "")
    assert "now has the file's labels: road_closed, Shelter" in said and "3 decisions" in said
    assert "set_labels --from" in imported(own, "Food", "Water")
    imported(chosen := categories_project("chosen", "on-topic"), "Food", "Water")
    imported(partly := categories_project("partly", "humaid"), "Food", "Injured or dead people")
    imported(
        seen := categories_project("seen", "humaid"), "Food", "Water", options=("--label-column=Topic", "--preview")
    )
    assert [len(each.codes) for each in (own, partly, seen)] + chosen.codes == [2, 10, 10, "on-topic", "off-topic"]


def test_sift_scores_undecided_posts_with_no_server_and_keeps_what_it_is_not_told(project, tmp_path):
    topics = categories_project("topics", "humaid")
    rows = [(text, "Injured or dead people") for text in DEATHS[1:]]
    rows += [(text, "rescue_volunteering_or_donation_effort") for text in GIFTS[1:]]
    load_labelled(topics, tmp_path, [*rows, (DEATHS[0], ""), (GIFTS[0], "")])
    said = printed("sift", "floods", "--by", "topics", "--label", "injured_or_dead_people", "--threshold", 0.3)
    assert "3 pass on a decision and 1 on the model's score" in said
    assert set(project.items.values_list("post__text", flat=True)) == set(DEATHS)
    assert "floods has 3 posts" in printed("sift", "floods", "--on", "decisions")
    assert (project.sieve.threshold, project.sieve.codes) == (0.3, ["injured_or_dead_people"])


def test_simulate_and_a_new_projects_labels_follow_the_options_for_columns_and_encoding(db, tmp_path):
    rows = [f"{text} à Léogâne,{label}\n" for label, texts in (("Décès", DEATHS), ("Dons", GIFTS)) for text in texts]
    (path := tmp_path / "posts.csv").write_bytes(("récit,sujet\n" + "".join(rows)).encode("cp1252"))
    options = ["--encoding", "cp1252", "--text-column", "récit", "--label-column", "sujet"]
    said = printed(
        "simulate", "--kind", "categories", "--pool", path, "--test", path, "--budget", 8, "--json", *options
    )
    assert json.loads(said)["curve"][-1] == {"labels": 8, "score": 1}
    assert "8 decisions" in printed("import_posts", categories_project("own", "humaid").slug, path, *options)


def test_what_predict_wrote_does_not_come_back_as_gold(db, tmp_path):
    project, output = categories_project("own", "humaid"), tmp_path / "predicted.jsonl"
    printed("predict", "own", saved(tmp_path, f"text\n{DEATHS[0]}\n"), "--output", output)
    assert json.loads(output.read_text())["labels"]
    assert "A model predicted its labels" in printed("import_posts", "own", output)
    project.refresh_from_db()
    assert (project.item_count, project.decided_count) == (1, 0)
