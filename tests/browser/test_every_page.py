"""Every page of every kind, found from the routes so that a new one cannot be missed.

Each is fetched for every kind. Chromium opens it, right to left at tablet width, wherever a kind changes it.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command
from playwright.sync_api import expect

from annotate.kinds import all_kinds
from tests.browser.editor import PATIENCE
from tests.browser.showcase import build, marked
from tests.scenes import client_of
from tests.web.test_access import routes

pytestmark = pytest.mark.django_db
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
TABLET = {"width": 800, "height": 1000}
# Routes that take a GET, and only lead elsewhere, need a token, or have no file to give. None is a page.
NO_PAGE = {"events", "metrics", "models-download"}
# Pages that a kind's own code fills, which may differ however alike their elements are.
OWN = {"label", "posts", "review-item"}
# What a page's scripts must have drawn before it is looked at.
DRAWN = {
    "label": "#editor :is(.passage, .said)",
    "grid": "#cards .card",
    "event": "#map path.zone",
    "event-map": ".cluster",
    "evacuation-rates": "#map path.zone",
}
# Whose markup each page must show as text, for one kind at least.
SHOWN = {
    "home": "project event user",
    "account": "token",
    "project": "project event guideline",
    "label": "post label guideline place",
    "grid": "post label",
    "posts": "post label event place",
    "review": "post flag user",
    "review-item": "post label place comment flag user event",
    "dashboard": "label event user",
    "dashboard-items": "post user",
    "evaluation": "event label",
    "evaluation-examples": "post",
    "event": "event site zone",
    "event-map": "event post place label",
    "evacuation-rates": "zone",
    "impact": "event post",
    "import": "file",
    "import-report": "file post",
    "places": "file",
    "people": "user",
    "releases": "release",
    "release": "release credits",
    "settings-guideline": "guideline",
    "settings-labels": "label",
}
LOOK = """() => {
    const all = [...document.querySelectorAll("body *")];
    const charts = Object.values(globalThis.Chart?.instances ?? {});
    const { scrollWidth, clientWidth, dir } = document.documentElement;
    const clips = (node) => getComputedStyle(node).overflowX !== "visible";
    const isClipped = (node) => node.parentElement && (clips(node.parentElement) || isClipped(node.parentElement));
    const sticksOut = (node) => {
        const own = node.getBoundingClientRect();
        const frame = node.parentElement.closest(".card, .bench, body").getBoundingClientRect();
        return own.width > 1 && (own.left < frame.left - 1 || own.right > frame.right + 1) && !isClipped(node);
    };
    const name = (node) => [node.localName, ...node.classList].join(".");
    const id = (node) => node.getAttribute("id")?.replace(/\\d+/g, "");
    return {
        direction: dir,
        overflowing: [...(scrollWidth > clientWidth ? ["html"] : []), ...all.filter(sticksOut).map(name)],
        text: [
            document.title,
            document.body.textContent,
            ...all.map((node) => node.value ?? ""),
            ...charts.flatMap(({ data }) => [...data.labels, ...data.datasets.map((series) => series.label)]),
        ].join(" "),
        made: all.map((node) => node.localName).filter((tag) => tag.startsWith("x-")),
        parts: all.map((node) => [name(node.parentElement), name(node), id(node), node.getAttributeNames()].join(" ")),
    };
}"""
AUDIT = """async (options) => {
    const { violations } = await axe.run({ ...options, preload: false, resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].target}: ${nodes[0].failureSummary}`);
}"""


@dataclass
class Sight:
    route: str
    address: str
    direction: str
    overflowing: list[str]
    text: str
    made: list[str]
    violations: list[str]


@pytest.fixture(scope="module")
def exhibits(django_db_setup, django_db_blocker, tmp_path_factory):
    with django_db_blocker.unblock():
        try:
            yield build(tmp_path_factory.mktemp("showcase"))
        finally:
            call_command("flush", interactive=False, verbosity=0)


@pytest.fixture(scope="module")
def replies(exhibits):
    """For each route, the reply at each of its addresses."""
    client = client_of(exhibits["mentions"].lead)
    client.raise_request_exception = False
    found = {}
    for route, names in [*routes(), ("api-reference", ())]:
        shown = [each for each in exhibits.values() if {"slug", "event_id"} & {*names}] or [exhibits["mentions"]]
        addresses = {address for each in shown for address in each.addresses(route, names)}
        found[route] = {address: client.get(address) for address in sorted(addresses)}
    return found


def is_page(reply):
    return reply.status_code == 200 and not reply.streaming and reply.content.lstrip().startswith(b"<!doctype html>")


def unlike(route, replies):
    """The addresses of those pages that have an element, class or script which none before them has."""
    met = set()
    for address, reply in replies.items():
        if is_page(reply):
            elements = set(re.findall(r'<(\w+)(?:[^>]*? (?:class|src)="([^"]*)")?', reply.text))
            if route in OWN or not elements <= met:
                yield address
            met |= elements


@pytest.fixture(scope="module")
def sights(exhibits, replies, browser, _web_server):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm ci`")
    with browser.new_context(viewport=TABLET, locale="ar", base_url=_web_server) as context:
        context.set_default_timeout(PATIENCE)
        session = client_of(exhibits["mentions"].lead).cookies[settings.SESSION_COOKIE_NAME]
        context.add_cookies([{"name": session.key, "value": session.value, "url": _web_server}])
        faults, audited, page = [], set(), context.new_page()
        context.on("weberror", lambda error: faults.append((page.url, error.error)))
        found = [look_at(page, route, each, audited) for route, own in replies.items() for each in unlike(route, own)]
    assert not faults
    return found


def look_at(page, route, address, audited):
    page.goto(address)
    if route in DRAWN:
        expect(page.locator(DRAWN[route]).first).to_be_attached()
    if route == "label" and page.locator(".links").count():
        expect(page.locator(".places .option").first).to_be_attached()
    open_popups(page, route)
    seen, violations = page.evaluate(LOOK), []
    parts = {(route, part) for part in seen.pop("parts")}
    # axe takes most of the time, so a page that is made just as it was for another kind is spared it.
    if not parts <= audited:
        audited |= parts
        page.evaluate(AXE.read_text())
        violations += page.evaluate(AUDIT, {})
        page.emulate_media(color_scheme="dark")
        violations += [
            f"dark {each}" for each in page.evaluate(AUDIT, {"runOnly": ["color-contrast", "link-in-text-block"]})
        ]
        page.emulate_media(color_scheme="light")
    return Sight(route, address, violations=violations, **seen)


def open_popups(page, route):
    page.evaluate(
        """() => {
            for (const folded of document.querySelectorAll("details")) folded.open = true;
            for (const shape of document.querySelectorAll("path.leaflet-interactive"))
                shape.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
        }"""
    )
    if route == "event-map":
        page.locator(".cluster").first.dispatch_event("click")
        expect(page.locator("#post-list > li").first).to_be_visible()


def test_every_kind_is_shown_and_every_route_answers(exhibits, replies):
    assert exhibits.keys() == all_kinds().keys()
    silent = {route for route, own in replies.items() if not {200, 405} & {each.status_code for each in own.values()}}
    assert silent == NO_PAGE
    assert not [address for own in replies.values() for address, reply in own.items() if reply.status_code >= 500]


def test_axe_finds_no_serious_violation_light_or_dark(sights):
    assert not [(sight.address, each) for sight in sights for each in sight.violations]


def test_nothing_overflows_right_to_left_at_tablet_width(sights):
    assert {sight.direction for sight in sights} == {"rtl"}
    assert not {sight.address: sight.overflowing for sight in sights if sight.overflowing}


def test_markup_makes_no_element_and_is_escaped_only_once(replies, sights):
    for own in replies.values():
        for address, reply in own.items():
            if "html" in reply.get("Content-Type", "") and not reply.streaming:
                assert "<x-" not in reply.text, address
    for sight in sights:
        assert not sight.made, sight.address
        assert "&lt;x-" not in sight.text, sight.address


def test_markup_is_shown_as_text(sights):
    shown = {route: " ".join(sight.text for sight in sights if sight.route == route) for route in SHOWN}
    assert not [
        (route, what) for route, all in SHOWN.items() for what in all.split() if marked(what) not in shown[route]
    ]
