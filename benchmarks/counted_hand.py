"""A hand on a real browser's keys and mouse, whose every action the page itself counts."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page

Point = tuple[float, float]

# Only events that the browser made, so a script cannot act on the page uncounted by calling its code.
_COUNTER = """
    window.actions = 0;
    for (const type of ["keydown", "pointerdown", "wheel"]) {
        addEventListener(type, (event) => {
            if (event.isTrusted && !["Shift", "Control", "Alt", "Meta"].includes(event.key)) window.actions++;
        }, true);
    }
"""
_READY = """(answered) => {
    const part = (id) => document.getElementById(id);
    const saved = part("saving").textContent === "All saved" && part("mine").textContent !== answered;
    if (!saved || !part("mine").textContent) return false;
    if (part("progress").value === part("progress").max) return "finished";
    return !part("editor").hidden && !part("editor").querySelector("[aria-busy=true]") && "ready";
}"""


class Hand:
    """A key is one action, and so is a typed character, a click, or a drag. A held modifier adds nothing."""

    def __init__(self, page: Page, address: str) -> None:
        self.page = page
        self.actions: Counter[str] = Counter()  # By what they were for.
        self._answered: str | None = None
        page.add_init_script(_COUNTER)
        page.goto(address)

    def press(self, purpose: str, key: str) -> None:
        self.actions[purpose] += 1
        self.page.keyboard.press(key)

    def type(self, purpose: str, character: str) -> None:
        self.actions[purpose] += 1
        self.page.keyboard.type(character)

    def click(self, purpose: str, point: Point) -> None:
        self.actions[purpose] += 1
        self.page.mouse.click(*point)

    def drag(self, purpose: str, source: Point, target: Point, held: str = "") -> None:
        keyboard, mouse = self.page.keyboard, self.page.mouse
        self.actions[purpose] += 1
        if held:
            keyboard.down(held)
        mouse.move(*source)
        mouse.down()
        mouse.move(*target, steps=2)
        mouse.up()
        if held:
            keyboard.up(held)

    @contextmanager
    def right_drag(self, purpose: str, source: Point) -> Iterator[None]:
        """It ends wherever the mouse has been moved to meanwhile."""
        self.actions[purpose] += 1
        self.page.mouse.move(*source)
        self.page.mouse.down(button="right")
        yield
        self.page.mouse.up(button="right")

    def accept(self) -> None:
        self._answered = self.page.text_content("#mine")
        self.press("accept", "Enter")

    def next_item(self) -> bool:
        """Waits until the last answer is saved and an item is up. False once every item is decided."""
        state = self.page.wait_for_function(_READY, arg=self._answered, polling=50).json_value()
        if (counted := self.page.evaluate("actions")) != self.actions.total():
            raise RuntimeError(f"The page counted {counted} actions, and the hand {self.actions.total()}.")
        return bool(state == "ready")

    @property
    def unaided(self) -> bool:
        """Whether the page says that the item has no suggestion."""
        return bool(self.page.evaluate("document.querySelector('#about.unaided') !== null"))
