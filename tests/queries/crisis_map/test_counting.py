from collections import Counter
from datetime import timedelta
from random import Random

import pytest

from annotate.actions.items import add_items
from annotate.actions.locking import writing
from annotate.queries.crisis_map.cells import Grid
from learning.mercator import BITS, to_grid
from tests.grading import ONSET
from tests.linking import FAR_QUOLM, QUOLM, QUOLM_BOUNDS, VARDANY
from tests.mapping import DAMAGE, NEEDS, Scene, counted
from tests.scenes import marks

pytestmark = pytest.mark.django_db


def hours(number):
    return (ONSET + timedelta(hours=number)).isoformat()


def names(places):
    return [place["name"] for place in places]


def test_cells_agree_with_a_recount_of_each_post_at_any_zoom_and_filter():
    scene, dice, truth = Scene("categories", "links"), Random(1), []
    for number in range(40):
        places = dice.sample([QUOLM, QUOLM_BOUNDS, FAR_QUOLM], dice.randint(0, 2))
        point = round(dice.uniform(9.9, 10.3), 2), round(dice.uniform(76.2, 76.6), 2)
        post = scene.post(f"Help {number} at Aa and Bb", *point, hours=number)
        code, labelled = dice.choice([NEEDS, DAMAGE]), dice.random() < 0.6
        scene.categorise(post, code, gold=labelled)
        spots = [(point, labelled)]
        for name, place in zip(["Aa", "Bb"], places, strict=False):
            scene.link(post, place, name, gold=(linked := dice.random() < 0.5))
            spots.append(((place["lat"], place["lon"]), labelled and linked))
        truth.append((number, code, spots))
    for zoom, box in [(0, (-180, -85, 180, 85)), (5, (70, 5, 80, 15)), (9, (76.3, 10, 76.5, 10.2))]:
        for code, until, source in [(None, 40, "both"), (NEEDS, 25, "both"), (None, 30, "gold"), (DAMAGE, 40, "model")]:
            grid, cells, posts = Grid.covering(box, zoom), {}, {}
            for number, _, spots in (each for each in truth if each[0] < until and code in (None, each[1])):
                for point, gold in (spot for spot in spots if source != ("model" if spot[1] else "gold")):
                    x, y = (value >> BITS - grid.level for value in to_grid(*point))
                    if 0 <= x - grid.column < grid.columns and 0 <= y - grid.row < grid.rows:
                        cell = (y - grid.row) * grid.columns + x - grid.column
                        cells[cell, number] = cells.get((cell, number)) or gold
                        posts[number] = posts.get(number) or gold
            query = dict(zip(["west", "south", "east", "north"], box, strict=True), labels=[code] if code else [])
            found = scene.read(**query, zoom=zoom, until=hours(until), source=source)
            sent = Counter({(cell[0], gold): cell[4 - gold] for cell in found["cells"] for gold in (True, False)})
            assert cells
            assert sent == Counter((cell, gold) for (cell, _), gold in cells.items())
            assert found["posts"] == counted(sum(posts.values()), len(posts) - sum(posts.values()))


def test_a_state_is_an_area_even_when_it_is_linked_to_a_town_or_tagged_by_the_author():
    scene = Scene("links", "categories")
    scene.link(scene.post("Upper Vardany is under water"), VARDANY)
    scene.link(scene.post("Lakeland is dry"), FAR_QUOLM, "Lakeland", "STAT")
    scene.item("categories", scene.post(box=[68, 6, 97, 35]))
    assert not scene.read()["cells"]
    assert scene.read("places")["in_areas"] == counted(2, unlabelled=1)
    assert len(scene.read("places", types="STAT")["areas"]) == 2
    assert '"Point"' not in scene.read("download", form="geojson")


def test_a_post_is_the_models_only_by_what_the_view_uses():
    scene = Scene("links", "categories", "relevance")
    post = scene.post("Boats needed in Quolmwick")
    scene.link(post, QUOLM)
    scene.categorise(post, gold=False)
    scene.item("relevance", post, {"grade": "relevant"})
    scene.item("relevance", scene.post(lat=1, lon=1), {"grade": "related", "score": 0.6}, gold=False)
    assert scene.read(colour="category")["posts"] == counted(model=1, unlabelled=1)
    assert scene.read(colour="source")["posts"] == counted(gold=1, unlabelled=1)
    assert scene.read(colour="source", labels=NEEDS)["posts"] == counted(model=1)
    assert scene.read(colour="relevance")["by_colour"] == [0, 0, 1, 1]
    assert scene.read(colour="source", relevance=0.6)["posts"] == counted(1, 1)
    assert scene.read(colour="source", relevance=0.61)["posts"] == counted(1)
    assert scene.read(types="OWN")["posts"] == counted(unlabelled=1)


def test_names_are_new_or_rising_whether_or_not_they_are_linked():
    scene = Scene("links", "mentions")
    for hour in (1, 30, 31):
        scene.link(scene.post("Quolmwick floods", hours=hour), QUOLM)
    for text, hour, gold in [("QUOLMWICK again", 32, False), ("Zelbrath too", 33, True), ("Oldham is dry", 2, True)]:
        scene.item("mentions", scene.post(text, hours=hour), marks(text, text.split()[0]), gold=gold)
    found = scene.read("places", since=hours(20), until=hours(40))
    assert [(each["name"], each["lat"]) for each in found["new"]] == [("Zelbrath", None)]
    assert [(each["name"], each["posts"], each["before"]) for each in found["rising"]] == [
        ("Quolmwick", counted(2, 1), 1)
    ]
    assert names(scene.read("places", since=hours(0), until=hours(20))["new"]) == ["Quolmwick", "Oldham"]
    assert len(scene.read("posts", place=found["rising"][0]["key"])["results"]) == 4


def test_a_stray_date_does_not_squeeze_the_timeline_and_undated_posts_are_told():
    scene = Scene("categories")
    posts = [scene.post(lat=1, lon=1, hours=hour) for hour in [*range(60), -400_000, None]]
    with writing(scene.projects["categories"]) as locked:
        add_items(locked, posts)
    found = scene.read("timeline")
    assert (found["minutes"], found["untimed"]) == (30, counted(unlabelled=1))
    assert sum(step["unlabelled"] for step in found["steps"]) == 61
    assert scene.read(until=hours(10))["posts"] == counted(unlabelled=11)


def test_a_view_may_cross_the_180th_meridian():
    scene = Scene("categories")
    for lon in (179.9, -179.9, 180):
        scene.categorise(scene.post(lat=-17, lon=lon))
    for east in (181, -179):
        found = scene.read(west=179, east=east, south=-18, north=-16, zoom=10)
        assert sorted(round(cell[2], 1) for cell in found["cells"]) == [-180, -179.9, 179.9]
    assert len(scene.read("posts", cells="/".join(map(str, found["grid"])))["results"]) == 3
    west, _, east, _ = scene.client.get(scene.api).json()["bounds"]
    assert (round(west, 1), round(east, 1)) == (179.9, -179.9)


def test_no_screen_is_large_enough_for_more_cells_than_fit_in_the_reply():
    for heat, most in ((False, 1200), (True, 5000)):
        grid = Grid.covering((-180, -90, 180, 90), 22, heat=heat)
        assert most / 5 < grid.columns * grid.rows <= most


@pytest.mark.parametrize(
    ("part", "query"),
    [
        ("cells", {"labels": "unheard-of"}),
        ("cells", {"south": 5, "north": 1}),
        ("cells", {"since": "0001-01-01T00:00"}),
        ("cells", {"types": "MOON"}),
        ("posts", {"cells": "40/1/1"}),
        ("posts", {"cells": "a/b"}),
    ],
)
def test_a_bad_view_is_refused(part, query):
    scene = Scene("categories")
    assert scene.client.get(f"{scene.api}{part}/", query).status_code == 400
