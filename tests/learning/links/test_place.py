import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.links.matches import Match, distinct
from learning.links.place import box_around, centre_of, contains, distance_km, in_box, right_place, same_place
from tests.places import place

points = st.tuples(st.floats(-90, 90), st.floats(-180, 180))


def test_distances_match_known_ones():
    assert distance_km((51.5074, -0.1278), (48.8566, 2.3522)) == pytest.approx(343.6, abs=0.5)
    assert distance_km((0, 179.5), (0, -179.5)) == pytest.approx(111.2, abs=0.1)
    assert distance_km((90, 0), (-90, 0)) == pytest.approx(20015.1, abs=0.1)


@given(points, points, points)
def test_distance_is_a_metric(a, b, c):
    assert distance_km(a, a) == 0
    assert distance_km(a, b) == pytest.approx(distance_km(b, a), abs=1e-3)
    assert distance_km(a, c) <= distance_km(a, b) + distance_km(b, c) + 1e-3


@given(st.lists(st.tuples(st.integers(-90, 90), st.integers(-180, 180)), min_size=1, max_size=8))
def test_a_box_holds_its_points_and_its_centre(corners):
    box = box_around(corners)
    assert all(in_box(box, point) for point in [*corners, centre_of(box)])


def test_a_box_takes_the_short_way_across_the_antimeridian():
    box = box_around([(-17, 178), (-18, -179)])
    assert box == [178, -18, -179, -17]
    assert not in_box(box, (-17.5, 0))


@pytest.mark.parametrize(
    ("kind", "near", "far"),
    [("CITY", 0.22, 0.23), ("OTHR", 0.22, 0.23), ("ST", 0.008, 0.01), ("NBHD", 0.008, 0.01), ("DIST", 0.99, 1.01)],
)
def test_right_place_goes_by_the_mentions_type(kind, near, far):
    gold = place("Gold", 0, 0, "CITY", bbox=[-1, -1, 1, 1])
    assert right_place(place("Found", near, 0), gold, kind)
    assert not right_place(place("Found", far, 0), gold, kind)


def test_right_place_takes_the_same_object_or_country_and_never_an_abstention():
    gold = place("Haiti", 19, -72, "CTRY", country_code="ht", osm_type="relation", osm_id=5)
    assert right_place(place("Ayiti", 0, 0, osm_type="relation", osm_id=5), gold)
    assert not right_place(place("Ayiti", 0, 0, osm_type="node", osm_id=5), gold)
    assert right_place(place("Haiti", 18, -74, "CTRY", country_code="ht"), gold)
    assert not right_place(place("Next door", 19, -72, "CTRY", country_code="do"), gold)
    assert not right_place(None, gold)


def test_a_towns_node_and_boundary_are_one_place_but_its_neighbour_and_namesake_are_not():
    node = place("Beira", -19.83, 34.84)
    assert same_place(node, place("BEIRA", -19.7, 34.9, bbox=[34.7, -19.9, 35, -19.6]))
    assert not same_place(node, place("Macuti", -19.84, 34.89))
    assert not same_place(node, place("Beira", 40, -7))
    assert not same_place(node, place("Beira", -19.831, 34.84, "ST"))


def test_containment_prefers_codes_to_boxes():
    texas = place("Texas", 31, -99, "STAT", region="US-TX", bbox=[-107, 25, -93, 37])
    assert contains(texas, place("Houston", 29.8, -95.4, region="US-TX"))
    assert not contains(texas, place("Lawton", 34.6, -98.4, region="US-OK"))
    assert contains(texas, place("A pin", 30, -97, "HPOI"))


def test_one_town_from_two_sources_comes_once_in_any_language():
    ours, theirs = place("بيروت", 33.89, 35.48, source="osm"), place("Beirut", 33.89, 35.5)
    neighbour = place("Beirut", 33.9, 35.51)
    assert distinct([Match(ours, 0.9, 0.9), Match(theirs, 1, 1)]) == [Match(ours, 1, 1)]
    assert len(distinct([Match(theirs, 1, 1), Match(neighbour, 1, 1)])) == 2
