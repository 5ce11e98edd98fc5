import json
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotate.actions import events
from annotate.actions.handing import next_items
from annotate.actions.people import remove_member
from annotate.actions.projects import take_event
from annotate.errors import Forbidden, Refused
from annotate.models import Job, ModelVersion, Role
from annotate.queries.access import OPERATOR
from annotate.queries.asking import questions_of
from tests.chains import administrator, start
from tests.grading import DEGREE_KM, EVENT, add_sent, area, point, relevance_project
from tests.scenes import client_of, join, make_project, run_jobs, send


@pytest.fixture
def lead(db):
    return join(relevance_project(site=None), "lead", Role.LEAD)


def event_of(member):
    return member.project.events.get()


def post(member, act, **fields):
    address = f"/projects/{member.project.slug}/events/{event_of(member).pk}/"
    return client_of(member).post(address, {"act": act, **fields}, follow=True)


def upload(member, content, layer="sites", **fields):
    return post(member, "upload", layer=layer, file=SimpleUploadedFile("any", content.encode()), **fields)


def names(member):
    return [site["properties"]["name"] for site in event_of(member).sites]


def test_the_onset_is_typed_and_shown_in_the_events_own_time(lead):
    page = post(lead, "particulars", type="earthquake", onset="2023-02-06T04:17:34", time_zone="Europe/Istanbul")
    assert (event_of(lead).type, event_of(lead).onset) == ("earthquake", datetime(2023, 2, 6, 1, 17, 34, tzinfo=UTC))
    assert 'value="2023-02-06T04:17:34"' in page.text
    assert (
        "Give the year in full"
        in post(lead, "particulars", type="flood", onset="0023-02-06T04:17", time_zone="UTC").text
    )


def test_a_file_adds_once_or_replaces_and_a_bad_one_changes_nothing(lead):
    assert "Added 2 impact sites." in upload(lead, "name,lat,lon\nA,1,2\nB,3,4").text
    assert "Added 1 impact site. Already there: 1." in upload(lead, "name,lat,lon\nB,3,4\nC,5,6").text
    assert "Line 3" in upload(lead, "name,lat,lon\nD,1,2\nE,x,y", replace="on").text
    assert names(lead) == ["A", "B", "C"]
    upload(lead, "name,lat,lon\nD,1,2", replace="on")
    assert names(lead) == ["D"]


def test_a_shape_is_drawn_renamed_downloaded_and_removed(lead):
    post(lead, "draw", layer="zones", geometry=json.dumps(area(0, 0, 1, 1)))
    post(lead, "draw", layer="sites", geometry=json.dumps(point(1, 2)), name="Dam")
    stale = event_of(lead).sites[0]["id"]
    page = post(lead, "describe", layer="sites", id=stale, name='"><b>Weir', time="2024-07-15T06:00")
    assert "<b>Weir" not in page.text
    (site,) = client_of(lead).get(page.request["PATH_INFO"] + "sites.geojson").json()["features"]
    assert site["properties"] == {"name": '"><b>Weir', "time": "2024-07-15T06:00:00+00:00"}
    assert "Someone has changed" in post(lead, "remove", layer="sites", id=stale).text
    assert "not a GeoJSON" in post(lead, "draw", layer="sites", geometry="{").text
    post(lead, "remove", layer="sites", id=site["id"])
    assert (len(event_of(lead).sites), len(event_of(lead).zones)) == (0, 1)
    post(lead, "clear", layer="zones")
    assert event_of(lead).zones == []


def test_too_many_corners_are_refused(lead, monkeypatch):
    monkeypatch.setattr(events, "MAX_CORNERS", 4)
    assert "Simplify their outlines" in post(lead, "draw", layer="zones", geometry=json.dumps(area(0, 0, 1, 1))).text


def test_a_shared_event_is_changed_only_by_a_lead_of_all_its_projects_or_an_administrator(lead):
    other = make_project("other")
    take_event(OPERATOR, other, event_of(lead))
    assert "Only a lead of them all" in upload(lead, "name,lat,lon\nA,1,2").text
    assert names(lead) == []
    there = join(other, "lead", Role.LEAD)
    upload(lead, "name,lat,lon\nA,1,2")
    join(other, "colleague", Role.LEAD)
    remove_member(OPERATOR, there)
    with pytest.raises(Forbidden):
        events.clear_layer(lead.user, event_of(lead), "sites")
    assert names(lead) == ["A"]
    lead.user.is_superuser = True
    events.clear_layer(lead.user, event_of(lead), "sites")
    assert names(lead) == []


def test_another_projects_event_cannot_be_opened(lead):
    stranger = join(make_project("other"), "stranger", Role.LEAD)
    for rest in ("", "sites.geojson"):
        assert client_of(stranger).get(f"/projects/other/events/{event_of(lead).pk}/{rest}").status_code == 404


def test_the_map_opens_on_whole_degrees_around_the_posts(lead):
    add_sent(lead.project, "Here", 10.123456, -76.654321)
    assert 'data-box="[-77.0, 10.0, -76.0, 11.0]"' in client_of(lead).get("/projects/grades/events/", follow=True).text


def test_a_new_site_has_the_model_read_every_post_again_and_an_idle_save_does_not(lead):
    project = lead.project
    run_jobs("follow_event")
    graded, fresh = (add_sent(project, text, 11, 76) for text in ("One", "Two"))
    send(lead, next_items(lead).holds[0].item, {"grade": "relevant"})
    version = ModelVersion.objects.create(project=project, number=1, examples=1, clock=1, answer_count=1)
    project.items.update(version=version)
    post(lead, "particulars", type="flood", onset="2024-07-14T20:00", time_zone="UTC")
    assert not Job.objects.filter(name="follow_event", state=Job.State.QUEUED).exists()

    before = project.items.get(pk=graded.pk).changed
    upload(lead, "lat,lon\n10,76")
    run_jobs("follow_event")
    assert project.items.get(pk=graded.pk).changed > before
    assert project.items.get(pk=fresh.pk).version is None
    assert questions_of(project, [fresh.pk])[fresh.pk].situation.km == pytest.approx(DEGREE_KM, abs=0.01)


def test_the_command_changes_everything_or_nothing(lead, tmp_path, capsys):
    (sites := tmp_path / "sites.csv").write_text("lat,lon,time\n1,2,2024-01-01 09:00")
    (zones := tmp_path / "zones.json").write_text(json.dumps(area(0, 0, 1, 1)))
    with pytest.raises(Refused, match=r"sites\.csv: Line 2: An evacuation zone is an area"):
        call_command("change_event", EVENT, "--type", "storm", "--sites", sites, "--zones", sites)
    assert (event_of(lead).type, event_of(lead).sites) == ("flood", [])
    call_command("change_event", EVENT, "--time-zone", "Asia/Tokyo", "--sites", sites, "--zones", zones)
    assert event_of(lead).sites[0]["properties"]["time"] == "2024-01-01T00:00:00+00:00"
    assert capsys.readouterr().out == (
        "Flood: flood, onset 2024-07-15 05:00 (Asia/Tokyo).\n1 impact site.\n1 evacuation zone.\n"
    )
    call_command("change_event", EVENT, "--clear", "onset", "zones")
    assert (event_of(lead).onset, len(event_of(lead).sites), event_of(lead).zones) == (None, 1, [])


def test_a_cohort_asks_for_its_zones_and_takes_a_file_for_zones(lead):
    def offered(member):
        return post(member, "").context["forms"]["upload"]["layer"].value()

    (cohort,) = start(administrator(), sift_by="", kinds=["evacuation"]).projects
    member = cohort.members.get()
    overview = f"/events/{event_of(member).pk}/"
    assert (offered(member), offered(lead)) == ("zones", "sites")
    assert "has no evacuation zones" in client_of(member).get(overview).text
    upload(member, json.dumps({"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}), "zones")
    assert "has no evacuation zones" not in client_of(member).get(overview).text
