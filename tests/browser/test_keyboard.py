"""Every editor, the grid and adjudication, with no mouse: in view, with the focus shown, and also in Arabic."""

import pytest
from playwright.sync_api import expect

from annotate.actions.handing import next_items
from annotate.models import Annotation, Decision, Role
from tests import categories
from tests.browser.editor import names_on, press, press_to_leave, stored, suggest, wait_for_post
from tests.browser.link_editor import TEXAS, add_post, answer_to, links_project, options_on
from tests.browser.timeline_editor import open_timeline, selected
from tests.grading import add_sent, relevance_project
from tests.media import add_illustrated, drawing, encoded
from tests.scenes import add_posts, join, make_project, marks, send
from tests.teams import decided, team, voted
from tests.timelines import INLAND, bring, evacuation_project, evacuee, verdict

SMALL_WINDOWS = [(800, 800), (1280, 720)]
_ARABIC_LAYOUT = {"KeyP": "ح", "KeyB": "لا", "KeyW": "ص", "KeyX": "ء", "Slash": "ظ"}
# The focused control, or the row that stands for it, has an outline and is in the window.
_FOCUS = """() => {
    const focused = document.activeElement;
    const shown = [focused, document.getElementById(focused.getAttribute("aria-activedescendant"))].some((shape) => {
        if (!shape) return false;
        const [style, box] = [getComputedStyle(shape), shape.getBoundingClientRect()];
        return style.outlineStyle !== "none" && box.bottom > 0 && box.top < innerHeight;
    });
    return { shown, id: focused.id, what: focused.outerHTML.slice(0, 120) };
}"""


def in_arabic(visit, member, path):
    page = visit(member, path, locale="ar")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    return page


def press_arabic(page, *codes):
    devtools = page.context.new_cdp_session(page)
    for code in codes:
        devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": _ARABIC_LAYOUT[code], "code": code})


def tab_to(page, button):
    """From where the focus is, and it shows at every stop."""
    for _ in range(60):
        focus = page.evaluate(_FOCUS)
        assert focus["shown"], focus["what"]
        if focus["id"] == button:
            return
        press(page, "Tab")
    pytest.fail(f"Tab never reached {button}")


def assert_in_view(page, button="accept"):
    """With the page at its top, and nothing of the editor running over what follows it."""
    for width, height in SMALL_WINDOWS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        expect(page.locator(f"#{button}")).to_be_in_viewport(ratio=1)
        assert page.evaluate(
            """() => [...document.querySelectorAll(".bench > :not([hidden]), html")].every((part) =>
                part.scrollWidth <= part.clientWidth + 1
                && (part.matches("html") || part.scrollHeight <= part.clientHeight + 4))"""
        ), f"Something overflows at {width} by {height}"


def send_by_tab(page, button="accept"):
    assert_in_view(page, button)
    tab_to(page, button)
    with page.expect_response(lambda reply: reply.url.endswith(("/answers/", "/grid/"))):
        press(page, "Enter")


def label_page(project):
    return f"/projects/{project.slug}/label/"


def test_spans_are_made_resized_retyped_nested_and_removed_beside_a_picture(visit, tmp_path):
    project, text = make_project(), "Boats reach Tulsa County Jail today"
    (item,) = add_illustrated(project, tmp_path, (text, {"a.jpg": encoded(drawing(1))}))
    suggest(item, marks(text, "Boats"))
    page = visit(join(project, "lead", Role.LEAD), label_page(project))
    wait_for_post(page, text)
    press(page, "x", "ArrowRight", "ArrowRight", "3")
    assert names_on(page) == [("Tulsa", "CITY")]
    press(page, ".", ".", "9", "ArrowRight", "Shift+ArrowRight", "5")
    send_by_tab(page)
    assert sorted(stored(item)) == [(12, 24, "CNTY"), (12, 29, "HPOI")]


def test_a_place_is_searched_for_and_a_pin_dropped_on_an_arabic_keyboard(visit):
    project = links_project()
    searched, pinned = (add_post(project, f"Go to [{name}]", abstains=True)[0] for name in ("town", "camp"))
    page = in_arabic(visit, join(project, "lead", Role.LEAD), label_page(project))
    expect(options_on(page)).to_have_count(3)
    press_arabic(page, "Slash")
    page.keyboard.type("Beirut")
    press(page, "Enter")
    expect(page.locator("#editor .verdict")).to_contain_text("Beirut")
    press_arabic(page, "KeyW")
    press(page, "Enter")
    wait_for_post(page, "Go to camp")

    press_arabic(page, "KeyP", "KeyB")
    page.keyboard.type("مخيم")
    press(page, "Tab")
    page.keyboard.type("٣٣٫٥، ٣٥٫٥")
    press(page, "Enter", "p", "ArrowRight", "Enter")
    send_by_tab(page)
    assert (answer_to(searched)["place"]["country_code"], answer_to(searched)["confidence"]) == ("lb", 2)
    pin = answer_to(pinned)["place"]
    assert (pin["name"], pin["lat"]) == ("مخيم", 33.5) and 35.5 < pin["lon"] < 35.6


def test_a_category_is_chosen_beside_a_picture(visit, tmp_path):
    project = categories.categories_project(preset="humaid")
    categories.suggest(
        project, add_illustrated(project, tmp_path, ("Dam", {"a.jpg": encoded(drawing(1))})), **{project.codes[1]: 0.9}
    )
    page = visit(join(project, "lead", Role.LEAD), label_page(project))
    wait_for_post(page, "Dam")
    send_by_tab(page)
    press(page, "b")
    expect(page.locator("#occasion")).to_be_visible()
    with page.expect_response("**/answers/"):
        press(page, "1")
    assert categories.decisions(project) == {"Dam": project.codes[:1]}


def test_a_grade_is_accepted(visit):
    project = relevance_project()
    suggest(add_sent(project, "Water in the hall", 11, 76, hours=5), {"grade": "related", "score": 0.4})
    page = in_arabic(visit, join(project, "lead", Role.LEAD), label_page(project))
    expect(page.locator(".situation path.site")).to_be_visible()
    send_by_tab(page)
    assert Annotation.objects.get().answer == {"grade": "related"}


def test_evidence_times_and_a_home_are_given(visit, tmp_path):
    project = evacuation_project()
    bring(project, tmp_path, evacuee("shore"))
    posts = project.items.get().author.track.posts
    page = open_timeline(visit, join(project, "lead", Role.LEAD))
    press(page, "h", "ArrowUp", "l", "v", "End")
    expect(selected(page)).to_contain_text("Back at last")
    press(page, "r", "v", "w")
    send_by_tab(page)
    times = {"left": "2012-10-29T10:00:00+00:00", "returned": "2012-11-02T04:00:00+00:00"}
    given = verdict("evacuated", 2, evidence=[posts[6], posts[10]], home=list(INLAND), **times)
    assert Annotation.objects.get().answer == given


def test_the_grids_arrows_follow_the_screen_right_to_left(visit):
    project = categories.categories_project()
    categories.suggest(project, add_posts(project, "a", "b", "c"))
    page = in_arabic(visit, join(project, "lead", Role.LEAD), "/projects/quake/grid/")
    expect(page.locator("#confirm")).to_be_enabled()
    press(page, "ArrowLeft", "4", "ArrowLeft")
    press_arabic(page, "KeyX")
    send_by_tab(page, "confirm")
    assert categories.decisions(project) == {"a": [categories.LOSS], "b": [categories.RESCUE]}


def test_a_reviewer_edits_the_second_answer_and_the_focus_comes_back_from_a_cancelled_edit(visit):
    project = make_project(overlap=2)
    item = voted(project, team(project, 2), "Boats reach Aluva town", ["Boats"], ["Aluva"])
    page = visit(join(project, "reviewer", Role.REVIEWER), f"/projects/floods/review/{item.pk}/")
    press(page, "e")
    expect(page.locator("#editor .stage")).to_be_focused()
    press(page, "Escape", "Escape", "Escape")
    expect(page.locator("[data-edit='']")).to_be_focused()
    press(page, "Shift+Tab", "Enter")
    expect(page.locator("#editor .stage")).to_be_focused()
    press(page, ".", "6")
    tab_to(page, "save")
    press_to_leave(page, "Enter")
    assert decided(item) == [("Aluva town", "DIST")]


def test_a_reviewers_save_is_brought_into_a_small_window(visit):
    project = links_project(overlap=2)
    (item,) = add_post(project, "Go to [Paris]")
    for member, reason in zip(team(project, 2), ("PER", "ORG"), strict=True):
        next_items(member)
        send(member, item, {"mention": item.subject, "reason": reason})
    address, window = f"/projects/places/review/{item.pk}/", {"width": 800, "height": 800}
    page = visit(join(project, "reviewer", Role.REVIEWER), address, viewport=window)
    press(page, "e")
    expect(page.locator("#editor .links")).to_be_focused()
    expect(page.locator("#save")).to_be_in_viewport(ratio=1)
    press(page, "Escape")
    expect(options_on(page)).to_have_count(3)
    press(page, "1")
    tab_to(page, "save")
    press_to_leave(page, "Enter")
    assert Decision.objects.get().answer["place"] == TEXAS
