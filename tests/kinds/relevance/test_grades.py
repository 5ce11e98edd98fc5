import json
from collections import Counter
from random import Random

import pytest
from django.core.management import call_command

from annotate.actions.handing import next_items
from annotate.errors import Refused
from annotate.formats.reading import read_posts
from annotate.kinds.relevance import KIND
from annotate.kinds.relevance.presets import GRADES
from annotate.models import Decision, Item, Role
from learning.agreement import alpha, alpha_counts
from learning.agreement_intervals import with_products
from learning.relevance.grades import VALUES
from tests.grading import relevance_project
from tests.scenes import add_posts, client_of, join, send

LOW, MIDDLE, TOP = VALUES


def grades_in(path):
    return [post.answer and post.answer["grade"] for post in read_posts(path, "relevance", GRADES)]


@pytest.mark.parametrize(
    ("cells", "grades"),
    [
        (["1", "0,5", "0.1", ""], [TOP, MIDDLE, LOW, None]),
        (["1", "0", "2.0"], [MIDDLE, LOW, TOP]),
        (["1", "2", "3"], [LOW, MIDDLE, TOP]),
        (["1", "3", "5"], [LOW, MIDDLE, TOP]),
        (["1", "2"], [None, None]),
        (["1", "0.5", "0", "2"], [None] * 4),
        (["Related and informative", "related - but not informative", "Not applicable"], [TOP, MIDDLE, None]),
        (["RELEVANT", "Not related", "maybe"], [TOP, LOW, None]),
    ],
)
def test_a_column_is_read_on_the_scale_that_it_shows_or_not_at_all(tmp_path, cells, grades):
    (path := tmp_path / "posts.csv").write_text("\n".join(["text;relevance", *(f"A post;{cell}" for cell in cells)]))
    assert grades_in(path) == grades


def test_a_column_of_two_values_gives_the_top_and_lowest_grades(tmp_path):
    (path := tmp_path / "posts.csv").write_text("text,label\nA,TRUE\nB,FALSE\nC,Relevant\nD,Not relevant")
    assert grades_in(path) == [TOP, LOW, TOP, LOW]


@pytest.mark.parametrize("name", ["jsonl", "csv"])
def test_an_export_imports_back_as_the_same_grades(db, tmp_path, name):
    (path := tmp_path / "posts.csv").write_text("text,relevance\nOne,3\nTwo,1\nThree,2")
    relevance_project()
    call_command("import_posts", "grades", path)
    call_command("export_dataset", "grades", "--format", name, "--output", output := tmp_path / f"out.{name}")
    assert grades_in(output) == [TOP, LOW, MIDDLE]


def test_the_published_files_import_as_grades(shared_data):
    assert set(grades_in(shared_data / "crisislex/2013_alberta_floods.csv")) == {*VALUES, None}
    posts = list(read_posts(shared_data / "relevance/test.csv", "relevance", GRADES))
    assert len({post.external_id for post in posts if post.answer}) == 915


@pytest.mark.parametrize("answer", [None, {}, {"grade": "high"}, {"grade": [TOP]}, {"score": 1}])
def test_an_answer_without_a_known_grade_is_refused(answer):
    with pytest.raises(Refused, match="one of: not_related"):
        KIND.validate(answer, "", list(VALUES))


def test_an_accepted_suggestion_keeps_no_score_and_a_gold_questions_has_one():
    assert KIND.validate({"grade": TOP, "score": 0.8}, "", list(VALUES)) == {"grade": TOP}
    posed = KIND.disguise({"grade": TOP}, {})
    trap = KIND.spoil(posed, "", list(VALUES), Random(0), ())
    assert (posed["grade"], trap["grade"]) == (TOP, LOW)
    assert 0 < trap["score"] < 0.3 < 0.7 < posed["score"] < 1


def test_a_team_is_merged_reviewed_and_measured_by_ordinal_alpha(db, capsys):
    project = relevance_project(overlap=3, min_agreement=0.6)
    votes = [(TOP, TOP, MIDDLE), (LOW, MIDDLE, TOP), (LOW, LOW, LOW), (MIDDLE, MIDDLE, LOW)]
    items = add_posts(project, "First post", "Second post", "Third post", "Fourth post")
    for seat, member in enumerate([join(project, name) for name in "abc"]):
        for _ in items:
            item = next_items(member).holds[0].item
            send(member, item, {"grade": votes[items.index(item)][seat]})
    assert Decision.objects.get(item=items[0]).answer == {"grade": TOP}
    assert Item.objects.get(pk=items[1].pk).state == Item.State.DISPUTED
    reviewer = client_of(join(project, "reviewer", Role.REVIEWER))
    assert "Related but not relevant" in reviewer.get(f"/projects/grades/review/{items[1].pk}/").text

    sums = Counter()
    for row in votes:
        sums.update(with_products(alpha_counts([[str(VALUES[grade]) for grade in row]], "ordinal")))
    call_command("agreement", "grades", "--json")
    assert json.loads(capsys.readouterr().out)["ordinal_alpha"] == pytest.approx(alpha(sums, "ordinal").value, abs=1e-3)
