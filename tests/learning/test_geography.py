import json

import numpy as np
import pytest

from learning.geography import Shapes, distances_km, middle
from learning.links.place import distance_km

DEGREE_KM = 111.195


def feature(kind, coordinates):
    return {"type": "Feature", "properties": {}, "geometry": {"type": kind, "coordinates": coordinates}}


def ring(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def test_arrays_of_distances_match_those_of_single_points():
    ones, others = np.random.default_rng(0).uniform([-90, -180], [90, 180], (2, 50, 2))
    assert distances_km(ones, others) == pytest.approx([distance_km(*pair) for pair in zip(ones, others, strict=True)])


def test_the_middle_of_points_either_side_of_the_180th_meridian_is_on_it():
    lat, lon = middle([(0, 179), (0, -179)])
    assert (lat, abs(lon)) == pytest.approx((0, 180))


@pytest.mark.parametrize(
    "zone",
    [
        feature("Polygon", [ring(179, -1, -179, 1)]),
        feature("Polygon", [ring(179, -1, 181, 1)]),
        feature("MultiPolygon", [[ring(179, -1, 180, 1)], [ring(-180, -1, -179, 1)]]),
    ],
)
def test_a_zone_across_the_180th_meridian_holds_both_sides_however_it_is_written(zone):
    shapes = Shapes([zone])
    assert shapes.contains([(0, 179.5), (0, -179.5), (0, 0), (0, -178)]).tolist() == [True, True, False, False]
    assert shapes.distance_km([(0, -178), (0, 178), (0, 180)]) == pytest.approx([DEGREE_KM, DEGREE_KM, 0], abs=0.01)
    assert shapes.box == [179, -1, -179, 1]


def test_a_hole_is_outside_and_an_edge_is_inside():
    shapes = Shapes([feature("Polygon", [ring(-3, -3, 3, 3), ring(-1, -1, 1, 1)])])
    assert shapes.distance_km([(0, 0), (2, 2), (3, 0)]) == pytest.approx([DEGREE_KM, 0, 0], abs=0.1)


def test_the_nearest_of_sites_all_over_the_world_is_found():
    sites, points = np.random.default_rng(1).uniform([-89, -180], [89, 180], (2, 120, 2))
    found = Shapes([feature("Point", [lon, lat]) for lat, lon in sites]).nearest(points)
    every = distances_km(points[:, None], sites)
    assert found.km == pytest.approx(every.min(axis=1), rel=1e-3)
    assert every[np.arange(120), found.feature] == pytest.approx(found.km)


def test_a_line_is_nearest_between_its_corners_even_far_north():
    found = Shapes([feature("Point", [0, 0]), feature("LineString", [[10, 70, 5], [30, 70, 5]])]).nearest([(71, 20.2)])
    assert (found.km[0], found.feature[0]) == (pytest.approx(DEGREE_KM, abs=0.1), 1)


def test_an_unknown_point_or_no_features_give_no_distance():
    assert np.isnan(Shapes([feature("Polygon", [ring(0, 0, 1, 1)])]).distance_km([(np.nan, np.nan)])).all()
    assert Shapes([feature("Point", [0, 0])]).distance_km([]).shape == (0,)
    assert not Shapes([]) and Shapes([]).box is None and Shapes([]).nearest([(1, 2)]).feature.tolist() == [-1]


def test_new_yorks_zone_a_holds_coney_island_but_not_central_park(shared_data):
    zone = Shapes(json.loads((shared_data / "zones/nyc-zone-a.geojson").read_text())["features"])
    assert zone.contains([(40.5755, -73.985), (40.7812, -73.9665)]).tolist() == [True, False]
