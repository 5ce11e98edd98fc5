import io
import json

import pytest
from django.core.management import call_command

from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.errors import Refused
from annotate.models import Project, Role
from annotate.queries.access import OPERATOR
from annotate.queries.confusion import confusion
from tests.categories import LOSS, RESCUE, UNRELATED, categories_project, decisions, labels, load_labelled, suggest
from tests.scenes import add_posts, client_of, join, send
from tests.teams import figures, team

pytestmark = pytest.mark.django_db
LABELS_PAGE = "/projects/quake/settings/labels/"


def answer_all(project, *ballots):
    """A new post for each ballot, which has each person's codes."""
    people = team(project, len(ballots[0]))
    for number, ballot in enumerate(ballots):
        (item,) = add_posts(project, f"post {number}")
        for person, codes in zip(people, ballot, strict=True):
            next_items(person)
            send(person, item, labels(*codes.split()))


def saved_labels(client, project, rows):
    data = {f"form-{index}-{name}": value for index, row in enumerate(rows) for name, value in row.items()}
    reply = client.post(LABELS_PAGE, data | {"form-TOTAL_FORMS": len(rows), "form-INITIAL_FORMS": len(project.labels)})
    project.refresh_from_db()
    return reply


def test_one_class_throughout_is_full_agreement_with_kappa_undefined():
    project = categories_project(overlap=2)
    answer_all(project, *[(LOSS, LOSS)] * 10)
    found = figures(project)
    assert (found["identical"].value, found["cohen"].value, found["alpha"].value) == (1, None, None)
    page = client_of(join(project, "lead", Role.LEAD)).get("/projects/quake/agreement/").text
    assert "undefined" in page and "nan" not in page.lower().split() and "Names most" not in page
    call_command("agreement", "quake", "--json", stdout=(printed := io.StringIO()))
    assert json.loads(printed.getvalue()) and "NaN" not in printed.getvalue()


def test_kappa_alpha_and_the_confusion_table_match_a_count_by_hand():
    project = categories_project(overlap=2)
    answer_all(project, *[(LOSS, LOSS)] * 4, *[(RESCUE, RESCUE)] * 3, *[(LOSS, RESCUE)] * 2, (RESCUE, LOSS))
    values = [figures(project)[name].value for name in ("identical", "cohen", "fleiss", "alpha")]
    # The first gives 6 and 4, the second 5 and 5; together 11 and 9.
    assert values == pytest.approx([0.7, 0.4, 1 - 0.3 / (2 * 0.55 * 0.45), 1 - 0.3 / (2 * 11 * 9 / (20 * 19))])
    assert [[cell.pairs for cell in row.cells] for row in confusion(project)] == [[4], [3, 3]]
    assert project.items.filter(state="disputed").count() == 3


def test_with_several_labels_part_of_a_set_counts_towards_label_f1():
    project = categories_project(overlap=2, multiple=True)
    answer_all(project, (f"{LOSS} {RESCUE}", LOSS), ("", ""))
    found = figures(project)
    assert (found["typed_f1"].value, found["identical"].value) == (pytest.approx(2 / 3), 0.5)
    client = client_of(join(project, "lead", Role.LEAD))
    assert "Label F1" in client.get("/projects/quake/agreement/").text
    assert "Rescue is in doubt" in client.get(f"/projects/quake/review/{project.items.first().pk}/").text


def test_a_third_person_is_asked_only_when_two_differ():
    project = categories_project(**categories_project("other").kind.team_preset("vote").settings)
    answer_all(project, (LOSS, RESCUE, RESCUE))
    answer_all(project, (UNRELATED, UNRELATED))
    assert sorted(project.items.values_list("decision__method", flat=True)) == ["agreed", "voted"]


def test_a_lead_defines_labels_by_name_and_description(tmp_path):
    project = categories_project()
    client = client_of(join(project, "lead", Role.LEAD))
    own = [{"name": "Gas leak", "description": "A smell of gas."}, {"name": "余震"}]
    saved_labels(client, project, [project.labels[0], *({**old, "remove": "on"} for old in project.labels[1:]), *own])
    assert project.labels[0]["bearing"] == "strong"
    assert project.labels[1:] == [own[0] | {"code": "gas_leak", "key": "2"}, own[1] | {"code": "label_3", "key": "3"}]
    load_labelled(project, tmp_path, [("Fumes", "GAS LEAK"), ("Rumble", "余震")])
    listed = client.get("/projects/quake/posts/?label=gas_leak").text
    assert "Fumes" in listed and "Rumble" not in listed
    rows = [label | {"remove": "on"} if label["code"] == "gas_leak" else label for label in project.labels]
    assert "Answers already use gas_leak" in saved_labels(client, project, rows).text
    assert "Two labels share" in saved_labels(client, project, [*project.labels, {"name": "gas-leak"}]).text
    call_command(
        "configure", "quake", "--label", "gas_leak=Gas", "--describe", "label_3=Later shocks", stdout=io.StringIO()
    )
    project.refresh_from_db()
    assert [label["description"] for label in project.labels[1:]] == ["A smell of gas.", "Later shocks"]


def test_a_preset_is_chosen_for_a_new_project_or_later():
    project = categories_project()
    client = client_of(join(project, "lead", Role.LEAD))
    client.post("/new/project/", {"name": "Topic", "kind": "categories", "preset": "on-topic", "language": "en"})
    assert Project.objects.get(slug="topic").codes == ["on-topic", "off-topic"]
    client.post(LABELS_PAGE, {"preset": "idrisi-arabic"})
    project.refresh_from_db()
    assert project.settings["multiple"] and "Arabic" in project.guideline


def test_several_labels_cannot_be_switched_off_over_an_answer_that_has_them(tmp_path):
    project = categories_project()
    suggest(project, add_posts(project, "fresh"))
    configure(OPERATOR, project, multiple=True)
    assert project.items.get().suggestion is None
    load_labelled(project, tmp_path, [("both", f"{LOSS}|{RESCUE}")])
    with pytest.raises(Refused, match="already given would not fit"):
        configure(OPERATOR, project, multiple=False)
    assert decisions(project) == {"both": [LOSS, RESCUE]}
