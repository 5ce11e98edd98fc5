import json
from io import StringIO

import pytest
from django.core.management import call_command

from annotate.errors import NotFound
from tests.scenes import join
from tests.teams import answered


def run(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def report(project):
    return json.loads(run("agreement", project.slug, "--json"), parse_constant=pytest.fail)


def test_the_mh17_crowd_agrees_as_published(project, shared_data):
    run("import_posts", project.slug, shared_data / "agreement" / "mh17-crowd.labelstudio.json")
    found = report(project)
    assert (found["annotations"], found["annotators"], found["span_f1"]) == (875, 39, 0.4224)
    assert len(found["by_annotator"]) == 39


def test_with_no_shared_item_span_f1_is_null(project):
    answered(project, "Derna", {join(project, "a"): ["Derna"]})
    found = report(project)
    assert (found["annotations"], found["annotators"], found["span_f1"]) == (1, 1, None)
    assert "set the overlap to 2" in run("agreement", project.slug)


def test_one_class_throughout_is_full_agreement_with_kappa_undefined(project):
    both = {join(project, name): ["Derna"] for name in "ab"}
    for _ in range(10):
        answered(project, "Derna", both)
    found = report(project)
    assert [found[name] for name in ("observed", "cohen", "fleiss", "alpha")] == [1, None, None, None]
    assert found["by_pair"][0]["cohen"] == {"value": None, "low": None, "high": None, "n": 10}
    lines = [" ".join(line.split()) for line in run("agreement", project.slug).splitlines()]
    assert {"Cohen’s kappa undefined n = 10", "Exact span F1 1.0000 0.72 to 1.00 n = 10"} <= set(lines)


def test_an_unknown_project_is_named(db):
    with pytest.raises(NotFound, match="nowhere"):
        run("agreement", "nowhere")
