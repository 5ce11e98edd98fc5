from datetime import UTC, datetime, timedelta

import pytest

from annotate.actions.projects import configure
from annotate.models import Project, Reason
from annotate.queries.access import OPERATOR
from annotate.queries.pace import outlook
from tests.scenes import add_posts, join, make_project
from tests.teams import answered

pytestmark = pytest.mark.django_db
NOW = datetime(2030, 5, 2, 0, 30, 30, tzinfo=UTC)


def worked(project, minutes_ago, people=1, **fields):
    team = [join(project, f"person-{number}") for number in range(people)]
    for minutes in minutes_ago:
        answered(project, "Calm", {each: [] for each in team}, created_at=NOW - timedelta(minutes=minutes), **fields)


def test_the_forecast_minds_overlap_and_answers_already_given():
    project = make_project(overlap=3, max_overlap=3)
    join(project, "awaited")
    worked(project, range(4, 60, 5), people=2)
    add_posts(project, *["Calm"] * 12)
    seen = outlook(project, NOW)
    assert (seen.pace.hourly, seen.pace.answers, seen.answers_left) == (24, 24, 12 + 36)
    assert seen.finish.earliest < seen.finish.expected == NOW + timedelta(hours=2) < seen.finish.latest
    assert list(seen.days.values())[-3:] == [0, 12, 12]


def test_overlap_on_a_share_counts_for_that_share():
    project = make_project(overlap=3, max_overlap=3, overlap_share=0.1)
    add_posts(project, *["Calm"] * 100)
    assert outlook(project, NOW).answers_left == 120


def test_dynamic_overlap_is_forecast_from_what_finished_items_took():
    project = make_project(overlap=2, max_overlap=8)
    worked(project, range(20), people=3)
    add_posts(project, *["Calm"] * 10)
    assert outlook(project, NOW).answers_left == 30
    configure(OPERATOR, project, overlap=1)
    assert outlook(Project.objects.get(), NOW).answers_left == 10


def test_imported_and_old_answers_are_not_pace(project):
    worked(project, range(10), reason=Reason.IMPORTED)
    worked(project, [8 * 24 * 60] * 10)
    add_posts(project, "Calm")
    seen = outlook(project, NOW)
    assert (seen.pace, seen.finish, seen.recent, seen.answers_left) == (None, None, 10, 1)


def test_work_in_one_burst_has_a_wider_interval_than_steady_work():
    steady, bursty = make_project("steady"), make_project("bursty")
    worked(steady, range(4, 70, 5))
    worked(bursty, [69] * 14)
    even, uneven = outlook(steady, NOW).pace, outlook(bursty, NOW).pace
    assert uneven.low < even.low < even.hourly == uneven.hourly == 12 < even.high < uneven.high
