from itertools import product

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.actions.silver import collect_audit, measure_if_due
from annotate.models import AuditDraw, Certificate, Curve, Item, Job, Member, Project, Release, Role, Sieve
from annotate.queries.access import OPERATOR
from tests.chains import DAMAGE, NEWS, NOISE, administrator, follow, start
from tests.scenes import add_posts, answer_next, client_of, join, make_project, send


def told(member):
    return [task.action for task in client_of(member).get("/").context["tasks"]]


@pytest.fixture
def root(db):
    return Member(user=administrator())


def test_a_new_administrator_is_told_what_this_is_and_how_to_start(root):
    page = client_of(root).get("/").text
    assert "A model suggests" in page
    assert "Start an event" in page
    start(root.user)
    assert told(root) == ["Add posts"]
    start(root.user, NEWS, name="Another")
    assert told(root) == ["Invite people", "Add posts", "Label 1 post"]


def test_each_role_is_told_its_own_work_the_most_useful_first(project):
    configure(OPERATOR, project, overlap=2)
    add_posts(project, "Flood in Derna", "Flood in Sousa", "Flood in Bayda")
    first, second = join(project, "first"), join(project, "second")
    reviewer, responder, lead = (join(project, role.name, role) for role in (Role.REVIEWER, Role.RESPONDER, Role.LEAD))
    answer_next(first, "Derna")
    assert (told(first), told(second)) == (["Label 2 posts"], ["Label 3 posts"])
    assert "A model suggests" not in client_of(first).get("/").text
    answer_next(second, "Flood")
    next_items(first)
    project.jobs.create(name="silver", queue="heavy", state=Job.State.FAILED, error="The disk is full.")
    assert told(first) == ["Label 2 posts"]
    assert told(responder) == ["Open the situation map"]
    assert told(reviewer) == ["Settle 1 dispute", "Label 2 posts", "Open the situation map"]
    assert told(lead) == ["A job failed: see why", *told(reviewer)]
    assert ["disk is full" in client_of(each).get("/").text for each in (lead, reviewer)] == [True, False]


def test_a_lead_is_told_to_release_finished_work_until_it_is_released(project):
    add_posts(project, "Flood in Derna")
    lead = join(project, "lead", Role.LEAD)
    assert "Cut a release" not in told(lead)
    answer_next(lead, "Derna")
    assert told(lead)[0] == "Cut a release"
    Release.objects.create(project=project, name="v1")
    assert "Cut a release" not in told(lead)
    add_posts(project, "Flood in Sousa")
    answer_next(lead, "Sousa")
    assert told(lead)[0] == "Cut a release"


def test_the_curve_is_measured_unasked_and_its_advice_to_stop_reaches_the_lead(project):
    items = add_posts(project, *(f"Flood in {''.join(name)}" for name in product("abcdefghijkl", repeat=2)))
    lead = join(project, "lead", Role.LEAD)
    Project.objects.update(answer_count=70, clock=70, decided_count=30)
    project.refresh_from_db()
    AuditDraw.objects.bulk_create(AuditDraw(item=item, last_item=0, clock=0) for item in items[:30])
    measure_if_due(project)
    assert not project.jobs.filter(name="curve").exists()
    project.items.filter(audit_draw__isnull=False).update(state=Item.State.DECIDED)
    measure_if_due(project)
    assert project.jobs.filter(name="curve").update(state=Job.State.DONE)
    Curve.objects.create(project=project, clock=70, audited=30, points=[[40, 28]], gain=[0.001, 0, 0.002])
    measure_if_due(project)
    assert project.jobs.get(name="curve").state == Job.State.DONE
    assert told(lead)[0] == "Let the model label the rest"

    AuditDraw.objects.update(clock=70)  # As if as many had been collected since.
    measure_if_due(project)
    assert project.jobs.get(name="curve").state == Job.State.QUEUED


def test_an_audit_that_a_lead_collects_comes_first_and_ends_in_a_reminder(project):
    add_posts(project, "Flood in Derna", "Flood in Sousa", "Flood in Bayda")
    lead, annotator = join(project, "lead", Role.LEAD), join(project, "annotator")
    project.certificates.create(precision=0.9, state=Certificate.State.SHORT, more=1)
    assert told(lead) == ["Label 3 posts"]
    collect_audit(lead.user, project, 1)
    assert told(annotator) == ["Label 1 post"]
    answer_next(annotator)
    assert told(lead)[0] == "Ask for silver again"


def test_a_dry_queue_leads_on_to_the_next_project_with_work(root):
    sifter, mentions, _ = start(root.user, NEWS).projects
    member = join(sifter, "annotator")
    join(mentions, "annotator")
    client, address = client_of(member), f"/projects/{sifter.slug}/label/onward/"
    (hold,) = next_items(member).holds
    assert client.get(address).json() is None
    send(member, hold.item, DAMAGE)
    follow()
    assert client.get(address).json()["address"] == f"/projects/{mentions.slug}/label/"


def test_a_sieve_asks_for_the_labels_that_it_lacks_and_then_sends_people_on(root):
    sifter, mentions, _ = start(root.user, NEWS, NOISE, "No water", "No power").projects
    Sieve.objects.update(awaited=2)
    member = join(sifter, "annotator")
    join(mentions, "annotator")
    configure(OPERATOR, sifter, audit_share=0)
    client, address = client_of(member), f"/projects/{sifter.slug}/label/onward/"
    for asked in (["Label 2 posts"], ["Label 1 post", "Label 1 post"]):
        assert (told(member), client.get(address).json()) == (asked, None)
        send(member, next_items(member).holds[0].item, DAMAGE)
        follow()
    assert [task.about for task in client.get("/").context["tasks"]] == [mentions, sifter]
    offer = client.get(address).json()
    assert (offer["project"], offer["dry"]) == (mentions.name, False)


def test_the_queries_grow_only_with_the_number_of_projects(db):
    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get("/")
        return len(made)

    counts = []
    for slug, size in [("one", 3), ("two", 3), ("large", 300)]:
        project = make_project(slug, overlap=2)
        add_posts(project, *(f"Flood in Derna {number}" for number in range(size)))
        answer_next(join(project, "annotator"), "Derna")
        client = client_of(join(project, "lead", Role.LEAD))
        counts.append(queries())
    assert counts[2] - counts[1] == counts[1] - counts[0] <= 12
