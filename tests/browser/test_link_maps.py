"""The map, its tiles, and links on the quiz's and the reviewer's pages."""

import base64

import pytest
from playwright.sync_api import expect

from annotate.actions.handing import next_items
from annotate.kinds.links.answers import make_answer
from annotate.models import Decision, Item, Role
from annotate.site.tiles import read_tiles
from tests.browser.editor import accept, open_editor, press, press_to_leave
from tests.browser.link_editor import TEXAS, add_post, button, links_project, open_links, options_on, verdict
from tests.nominatim import replying, stand_in
from tests.places import place
from tests.scenes import add_posts, client_of, join, make_project, send

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
SUVA, APIA = place("Suva", -18.14, 178.44), place("Apia", -13.83, -171.77)
_IS_LAND = """() => {
    const {x, y} = document.querySelector("#editor .flagged.picked").getBoundingClientRect();
    return [...document.querySelectorAll("#editor canvas")].flatMap((tile) => {
        const box = tile.getBoundingClientRect();
        if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) return [];
        return tile.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1).data[3] > 0;
    })[0];
}"""


@pytest.fixture
def tiles(settings):
    """A stand-in for the tile host, which answers with a pixel."""
    with stand_in() as server:
        server.reply = replying(PIXEL, Content_Type="image/gif")
        settings.TILES_URL, settings.TILES_SOURCE = read_tiles(server.url + "/{z}/{x}/{y}.png")
        settings.TILES_CREDIT = "<i>Our tiles</i>"
        yield server


def test_the_outline_is_right_across_the_antimeridian_and_needs_no_other_host(site, visit):
    project = links_project()
    land = {"Chukotka": (67, -177), "Siberia": (67, 175), "Fiji": (-17.8, 178), "Antarctica": (-80, 100)}
    sea = {"Norwegian Sea": (68, 0), "Indian Ocean": (-16.5, 80)}
    add_post(project, "[Here]", [place(name, *point) for name, point in (land | sea).items()])
    page = open_links(visit, join(project, "ann"))
    expect(page.locator("#editor canvas").first).to_be_attached()
    drawn = []
    for digit in "123456":
        press(page, digit)
        drawn.append(page.evaluate(_IS_LAND))
    assert drawn == [True] * len(land) + [False] * len(sea)
    expect(page.locator(".leaflet-control-attribution")).to_contain_text("OpenStreetMap contributors, GeoNames")
    assert page.evaluate("performance.getEntriesByType('resource').every(({name}) => name.startsWith(origin))")


def test_the_map_is_zoomed_moved_and_framed_by_keys_and_buttons(site, visit):
    project = links_project()
    add_post(project, "[Paris]")
    page = open_links(visit, join(project, "ann"))
    scale, far = page.locator(".leaflet-control-scale-line"), page.locator(".flagged.far")
    expect(far).to_have_count(2)
    at_first = scale.inner_text()
    press(page, "=", "=")
    expect(scale).not_to_have_text(at_first)
    button(page, "Zoom out").click()
    press(page, "-")
    expect(scale).to_have_text(at_first)
    press(page, *["Shift+ArrowUp"] * 3)
    expect(far).to_have_count(3)
    press(page, "0")
    expect(far).to_have_count(0)


def test_the_events_area_and_the_posts_other_places_are_shown_and_a_far_pick_is_pointed_out(site, visit):
    project = links_project()
    item, _ = add_post(project, "🌊 [Paris] and [Reno]")
    project.areas.create(event=item.post.event, box=[-97, 32, -94, 35], centres=[])
    page = open_links(visit, join(project, "ann"))
    expect(page.locator(".event-area")).to_be_visible()
    expect(page.locator(".spot.other")).to_have_text("Reno")
    expect(page.locator(".away")).to_have_text(["in area", "7,600 km", "530 km"])
    underlined = """[...CSS.highlights.get("other-places")].map(
        (range) => range.startContainer.data.slice(range.startOffset, range.endOffset))"""
    assert page.evaluate(underlined) == ["Reno"]
    press(page, "3")
    expect(verdict(page)).to_contain_text("(530 km from the event)")


def test_tiles_come_from_the_operators_host_which_learns_only_the_origin(site, visit, tiles):
    project = links_project()
    add_post(project, "[Paris]")
    page = open_links(visit, join(project, "ann"))
    expect(page.locator("img.leaflet-tile-loaded").first).to_be_attached()
    assert {asked.headers["Referer"] for asked in tiles.asked} == {f"{site}/"}
    expect(page.locator(".leaflet-control-attribution")).to_contain_text("<i>Our tiles</i>")
    tiles.reply = replying(b"", 503)
    press(page, "2")
    expect(page.locator(".map-trouble")).to_have_text("Street tiles are not loading.")


def test_only_pages_with_a_map_load_leaflet_or_may_reach_the_tile_host(site, visit, tiles):
    lead = join(links_project(), "lead", Role.LEAD)
    reader = join(make_project(), "lead", Role.LEAD)
    add_posts(reader.project, "Boats reach Aluva")
    policies = {
        path: client_of(lead).get(f"/projects/{path}").headers["Content-Security-Policy"]
        for path in ("places/label/", "places/", "floods/label/")
    }
    assert [path for path, policy in policies.items() if tiles.url in policy] == ["places/label/"]
    page = open_editor(visit, reader)
    assert not page.evaluate("performance.getEntriesByType('resource').some(({name}) => /leaflet|map/.test(name))")


def test_a_quiz_shows_the_key_beside_the_answer(site, visit):
    project = links_project(quiz_length=1, gold_share=0)
    (item,) = add_post(project, "Floods in [Paris]")
    Decision.objects.create(item=item, answer=make_answer(item.subject, TEXAS), method="imported")
    Item.objects.update(gold=True, state=Item.State.DECIDED)
    page = open_links(visit, join(project, "ann"))
    press(page, "x", "5")
    accept(page)
    expect(page.locator("#differences")).to_contain_text("You chose unlinkable (ambiguous).")
    expect(page.locator("#right .verdict")).to_contain_text("Texas")
    expect(page.locator("#right .flagged > span")).to_be_visible()
    press(page, "Enter")
    expect(page.locator("#feedback")).to_be_hidden()


def test_a_reviewer_sees_rival_places_on_one_map_and_can_give_another(site, visit):
    project = links_project(overlap=2)
    (item,) = add_post(project, "Cyclone near [town]", [SUVA, APIA, TEXAS])
    for name, chosen in [("ann", SUVA), ("bob", APIA)]:
        member = join(project, name)
        next_items(member)
        send(member, item, make_answer(item.subject, chosen))
    page = visit(join(project, "rev", Role.REVIEWER), f"/projects/places/review/{item.pk}/")
    suva, apia = (page.locator("#overview .flagged > span", has_text=name).bounding_box() for name in ("Suva", "Apia"))
    assert suva["x"] < apia["x"]

    press(page, "e")
    expect(options_on(page)).to_have_count(3)
    press(page, "x", "Enter", "Escape", "p", "Escape", "3")
    press_to_leave(page, "Enter")
    assert Decision.objects.get(item=item).answer["place"] == TEXAS
