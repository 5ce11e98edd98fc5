import pytest

from annotate.actions.labels import set_labels
from annotate.actions.projects import create_project
from annotate.kinds import all_kinds
from annotate.queries.access import OPERATOR


@pytest.mark.parametrize("kind", all_kinds())
def test_every_kinds_labels_can_be_reworded(db, kind):
    project = create_project(OPERATOR, "floods", kind)
    codes, (first, *others) = project.codes, project.labels
    set_labels(OPERATOR, project, [first | {"name": "Reworded"}, *others])
    assert (project.codes, project.labels[0]["name"]) == (codes, "Reworded")
