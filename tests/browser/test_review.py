import pytest
from playwright.sync_api import expect

from annotate.models import Role
from tests.browser.editor import press_to_leave
from tests.scenes import join, make_project
from tests.teams import decided, state, team, voted

QUEUE = "/projects/floods/review/"


@pytest.fixture
def project(site):
    return make_project(overlap=2)


@pytest.fixture
def disputes(project):
    people = team(project, 2)
    return [voted(project, people, f"🌊 Boats reach\r\n{town}", [town], ["Boats"]) for town in ("Aluva", "Derna")]


def test_one_key_takes_an_answer_and_brings_the_next_dispute(project, disputes, visit):
    page = visit(join(project, "reviewer", Role.REVIEWER), QUEUE)
    press_to_leave(page, "Enter")
    expect(page.locator(".side mark.differs")).to_have_text(["Aluva", "Boats"])
    press_to_leave(page, "2")
    assert decided(disputes[0]) == [("Boats", "CITY")]
    expect(page.locator(".side mark.differs")).to_have_text(["Derna", "Boats"])

    press_to_leave(page, "b")
    press_to_leave(page, "u")
    assert state(disputes[0]) == ("disputed", 0)
    press_to_leave(page, "1")
    page.keyboard.type("cIs it 1 or 2?")
    page.keyboard.press("Escape")
    press_to_leave(page, "x")
    expect(page.get_by_text("No disputes")).to_be_visible()
    assert decided(disputes[0]) == [("Aluva", "CITY")]
    assert (state(disputes[1]), disputes[1].notes.get().text) == (("escalated", 0), "Is it 1 or 2?")


def test_an_edit_is_kept_when_another_reviewer_was_first_and_can_then_be_saved(project, disputes, visit):
    address = f"{QUEUE}{disputes[0].pk}/"
    slow, quick = (visit(join(project, name, Role.REVIEWER), address) for name in ("slow", "quick"))
    slow.keyboard.press("e")
    expect(slow.locator("#editor .passage")).to_contain_text("Aluva")
    slow.keyboard.press("6")
    press_to_leave(quick, "2")
    press_to_leave(slow, "Enter")
    expect(slow.get_by_role("alert")).to_contain_text("quick settled this post")
    assert decided(disputes[0]) == [("Boats", "CITY")]

    expect(slow.locator("#editor .passage")).to_contain_text("Aluva")
    press_to_leave(slow, "Enter")
    assert decided(disputes[0]) == [("Aluva", "DIST")]
