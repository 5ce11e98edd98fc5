"""Editing the spans of one post, by keyboard and by mouse."""

import pytest
from playwright.sync_api import expect

from annotate.actions.projects import configure
from annotate.queries.access import OPERATOR
from tests.browser.editor import (
    accept,
    choose_type,
    click_on,
    drag,
    drag_over,
    names_on,
    offsets_of,
    open_editor,
    post_on,
    press,
    rects,
    spot,
    stored,
    suggest,
)
from tests.scenes import add_posts, join, make_project, marks

JAIL = "Water near Tulsa County Jail and Jenks"


@pytest.fixture
def editing(visit):
    """Opens the editor on one post, with these names suggested."""

    def open_post(text, *names, language="en", labels=None, **options):
        project = make_project(language=language, **({"labels": labels} if labels else {}))
        (item,) = add_posts(project, text)
        suggest(item, marks(text, *names))
        return open_editor(visit, join(project, "ann"), **options), item

    return open_post


def handle(page, edge):
    box = page.locator(f".mark-handle[data-edge={edge}]")
    outward = -4 if box.get_attribute("data-side") == "left" else 4
    left, top = box.evaluate("(handle) => { const { x, y } = handle.getBoundingClientRect(); return [x, y]; }")
    return left + outward, top + 15


def selected(page):
    """What a screen reader was last told."""
    return page.locator("#editor [role=status]").text_content().strip()


def test_keys_alone_add_nest_retype_resize_and_remove(editing):
    page, item = editing(JAIL)
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "9")
    assert names_on(page) == [("Tulsa County Jail", "HPOI")]
    press(page, "ArrowRight", "Shift+ArrowRight", "5", "End", "3")
    assert names_on(page) == [("Tulsa County Jail", "HPOI"), ("Tulsa County", "CNTY"), ("Jenks", "CITY")]
    press(page, "n", "[")
    assert names_on(page)[2] == ("and Jenks", "NPOI")
    press(page, "]", "Shift+Comma", "Shift+BracketRight")
    assert names_on(page)[2] == ("enk", "NPOI")
    press(page, "x", "Space", "Shift+ArrowRight", "Comma", "Period")
    assert names_on(page) == [("Tulsa County Jail and", "HPOI"), ("Tulsa County", "CNTY")]
    accept(page)
    assert stored(item) == [(11, 32, "HPOI"), (11, 23, "CNTY")]


def test_a_selection_extends_backward_and_around_a_mark(editing):
    page, _ = editing(JAIL, "Tulsa")
    press(page, "Escape", "Shift+ArrowRight", "5", "End", "Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowRight", "0")
    assert names_on(page) == [("Tulsa County", "CNTY"), ("Tulsa", "CITY"), ("and Jenks", "OTHR")]


def test_resizing_never_lays_one_mark_on_another(editing):
    page, _ = editing(JAIL, "Tulsa County Jail", "Tulsa County")
    drag(page, handle(page, "end"), spot(page, 22, across=0.9))
    assert [name for name, _ in names_on(page)] == ["Tulsa County Jail", "Tulsa County"]
    press(page, "Comma")
    assert [name for name, _ in names_on(page)] == ["Tulsa County", "Tulsa"]


def test_up_and_down_change_line(editing):
    page, _ = editing("Aluva flooded\nKochi dry\n\nThrissur too")
    press(page, "Home", "ArrowDown", "3", "ArrowDown", "3", "ArrowUp", "ArrowUp", "2")
    assert names_on(page) == [("Aluva", "STAT"), ("Kochi", "CITY"), ("Thrissur", "CITY")]


def test_the_mouse_alone_adds_nests_retypes_resizes_and_removes(editing):
    page, item = editing(JAIL)
    drag(page, spot(page, 12), spot(page, 25))
    choose_type(page, "HPOI")
    assert names_on(page) == [("Tulsa County Jail", "HPOI")]
    drag(page, spot(page, 20), spot(page, 12))
    choose_type(page, "CNTY")
    click_on(page, "Jenks")
    choose_type(page, "STAT")
    assert names_on(page) == [("Tulsa County Jail", "HPOI"), ("Tulsa County", "CNTY"), ("Jenks", "STAT")]

    drag(page, handle(page, "start"), spot(page, 30))
    assert names_on(page)[2] == ("and Jenks", "STAT")
    drag(page, handle(page, "end"), spot(page, 36, across=0.9))
    assert names_on(page)[2] == ("and Jenk", "STAT")
    page.locator(".mark[data-type=STAT] .mark-remove").dblclick()
    click_on(page, "Jail")
    choose_type(page, "OTHR")
    page.mouse.dblclick(*spot(page, *offsets_of(page, "Water")))
    page.get_by_role("button", name="Accept").first.click()
    expect(page.locator("#mine")).to_have_text("1 answer by you")
    assert stored(item) == [(0, 5, "OTHR"), (11, 28, "OTHR"), (11, 23, "CNTY")]


def test_a_finger_marks_and_removes_at_tablet_width(editing):
    page, _ = editing(JAIL, "Water", viewport={"width": 768, "height": 1024}, has_touch=True, is_mobile=True)
    page.touchscreen.tap(*spot(page, *offsets_of(page, "Jenks")))
    page.locator(".palette [data-type=DIST]").tap()
    page.locator(".mark[data-type=CITY] .mark-remove").tap()
    assert names_on(page) == [("Jenks", "DIST")]
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
    expect(page.locator("#accept")).to_be_in_viewport(ratio=1)


def test_undo_and_redo_restore_marks_and_their_suggested_look(editing):
    page, _ = editing(JAIL, "Tulsa", "Jenks")
    expect(page.locator(".mark.suggested")).to_have_count(2)
    press(page, "3")
    expect(page.locator(".mark.suggested")).to_have_count(1)
    press(page, "x", "x")
    assert names_on(page) == []
    press(page, "z", "Control+z")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".mark.suggested")).to_have_count(2)
    press(page, "Shift+Z", "Shift+Z")
    assert names_on(page) == [("Jenks", "CITY")]
    press(page, "Shift+X")
    expect(page.get_by_role("button", name="Redo")).to_be_disabled()


def test_marking_moves_no_word_and_tags_cover_no_other(editing):
    text = "Floods in NY, NJ, PA, DE, MD and Tulsa County Jail"
    page, _ = editing(text)
    before = rects(page, 0, len(text))
    for name in ["NY", "NJ", "PA", "DE", "MD", "County Jail", "Tulsa County Jail"]:
        drag_over(page, name)
        press(page, "9", "Escape")
    assert rects(page, 0, len(text)) == before
    tags = [tag.bounding_box() for tag in page.locator(".mark-tag").all()]
    assert len(tags) == 7
    assert not [
        (one, other)
        for index, one in enumerate(tags)
        for other in tags[:index]
        if abs(one["y"] - other["y"]) < one["height"]
        and one["x"] < other["x"] + other["width"]
        and other["x"] < one["x"] + one["width"]
    ]


def test_a_long_post_shrinks_until_all_of_it_shows(editing):
    text = "Water is rising along the river and the road is shut. " * 6 + "Jenks"
    page, _ = editing(text, "Jenks", viewport={"width": 1280, "height": 650})
    expect(page.locator(".mark-box")).to_be_in_viewport(ratio=1)


def test_selection_goes_inside_hashtags(editing):
    page, _ = editing("#KeralaFloods #NYCFlood2021 #texasflood")
    drag(page, spot(page, 2), spot(page, 5))
    press(page, "2", "ArrowRight", "ArrowRight", "3")
    drag_over(page, "texas")
    assert names_on(page) == [("Kerala", "STAT"), ("NYC", "CITY"), ("texas", "CITY")]


def test_arabic_arrows_follow_the_screen_and_a_prefix_can_be_left_out(editing):
    text = "RT: دخان ببيروت قرب #مرفأ_بيروت وبطرابلس"
    page, item = editing(text, language="ar")
    expect(page.locator(".passage")).to_have_attribute("dir", "rtl")
    press(page, "ArrowLeft", "ArrowLeft", "ArrowLeft", "3", "[")
    press(page, "ArrowLeft", "ArrowLeft", "Shift+ArrowLeft", "9")
    drag(page, spot(page, text.index("طرابلس"), across=0.9), spot(page, len(text) - 2))
    assert [name for name, _ in names_on(page)] == ["بيروت", "مرفأ_بيروت", "طرابلس"]
    accept(page)
    assert stored(item)[0] == (10, 15, "CITY")


def test_arrows_cross_a_latin_name_in_arabic_without_jumping(editing):
    page, _ = editing("حريق قرب Gate 5 في بيروت", language="ar")
    visited = []
    for _ in range(5):
        press(page, "ArrowLeft")
        visited.append(selected(page))
    assert visited == ["حريق", "قرب", "5", "Gate", "في"]
    press(page, "ArrowRight", "Shift+ArrowRight", "9")
    assert names_on(page) == [("Gate 5", "HPOI")]


def test_chinese_is_selected_by_character(editing):
    page, _ = editing("郑州地铁进水，河南省救援", language="zh")
    press(page, "ArrowRight", "Shift+ArrowRight", "3")
    drag_over(page, "河南省")
    press(page, "4")
    assert names_on(page) == [("郑州", "CITY"), ("河南省", "PROV")]


@pytest.mark.parametrize("typed", [["ى", "ء", "ئ"], ["Process"] * 3], ids=["Arabic layout", "input method"])
def test_keys_work_whatever_they_type(editing, typed):
    page, _ = editing(JAIL, "Tulsa")
    devtools = page.context.new_cdp_session(page)
    seen = []
    for key, code in zip(typed, ["KeyN", "KeyX", "KeyZ"], strict=True):
        devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "code": code})
        seen.append(names_on(page))
    assert seen == [[("Tulsa", "NPOI")], [], [("Tulsa", "NPOI")]]


def test_a_label_with_no_key_is_reached_by_keyboard(editing):
    labels = [{"code": code, "name": code.title(), "key": ""} for code in ["CITY", "CAMP", "PORT"]]
    page, _ = editing(JAIL, "Tulsa", labels=labels)
    press(page, "=")
    assert names_on(page) == [("Tulsa", "CAMP")]
    press(page, "Shift+Tab", "Enter")
    assert names_on(page) == [("Tulsa", "PORT")]
    expect(page.locator(".stage")).to_be_focused()


def test_markup_in_a_post_a_label_or_the_guideline_stays_text(editing):
    text = "<img src=x> &amp; <b>Tyre</b>"
    page, item = editing(text, "Tyre", labels=[{"code": "CITY", "name": "<i>City</i>", "key": "1"}])
    configure(OPERATOR, item.project, guideline="<u>Mark</u> **towns**")
    press(page, "g")
    expect(page.locator("#guidance")).to_have_text("<u>Mark</u> towns")
    assert post_on(page) == text
    expect(page.locator(".mark-name")).to_have_text("<i>City</i>")
    expect(page.locator("main").locator("img, b, i, u")).to_have_count(0)


def test_the_selection_can_be_copied(editing):
    page, _ = editing(JAIL, "Jenks")
    press(page, "Control+c", "f", "Control+v")
    expect(page.locator("#comment")).to_have_value("Jenks")
