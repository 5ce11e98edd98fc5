import json
from collections import Counter

import pytest
from django.core.management import call_command

from annotate.errors import Refused
from annotate.formats.label_sets import preset_of
from annotate.formats.reading import read_posts
from annotate.formats.source import Options
from tests.categories import LOSS, RESCUE, categories_project, decisions, load_labelled
from tests.files import jsonl, load, saved

pytestmark = pytest.mark.django_db


def notes(report):
    return " ".join(report.problems.values_list("cause", flat=True))


def test_case_spaces_and_underscores_do_not_matter_and_a_blank_is_no_label(tmp_path):
    project = categories_project()
    spellings = ["Loss description", " LOSS_DESCRIPTION ", "loss-description", "['Loss description']", "", "N/A"]
    report = load_labelled(project, tmp_path, enumerate(spellings))
    assert decisions(project) == {str(row): [LOSS] for row in range(4)}
    assert (report.added, report.notes) == (6, 0)


def test_a_label_that_does_not_fit_is_named_and_its_post_is_left_to_label(tmp_path):
    project = categories_project()
    rows = [("a", "resque"), ("b", "rescue, resque"), ("c", "rescue; education"), ("d", "on-topic"), ("e", "rescue")]
    report = load_labelled(project, tmp_path, rows)
    assert (decisions(project), report.added, report.notes) == ({"e": [RESCUE]}, 5, 4)
    for said in ("Unknown label “resque”. This project has: loss_", "It has 2 labels", "of the preset on-topic"):
        assert said in notes(report)


def test_a_named_column_wins_over_a_well_known_one(tmp_path):
    project = categories_project()
    load(project, tmp_path, "text,label,Second Coder\na,unrelated,rescue\n", label_column="second_coder")
    assert decisions(project) == {"a": [RESCUE]}


def test_posts_only_takes_no_label(tmp_path):
    project = categories_project()
    assert load_labelled(project, tmp_path, [("a", "rescue")], posts_only=True).decisions == 0


def test_a_mentions_project_refuses_a_label_column(project, tmp_path):
    with pytest.raises(Refused, match="takes no labels from a column"):
        load(project, tmp_path, "text,kind\na,rescue\n", label_column="kind")


def test_an_arabic_post_keeps_its_several_classes(tmp_path):
    project = categories_project(preset="idrisi-arabic", language="ar")
    classes = ["affected_individuals_and_help", "infrastructure_and_utilities_damage"]
    load(project, tmp_path, jsonl({"text": "سيل", "info_class": ",".join(classes[::-1]), "location_mentions": []}))
    assert decisions(project) == {"سيل": classes}


def test_an_empty_list_is_a_post_that_nobody_labelled(tmp_path):
    project = categories_project(multiple=True)
    load(project, tmp_path, jsonl({"text": "a", "labels": ["Rescue", "education"]}, {"text": "b", "labels": []}))
    assert decisions(project) == {"a": ["education", RESCUE]}


def test_label_studios_choices_become_each_annotators_answer(tmp_path):
    def answer(who, choice):
        result = {"type": "choices", "from_name": "topic", "to_name": "text", "value": {"choices": [choice]}}
        return {"completed_by": who, "result": [result]}

    project = categories_project(overlap=2)
    tasks = [{"id": 1, "data": {"text": "a"}, "annotations": [answer(1, "Rescue"), answer(2, "rescue")]}]
    assert load(project, tmp_path, json.dumps(tasks)).annotations == 2
    assert decisions(project) == {"a": [RESCUE]}


def test_a_project_takes_a_files_own_labels_whatever_their_script(tmp_path):
    project = categories_project()
    path = saved(tmp_path, "text,mood\na,Very bad\nb,救援\nc,-1\nd,1\ne,1.0\nf,very_bad\ng,rescue\n")
    call_command("set_labels", project.slug, "--from", path, "--label-column", "mood")
    call_command("import_posts", project.slug, path, "--label-column", "mood")
    project.refresh_from_db()
    names = {text: project.label_names[code] for text, (code,) in decisions(project).items()}
    assert list(names.values()) == ["Very bad", "救援", "-1", "1", "1", "Very bad", "Rescue"]
    assert project.labels[0]["description"]


def test_a_column_of_free_text_is_no_label_set(tmp_path):
    path = saved(tmp_path, "text,label\n" + "".join(f"a,{number}\n" for number in range(400)))
    with pytest.raises(Refused, match="too many for labels"):
        preset_of([path], "categories")


@pytest.mark.parametrize(
    ("name", "commonest"),
    [
        ("crisislex/2013_bohol_earthquake.csv", ("not_informative", 575)),
        ("crisismmd/informative-dev.tsv", ("informative", 1056)),
        ("idrisi/lmr/en/puebla_mexico_earthquake_2017/train.jsonl", ("rescue_volunteering_or_donation_effort", 604)),
        ("idrisi/lmr/ar/hafr_albatin_floods_2019/train.jsonl", ("caution_advice_and_crisis_updates", 280)),
    ],
)
def test_published_corpora_are_read_with_no_column_named(shared_data, name, commonest):
    start = preset_of([shared_data / name], "categories")
    posts = list(read_posts(shared_data / name, "categories", start.labels, options=Options(settings=start.options)))
    assert Counter("+".join(post.answer["labels"]) for post in posts).most_common(1) == [commonest]
    assert all(label["description"] for label in start.labels)
