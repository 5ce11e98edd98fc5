import json

import pytest
from django.core.management import call_command

from annotate.errors import Refused
from annotate.models import Event, Project, Role
from tests.scenes import add_posts, answer_next, client_of, join, make_project, run_jobs


@pytest.fixture
def lead(project):
    return client_of(join(project, "lead", Role.LEAD))


def save_labels(client, project, **edits):
    rows = [*project.labels, {}]
    data = {f"form-{index}-{name}": value for index, row in enumerate(rows) for name, value in row.items()}
    data |= {"form-TOTAL_FORMS": len(rows), "form-INITIAL_FORMS": len(project.labels)}
    data |= {f"form-{name[1:].replace('_', '-')}": value for name, value in edits.items()}
    response = client.post("/projects/floods/settings/labels/", data)
    project.refresh_from_db()
    return response


def test_a_lead_makes_an_event_in_its_own_time_zone_and_a_project_about_it(lead):
    event = {"name": "Kerala", "type": "flood", "onset": "2018-08-15T06:00", "time_zone": "Asia/Kolkata"}
    event |= {"language": "en", "kinds": "mentions", "later": True}
    lead.post("/new/event/", event)
    assert Event.objects.get().onset.isoformat() == "2018-08-15T00:30:00+00:00"
    assert "already exists" in lead.post("/new/event/", event).text

    fields = {"name": "Floods", "kind": "mentions", "language": "ar", "event": Event.objects.get().pk}
    assert lead.post("/new/project/", fields).url == "/projects/floods-2/"
    made = Project.objects.get(slug="floods-2")
    assert (made.events.get().name, len(made.labels), made.members.get().is_lead) == ("Kerala", 13, True)


def test_a_new_project_takes_the_posts_of_ones_own_event_but_not_of_anothers(project, lead):
    add_posts(project, "one", "two", event="ours")
    add_posts(make_project("other"), "three", event="theirs")
    for event in Event.objects.all():
        lead.post("/new/project/", {"name": event.name, "kind": "mentions", "language": "en", "event": event.pk})
    run_jobs("take_event")
    assert Project.objects.get(slug="ours").item_count == 2
    assert not Project.objects.filter(slug="theirs").exists()


def test_the_guideline_is_markdown_and_markup_in_it_stays_text(lead):
    source = "**Mark** <script>alert(1)</script> [x](javascript:alert(1)) ![](https://example.org/a.png)"
    page = lead.post("/projects/floods/settings/guideline/", {"guideline": source}, follow=True).text
    assert "<strong>Mark</strong> &lt;script&gt;" in page
    assert 'href="javascript' not in page
    assert 'src="https://example.org' not in page


def test_labels_are_added_renamed_and_removed_unless_an_answer_uses_them(project, lead):
    add_posts(project, "Flood in Derna")
    answer_next(join(project, "a"), "Derna")
    assert "cannot be removed" in save_labels(lead, project, _2_remove="on").text

    save_labels(lead, project, _0_remove="on", _2_name="Town", _13_code="camp", _13_name="Relief camp", _13_key="R")
    assert "CTRY" not in project.codes
    assert project.labels[1]["name"] == "Town"
    assert project.labels[-1] == {"code": "CAMP", "name": "Relief camp", "key": "r"}


@pytest.mark.parametrize(
    ("edit", "reason"),
    [({"_0_key": "2"}, "Two labels share"), ({"_0_key": "s"}, "cannot be a label"), ({"_0_name": "city"}, "share")],
)
def test_clashing_labels_are_refused(project, lead, edit, reason):
    before = project.labels
    assert reason in save_labels(lead, project, **edit).text
    assert project.labels == before


def test_shares_are_typed_as_percentages_and_only_an_administrator_names_the_encoder(project, lead):
    fields = {"name": "Floods", "language": "en", "audit_share": "15", "encoder": "/etc"}
    assert 'value="15"' in lead.post("/projects/floods/settings/", fields, follow=True).text
    project.refresh_from_db()
    assert (project.audit_share, project.encoder) == (0.15, "")


def test_a_preset_sets_the_team_rules(project, lead):
    assert "In use" in lead.post("/projects/floods/settings/team/preset/", {"preset": "idrisi"}, follow=True).text
    project.refresh_from_db()
    assert (project.overlap, project.max_overlap, project.min_agreement, project.min_trust) == (3, 8, 0.8, 0.7)


def test_the_command_edits_what_the_page_does(project, tmp_path, capsys):
    (tmp_path / "guide.md").write_text("علّم الأماكن", encoding="utf-8-sig")
    labels = ["--label", "camp=Relief camp=r", "--label", "CITY=Town", "--remove-label", "isl"]
    rules = ["--team", "idrisi", "--set", "max_overlap=5", "--set", "show_handles=true"]
    call_command("configure", "floods", "--guideline", tmp_path / "guide.md", *labels, *rules)
    shown = json.loads(capsys.readouterr().out)
    project.refresh_from_db()
    assert shown["guideline"] == project.guideline == "علّم الأماكن"
    assert (project.overlap, project.max_overlap, project.show_handles) == (3, 5, True)
    assert {"code": "CITY", "name": "Town", "key": "3"} in project.labels
    assert ("CAMP" in project.codes, "ISL" in project.codes) == (True, False)


@pytest.mark.parametrize("setting", ["overlap=0", "overlap=two", "clock=1", "audit_share=2", "audit_share=nan"])
def test_the_command_refuses_an_impossible_setting(project, setting):
    with pytest.raises(Refused):
        call_command("configure", "floods", "--set", setting)
