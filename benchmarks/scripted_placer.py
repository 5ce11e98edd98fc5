"""An annotator who knows each mention's place, and finds it in the link editor's list, its search or its map."""

import random
from collections import Counter
from collections.abc import Iterator
from math import cos, sin, tau
from pathlib import Path
from typing import Any, cast

from playwright.sync_api import Page

from annotate.folding import fold
from annotate.formats.reading import read_posts
from annotate.kinds.base import Answer
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.privacy import mask
from benchmarks.counted_hand import Hand
from learning.links.place import FINE_TYPES, Place, make_place, right_place

AIM = 4  # Every press and release on the map lands this many pixels from the place, in a direction drawn at random.
_MOST_MOVES = 20
_LETTERS = (4, 8)  # Typed before the first look at the results, and at most.

# A person sees where the map lies, and where each listed place is on it. These two hooks give the script as much.
_EYES = """
    Object.defineProperty(window, "L", { configurable: true, set(leaflet) {
        Object.defineProperty(window, "L", { value: leaflet });
        leaflet.Map.addInitHook(function () { window.chart = this; });
    } });
    window.places = {};
    const read = Response.prototype.json;
    Response.prototype.json = async function () {
        const body = await read.call(this);
        for (const place of body?.candidates ?? body?.places ?? []) places[place.id] = place;
        return body;
    };
"""
_LOOK = """() => {
    const { start, end } = document.querySelector("#editor .post .mark:not(.suggested)").dataset;
    return {
        mention: [document.querySelector("#editor .post .passage").textContent, Number(start), Number(end)],
        shared: /\\d/.test(document.querySelector("#editor .share").textContent),
        rows: [...document.querySelectorAll("#editor .places .option")].map((row) => (
            { place: places[row.value], key: row.ariaKeyShortcuts, picked: row.ariaPressed === "true" }
        )),
    };
}"""
_SIGHT = """([lat, lon, misses]) => {
    const frame = chart.getContainer().getBoundingClientRect();
    const at = chart.latLngToContainerPoint([lat, lon - 360 * Math.round((lon - chart.getCenter().lng) / 360)]);
    const point = [frame.left + at.x + misses[0][0], frame.top + at.y + misses[0][1]];
    const under = document.elementFromPoint(...point);
    return {
        point,
        clear: chart.getContainer().contains(under) && !under.closest(".leaflet-control"),
        closest: chart.getZoom() === chart.getMaxZoom(),
        room: [at.x, frame.width - at.x, at.y, frame.height - at.y],
        furthest: chart.getZoom() === chart.getMinZoom(),
        landings: misses.map((miss) => chart.containerPointToLatLng(at.add(miss)).wrap()),
    };
}"""


class Placer:
    kind, unit, format = "links", "mention", "idrisi-lmd"

    def __init__(self, gold: Path) -> None:
        self._gold = list(_read(gold))
        self._known = {(mask(text), *span): key for (_, text, *span), key, _ in reversed(self._gold)}
        self._dice = random.Random(0)
        self.size = len(self._gold)

    def prepare(self, page: Page) -> None:
        page.add_init_script(_EYES)

    def answer(self, hand: Hand, notes: Counter[str]) -> None:
        seen = hand.page.evaluate(_LOOK)
        key = self._known[tuple(seen["mention"])]
        right = [row for row in seen["rows"] if _is_right(row["place"], key)]
        notes["shared without opening the preview"] += seen["shared"]
        if any(row["picked"] for row in right):
            notes["right as shown"] += 1
        elif right:
            notes["picked from the list"] += 1
            hand.press("pick", right[0]["key"])
        elif _worth_a_search(key) and _search(hand, key):
            notes["found by search"] += 1
        else:
            notes["pinned"] += 1
            self._pin(hand, key)
        hand.accept()

    def differences(self, export: Path) -> list[str]:
        made = {mention: (answer, propagated) for mention, answer, propagated in _read(export)}
        found = []
        for mention, key, _ in self._gold:
            answer, propagated = made.get(mention, ({"place": None}, False))
            if not _is_right(answer["place"], key):
                places = [each["place"] and each["place"]["address"] for each in (answer, key)]
                how = "shared" if propagated else "answered"
                found.append(f"post {mention[0]}, “{key['mention']['text']}”: {how} {places[0]}, for {places[1]}")
        return found

    def _pin(self, hand: Hand, key: Answer) -> None:
        """Zooms out until the place is in view, and pins it again until a miss in any direction would be right."""
        # A pin has no country, so for a country none is right.
        hopeless = not _is_right(_pin_at({"lat": key["place"]["lat"], "lng": key["place"]["lon"]}), key)
        for _ in range(_MOST_MOVES):
            sight = self._sight(hand, key)
            if not sight["clear"]:
                way = ("Left", "Right", "Up", "Down")[sight["room"].index(min(sight["room"]))]
                hand.press("move the map", f"Shift+Arrow{way}" if sight["furthest"] else "-")
                continue
            with hand.right_drag("pin", sight["point"]):
                if (sight := self._sight(hand, key))["clear"]:
                    hand.page.mouse.move(*sight["point"])
            sure = all(_is_right(_pin_at(landing), key) for landing in sight["landings"])
            if sight["clear"] and (sure or hopeless or sight["closest"]):
                return

    def _sight(self, hand: Hand, key: Answer) -> Any:
        turns = [self._dice.random(), *(eighth / 8 for eighth in range(8))]
        misses = [(AIM * cos(tau * turn), AIM * sin(tau * turn)) for turn in turns]
        return hand.page.evaluate(_SIGHT, [key["place"]["lat"], key["place"]["lon"], misses])


def _read(path: Path) -> Iterator[tuple[tuple[str, str, int, int], Answer, bool]]:
    for post in read_posts(path, "links", IDRISI_TYPES):
        for part in post.parts:
            if part.answer and part.placed:
                yield (
                    (post.external_id, post.text, part.subject["start"], part.subject["end"]),
                    part.answer,
                    part.propagated,
                )


def _is_right(place: Place | None, key: Answer) -> bool:
    return right_place(place, key["place"], key["mention"]["type"])


def _pin_at(landing: dict[str, float]) -> Place:
    return make_place(id="", name="", type="OTHR", lat=landing["lat"], lon=landing["lng"], source="pin")


def _worth_a_search(key: Answer) -> bool:
    """The list is already a search for the mention's words, and the gazetteer has no streets or buildings."""
    name, words = fold(key["place"]["name"]), fold(key["mention"]["text"])
    return key["mention"]["type"] not in FINE_TYPES and name.isascii() and words not in name and name not in words


def _search(hand: Hand, key: Answer) -> bool:
    """Types the place's own name until it is listed, or nothing is. Says whether it picked it."""
    hand.press("search", "/")
    for typed, letter in enumerate(name := fold(key["place"]["name"])[: _LETTERS[1]], 1):
        hand.type("search", letter)
        if typed < min(_LETTERS[0], len(name)):
            continue
        hand.page.wait_for_selector("#editor .places .options[aria-busy=false]", state="attached")
        rows = hand.page.evaluate(_LOOK)["rows"]
        if right := [number for number, row in enumerate(rows) if _is_right(row["place"], key)]:
            row = hand.page.locator("#editor .places .option").nth(right[0])
            row.scroll_into_view_if_needed()
            box = cast(dict[str, Any], row.bounding_box())
            hand.click("search", (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
            return True
        if not rows:
            break
    # Or the map's keys would be typed into the box.
    hand.press("search", "Escape")
    return False
