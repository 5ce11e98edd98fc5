"""Drives the labelling page as a person would, with a real mouse and real keys."""

from playwright.sync_api import expect

from annotate.models import Annotation

PATIENCE = 20_000
expect.set_options(timeout=PATIENCE)

_RECTS = """([start, end]) => {
    const node = document.querySelector("#editor .passage").firstChild;
    const units = (offset) => [...node.data].slice(0, offset).join("").length;
    const range = new Range();
    range.setStart(node, units(start));
    range.setEnd(node, units(end));
    return [...range.getClientRects()].map((rect) => rect.toJSON());
}"""


def open_editor(visit, member, **options):
    """The member's labelling page, once it shows a post."""
    page = visit(member, f"/projects/{member.project.slug}/label/", **options)
    expect(page.locator("#editor .passage")).to_be_visible()
    return page


def suggest(item, answer):
    """Gives an item the suggestion that a model would."""
    item.suggestion = answer
    item.save(update_fields=["suggestion"])


def post_on(page):
    """The text on the screen, exactly."""
    expect(page.locator("#editor .passage")).to_be_visible()
    return page.locator("#editor .passage").text_content()


def wait_for_post(page, text):
    page.wait_for_function(
        """(text) => !document.querySelector("#editor").inert
            && document.querySelector("#editor .passage")?.textContent === text""",
        arg=text,
    )


def wait_until_saved(page):
    expect(page.locator("#saving")).to_have_text("All saved")


def spans_on(page, within="#editor"):
    """(start, end, type) of each mark that is drawn."""
    drawn = page.locator(f"{within} .mark").evaluate_all("(marks) => marks.map((mark) => ({...mark.dataset}))")
    return [(int(mark["start"]), int(mark["end"]), mark["type"]) for mark in drawn]


def names_on(page):
    """(quoted text, type) of each mark that is drawn."""
    text = post_on(page)
    return [(text[start:end], code) for start, end, code in spans_on(page)]


def stored(item):
    """(start, end, type) of each span in the item's one annotation."""
    return [(span["start"], span["end"], span["type"]) for span in Annotation.objects.get(item=item).answer["spans"]]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def press_to_leave(page, key):
    """Waits until the next page listens for keys, which Playwright's `expect_navigation` does not always do."""
    page.evaluate("window.leaving = true")
    press(page, key)
    page.wait_for_function("() => !window.leaving && document.readyState === 'complete'")


def accept(page):
    """Presses Enter, and waits until the server has the answer."""
    press(page, "Enter")
    wait_until_saved(page)


def rects(page, start, end):
    """Where the browser, not the editor, says that these code points are."""
    return page.evaluate(_RECTS, [start, end])


def spot(page, start, end=None, across=0.5):
    """A point on these code points, `across` of the way from their left side to their right."""
    rect = max(rects(page, start, end or start + 1), key=lambda rect: rect["width"])
    return rect["left"] + across * rect["width"], rect["top"] + rect["height"] / 2


def drag(page, source, target):
    page.mouse.move(*source)
    page.mouse.down()
    page.mouse.move(*target, steps=3)
    page.mouse.up()


def offsets_of(page, name):
    start = post_on(page).index(name)
    return start, start + len(name)


def drag_over(page, name):
    """Drags across a name that lies on one line, from its left side to its right."""
    boxes = rects(page, *offsets_of(page, name))
    assert max(box["top"] for box in boxes) < min(box["bottom"] for box in boxes), f"{name} is broken across lines"
    middle = boxes[0]["top"] + boxes[0]["height"] / 2
    drag(page, (min(box["left"] for box in boxes) + 1, middle), (max(box["right"] for box in boxes) - 1, middle))


def click_on(page, name, **options):
    page.mouse.click(*spot(page, *offsets_of(page, name)), **options)


def choose_type(page, code):
    page.locator(f"#editor .palette [data-type='{code}']").click()


def mark_stretch(page, start, end, code):
    """Marks exactly these code points with an Alt-drag, wherever the lines break. Not for mixed directions."""
    leftward = page.locator("#editor .passage").get_attribute("dir") == "rtl"
    outer = 0.9 if leftward else 0.1
    press(page, "Escape")
    page.keyboard.down("Alt")
    drag(page, spot(page, start, across=outer), spot(page, end - 1, across=1 - outer))
    page.keyboard.up("Alt")
    choose_type(page, code)


def correct_to(page, spans):
    """Makes the marks these (start, end, type), touching them only if they are wrong."""
    if sorted(spans_on(page)) != sorted(spans):
        press(page, "Shift+X")
        for span in spans:
            mark_stretch(page, *span)
