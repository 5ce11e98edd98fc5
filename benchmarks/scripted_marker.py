"""An annotator who knows each post's mentions, and corrects what the span editor shows until it shows those."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Page

from annotate.formats.reading import read_posts
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.privacy import mask
from benchmarks.counted_hand import Hand

_LOOK = """() => {
    const middle = (shape) => {
        const { left, right, top, bottom } = shape.getBoundingClientRect();
        return [(left + right) / 2, (top + bottom) / 2];
    };
    const all = (selector) => [...document.querySelectorAll(`#editor ${selector}`)];
    return {
        text: all(".passage")[0].textContent,
        keys: Object.fromEntries(all(".palette button").map((type) => [type.dataset.type, type.ariaKeyShortcuts])),
        marks: all(".mark").map((mark) => ({
            span: [Number(mark.dataset.start), Number(mark.dataset.end), mark.dataset.type],
            selected: mark.matches(".selected"),
            tag: middle(mark.querySelector(".mark-name")),
            cross: middle(mark.querySelector(".mark-remove")),
        })),
    };
}"""
_ENDS = """([start, end]) => {
    const node = document.querySelector("#editor .passage").firstChild;
    const units = (offset) => [...node.data].slice(0, offset).join("").length;
    return [[start, 0.25], [end - 1, 0.75]].map(([letter, across]) => {
        const range = new Range();
        range.setStart(node, units(letter));
        range.setEnd(node, units(letter + 1));
        const { left, top, width, height } = [...range.getClientRects()].sort((a, b) => b.width - a.width)[0];
        return [left + across * width, top + height / 2];
    });
}"""
_TRIES = 6  # Actions for each mark, after which the post is accepted as it stands, and shows up as a difference.


class Span(NamedTuple):
    start: int
    end: int
    type: str


class Marker:
    kind, unit, format = "mentions", "post", "idrisi-jsonl"

    def __init__(self, gold: Path) -> None:
        self._gold = _read(gold)
        # Copies of one text cannot be told apart on the screen, so each gets the first one's marks.
        self._known = {mask(text): spans for (_, text), spans in reversed(self._gold.items())}
        self.size = len(self._gold)

    def prepare(self, page: Page) -> None:
        """It needs nothing but the page's elements."""

    def answer(self, hand: Hand, notes: Counter[str]) -> None:
        seen = hand.page.evaluate(_LOOK)
        wanted, drawn = self._known[seen["text"]], Counter[Span]()
        notes["right as shown"] += _spans(seen["marks"]) == wanted
        for _ in range(_TRIES * (len(wanted) + len(seen["marks"]))):
            if _spans(seen["marks"]) == wanted:
                break
            _correct(hand, seen, wanted, drawn)
            seen = hand.page.evaluate(_LOOK)
        hand.accept()

    def differences(self, export: Path) -> list[str]:
        made = _read(export)
        return [
            f"post {post[0]}: {sorted(map(tuple, made[post])) if post in made else 'absent'}, "
            f"for {sorted(map(tuple, spans))}"
            for post, spans in self._gold.items()
            if made.get(post) != spans
        ]


def _read(path: Path) -> dict[tuple[str, str], set[Span]]:
    return {
        (post.external_id, post.text): {Span(span["start"], span["end"], span["type"]) for span in post.answer["spans"]}
        for post in read_posts(path, "mentions", IDRISI_TYPES)
        if post.answer is not None
    }


def _spans(marks: Iterable[dict[str, Any]]) -> set[Span]:
    return {Span(*mark["span"]) for mark in marks}


def _correct(hand: Hand, seen: dict[str, Any], wanted: set[Span], drawn: Counter[Span]) -> None:
    """One action. A mark with a wrong edge is removed and drawn again, though its handle would often do."""
    types = {span[:2]: span.type for span in wanted}
    marks = sorted(seen["marks"], key=lambda mark: not mark["selected"])
    spare = [mark for mark in marks if tuple(mark["span"][:2]) not in types]
    mistyped = [mark for mark in marks if mark not in spare and Span(*mark["span"]) not in wanted]
    if mistyped and mistyped[0]["selected"]:
        hand.press("retype", seen["keys"][types[tuple(mistyped[0]["span"][:2])]])
    elif len(spare) == len(marks) > 1:
        hand.press("remove", "Shift+X")
    elif spare:
        hand.click("remove", spare[0]["cross"])
    elif mistyped:
        hand.click("select", mistyped[0]["tag"])
    else:
        span = min(wanted - _spans(marks))
        first, last = hand.page.evaluate(_ENDS, span[:2])
        source, target = (first, last) if drawn[span] < 2 else (last, first)  # A handle may lie on the first letter.
        # Alt takes exact letters, where a plain drag has snapped to others.
        hand.drag("mark", source, target, held="Alt" if drawn[span] else "")
        drawn[span] += 1
