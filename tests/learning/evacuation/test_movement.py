import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from benchmarks.evacuation_model import STORMS
from learning.evacuation.keywords import is_relevant
from learning.evacuation.movement import trace
from learning.evacuation.positions import Position, classify
from learning.evacuation.synthetic.authors import simulate_authors
from learning.evacuation.timeline import Entry, Rules, Timeline
from learning.geography import distances_km
from tests.tracks import HOME, ONSET, SETTLED, timeline

RULES = Rules()


def at(point, *times):
    return [Entry(0, datetime.fromisoformat(time).replace(tzinfo=UTC).timestamp(), *point) for time in times]


def test_home_is_where_weekday_nights_are_spent_before_onset():
    office = [(-7 - 24 * days + minutes / 60, 5) for days in (5, 6, 7) for minutes in range(4)]
    weekend = [(3 - 48 + minutes / 60, 9) for minutes in range(8)]
    refuge = [(3 + minutes / 60, 30) for minutes in range(20)]
    movement = trace(timeline(*office, *weekend, *refuge, *SETTLED, (-100, 2)), RULES)
    assert movement.home == pytest.approx(HOME)
    assert [(one.posts, one.home_posts) for one in movement.clusters] == [(5, 5), (20, 0), (12, 0), (8, 0)]
    assert movement.cluster_of[-2:] == [0, -1]
    assert movement.km[0] == pytest.approx(5, abs=0.01)
    assert movement.bins == [0, 0, 0, 13, 0, 5, 0, 0, 0, 0, 0, 8]

    assert trace(timeline(*office, *weekend), RULES).km[-1] == pytest.approx(0, abs=0.001)
    assert trace(timeline(*office, *refuge), RULES).home is None
    assert trace(timeline(*SETTLED)._replace(onset=None), RULES).home is None


def test_every_parameter_is_a_setting():
    saturday = [(3 - 48 + minutes / 60, 9) for minutes in range(8)]
    noon = [(-7 - 24 * 5 + minutes / 60, 5) for minutes in range(6)]
    posts = timeline(*SETTLED, *saturday, *noon)

    def km_of_home(**settings):
        home = trace(posts, Rules.of(settings | {"unrelated": 1})).home
        return home and round(float(distances_km(home, HOME)))

    assert km_of_home() == 0
    assert km_of_home(weekend="fri") == km_of_home(cluster_posts=7) == 9
    assert km_of_home(night_starts=10, night_ends=14) == km_of_home(cluster_metres=5500) == 5
    assert km_of_home(cluster_posts=9) is None
    assert len(trace(posts, Rules(bin_hours=6)).bins) == 8


def test_night_follows_the_clocks_when_they_go_back():
    """They did on 4 November. So 00:30 UTC is 20:30 before and 19:30 after, and 12:30 UTC is 08:30 and 07:30."""
    right, wrong = HOME, (40.7, -73.9)
    entries = [
        *at(right, "2012-10-31 00:30", "2012-11-01 00:30", "2012-11-02 00:30"),
        *at(right, "2012-11-06 12:30", "2012-11-07 12:30"),
        *at(wrong, *(f"2012-10-31 12:3{minute}" for minute in range(6))),
        *at(wrong, *(f"2012-11-07 00:3{minute}" for minute in range(6))),
    ]
    movement = trace(Timeline(entries, ONSET + 20 * 86400, time_zone="Asia/Tokyo"), RULES)
    assert movement.home == pytest.approx(right)
    assert [one.home_posts for one in movement.clusters] == [5, 0]
    assert movement.time_zone == "America/New_York"


def test_a_home_on_the_180th_meridian_is_one_cluster_in_its_own_time():
    # Sunday evening in UTC is early on Monday in Fiji.
    entries = [one for lon in (179.9998, -179.9998) * 3 for one in at((-16.8, lon), "2016-02-14 17:00")]
    movement = trace(Timeline([*entries, *at((-16.8, -179.9), "2016-02-20 00:00")], 1_455_900_000), RULES)
    assert distances_km(movement.home, (-16.8, 180)) < 0.001
    assert [one.home_posts for one in movement.clusters] == [6]
    assert movement.km[-1] == pytest.approx(10.6, abs=0.1)


@pytest.mark.parametrize(
    ("fields", "position"),
    [
        ({"lat": None, "lon": None}, Position.NONE),
        ({"lat": float("nan")}, Position.NONE),
        ({"lat": None, "lon": None, "boxed": True}, Position.BOX),
        ({"lat": 0, "lon": 0}, Position.ZERO),
        ({"lat": HOME[1], "lon": HOME[0]}, Position.SWAPPED),
        ({"lat": 113.6, "lon": 34.7}, Position.SWAPPED),
    ],
)
def test_a_faulty_position_is_named_and_makes_no_home_however_common(fields, position):
    posts = timeline(*SETTLED)
    faulty = [entry._replace(**fields) for entry in posts.entries * 3]
    alone = trace(posts._replace(entries=faulty), RULES)
    assert (set(alone.positions), alone.clusters, alone.home) == ({position}, [], None)
    mixed = trace(posts._replace(entries=[*faulty, *posts.entries]), RULES)
    assert mixed.home == pytest.approx(HOME)
    assert mixed.km[0] is None


def test_real_places_are_not_taken_for_swapped_where_latitude_and_longitude_are_alike():
    towns = [Entry(0, 0, *point) for point in [(36.2, 36.16), (38.35, 38.3), (38.7, 35.5), (39.9, 32.85), (51.5, 0)]]
    assert set(classify(towns, (37.6, 36.9))) == {Position.POINT}


def test_with_no_centre_most_of_an_authors_points_are_believed():
    entries = [Entry(0, 0, *point) for point in ((10, 76.3), (10, 76.3), (76.3, 10))]
    assert classify(entries, None) == [Position.POINT, Position.POINT, Position.SWAPPED]
    assert classify([Entry(0, 0, *HOME[::-1])], None) == [Position.SWAPPED]


def test_a_sieve_outranks_keywords():
    assert is_relevant(Entry(0, 0, text="We EVACUATED"), RULES)
    assert is_relevant(Entry(0, 0, text="我们撤离了"), RULES)
    assert not is_relevant(Entry(0, 0, text="brainstorming #gosandy"), RULES)
    assert is_relevant(Entry(0, 0, text="brainstorming #gosandy"), replace(RULES, keywords="(, Sandy,"))
    assert not is_relevant(Entry(0, 0, text="We evacuated", relevant=False), RULES)
    assert is_relevant(Entry(0, 0, text="Lunch", relevant=True), RULES)


def test_nine_in_ten_synthetic_homes_are_found_within_150_m():
    right = []
    for seed, storm in enumerate(STORMS.values(), 200):
        for author in simulate_authors(250, seed, storm):
            if (movement := trace(author.timeline, RULES)).clusters:
                right.append(bool(movement.home and distances_km(movement.home, author.home) <= 0.15))
    assert sum(right) >= 0.9 * len(right) > 500


def test_what_a_web_process_needs_loads_no_model_library():
    modules = ", ".join(f"learning.evacuation.{name}" for name in ("movement", "keywords", "suggestions", "rates"))
    code = f"import sys, {modules}; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).returncode == 0
