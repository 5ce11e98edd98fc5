from math import isnan

import pytest

from annotate.actions.events import add_shape
from annotate.actions.handing import next_items
from annotate.actions.projects import configure, take_event
from annotate.formats.records import Record
from annotate.models import ModelVersion, Role
from annotate.queries.access import OPERATOR
from annotate.queries.asking import Origin, asker, questions_of
from tests.grading import DEGREE_KM, EVENT, ONSET, add_sent, point, relevance_project
from tests.linking import QUOLM, VARDANY, add_named, link_next, links_project
from tests.scenes import client_of, join, run_jobs


@pytest.fixture
def graded(db):
    return relevance_project()


def situation(item):
    return questions_of(item.project, [item.pk])[item.pk].situation


def shown(member, item):
    return client_of(member).get(f"/api/projects/{member.project.slug}/items/{item.pk}/situation/")


def test_time_runs_from_the_nearest_sites_own_or_else_from_the_onset(graded):
    add_shape(OPERATOR, graded.events.get(), "sites", point(20, 76), {"time": "2024-07-15 20:00"})
    south, north = add_sent(graded, "One", 11, 76, hours=5), add_sent(graded, "Two", 19, 76, hours=5)
    nowhere = add_sent(graded, "Three", hours=-2)
    assert situation(south)[:2] == pytest.approx((DEGREE_KM, 5), abs=0.01)
    assert situation(north)[:2] == pytest.approx((DEGREE_KM, -19), abs=0.01)
    assert isnan(situation(nowhere).km) and situation(nowhere).hours == -2


def test_a_tagged_place_stands_in_for_a_point_and_zero_zero_is_none(graded):
    assert situation(add_sent(graded, "One", box=[75, 10, 77, 12])).km == pytest.approx(DEGREE_KM, abs=0.01)
    assert isnan(situation(add_sent(graded, "Two", 0, 0)).km)


def test_neighbours_are_the_earlier_posts_of_the_week_and_those_of_a_file_count_once(graded):
    item = add_sent(graded, "This", 10, 76, hours=-1)
    assert situation(item).nearby == (0, 0, 0, 0, 0)
    for km, hours in [(0.5, -2), (7, -100), (60, -3), (0, -200), (0, 1)]:
        add_sent(graded, "Other", 10 + km / DEGREE_KM, 76, hours=hours)
    add_sent(graded, "Unplaced", hours=-2)
    assert situation(item).nearby == (1, 1, 2, 2, 4)
    known = Record(external_id="1", text="This", lat=10, lon=76, posted_at=item.post.posted_at)
    records = [Record(external_id="new", text="New", lat=10, lon=76, posted_at=ONSET), known]
    (_, (new,)), (_, (again,)) = asker(graded.kind).of_records(iter(records), Origin(None, graded, EVENT))
    assert new.situation.nearby == (2, 2, 3, 3, 5)
    assert again.situation == situation(item)


def test_a_post_that_was_removed_and_imported_again_is_one_neighbour(graded):
    item, other = add_sent(graded, "This", 10, 76, hours=2), add_sent(graded, "Other", 10, 76, hours=1)
    assert situation(item).nearby[0] == 1
    other.delete()
    other.post.delete()
    add_sent(graded, "Other", 10, 76, hours=1)
    assert situation(item).nearby[0] == 1


def test_an_annotator_gets_only_their_own_items_and_no_exact_point_until_the_lead_asks(graded):
    item, other = add_sent(graded, "One", 10.004321, 76.003456, hours=3), add_sent(graded, "Two")
    member = join(graded, "ann")
    next_items(member)
    coarse = shown(member, item).json()
    assert (coarse["position"]["lat"], coarse["position"]["lon"], coarse["km"], coarse["hours"]) == (10, 76, 0, 3)
    assert shown(member, other).status_code == 404
    configure(OPERATOR, graded, show_handles=True)
    exact = shown(member, item).json()
    assert (exact["position"]["lat"], exact["km"]) == (10.004321, 0.6)


def test_the_smallest_linked_place_stands_in_while_every_lead_may_read_it(graded):
    links = links_project()
    add_named(links, "Upper Vardany: Quolmwick is cut off", names=("Upper Vardany", "Quolmwick"), event=EVENT)
    take_event(OPERATOR, graded, graded.events.get())
    run_jobs("take_event", "follow_event")
    item = graded.items.get()
    graded.items.update(
        version=ModelVersion.objects.create(project=graded, number=1, examples=0, clock=0, answer_count=0)
    )
    lead, linker = join(graded, "lead", Role.LEAD), join(links, "lead", Role.REVIEWER)
    link_next(linker, VARDANY)
    link_next(linker, QUOLM)
    run_jobs("follow_links")
    assert graded.items.get().version is None
    assert situation(item).linked and situation(item).km == pytest.approx(39.9, abs=0.1)
    assert shown(lead, item).json()["position"]["name"] == "Quolmwick"

    join(graded, "newcomer", Role.LEAD)
    assert isnan(situation(item).km) and shown(lead, item).json()["position"] is None
    assert "1 other links project is not used" in client_of(lead).get("/projects/grades/scores/").text
