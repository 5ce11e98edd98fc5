from playwright.sync_api import expect

from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.actions.sifting import set_sieve
from annotate.models import Annotation, Decision, Role, Sieve
from annotate.queries.access import OPERATOR
from learning.geography import Shapes
from tests.browser.editor import accept, open_editor, press, press_to_leave, suggest, wait_for_post
from tests.grading import add_sent, relevance_project
from tests.scenes import join, make_project, send


def test_one_key_grades_a_post_beside_its_distance_and_time(visit):
    project = relevance_project()
    add_sent(project, "Water in the hall", 11.004, 76, hours=5)
    second = add_sent(project, "So sad", hours=-72)
    suggest(second, {"grade": "related", "score": 0.42})
    page = open_editor(visit, join(project, "ann"))
    expect(page.locator(".situation .spread")).to_have_text("111 km away5 h after")
    expect(page.locator(".situation path.site")).to_be_visible()
    press(page, "3")
    wait_for_post(page, "So sad")
    expect(page.locator(".situation .spread")).to_have_text("No position3 days before")
    expect(page.locator("#about")).to_contain_text("0.42")
    accept(page)
    assert [each.answer for each in Annotation.objects.order_by("item")] == [
        {"grade": "relevant"},
        {"grade": "related"},
    ]


def test_a_reviewer_regrades_a_dispute_which_then_serves_as_a_quiz(visit):
    project = relevance_project(overlap=2)
    item = add_sent(project, "Water in the hall", 10, 76, hours=30)
    for name, grade in (("a", "relevant"), ("b", "not_related")):
        next_items(member := join(project, name))
        send(member, item, {"grade": grade})
    page = visit(join(project, "reviewer", Role.REVIEWER), f"/projects/grades/review/{item.pk}/")
    expect(page.locator("#overview .situation .spread")).to_have_text("At the impact30 h after")
    expect(page.locator("#overview path.site")).to_be_visible()
    page.locator("[data-edit='']").click()
    expect(page.locator("#editing .situation .spread")).to_have_text("At the impact30 h after")
    press(page, "2")
    press_to_leave(page, "Enter")
    assert Decision.objects.get().answer == {"grade": "related"}

    project.items.update(gold=True)
    configure(OPERATOR, project, quiz_length=1)
    page = open_editor(visit, join(project, "newcomer"))
    press(page, "3")
    expect(page.locator("#differences")).to_contain_text("The key has “Related but not relevant”")


def test_a_zone_is_drawn_by_keyboard_and_a_site_by_mouse(visit):
    project = relevance_project(site=None)
    page = visit(join(project, "lead", Role.LEAD), "/projects/grades/events/")
    press(page, "c")
    page.keyboard.type("-16.5, 179.99")
    press(page, "Enter", "e", "ArrowLeft", "ArrowDown", "Space", "ArrowRight", "ArrowRight", "Space", "Backspace")
    expect(page.locator("#finish")).to_be_disabled()
    press(page, "Space", "ArrowLeft", "ArrowUp", "ArrowUp", "Space", "n")
    page.keyboard.type("<i>Coast")
    press_to_leave(page, "Enter")
    zones = project.events.get().zones
    assert Shapes(zones).contains([(-16.5, 179.99), (-16.55, -179.99), (-16.5, 0)]).tolist() == [True, True, False]
    page.locator("path.zone").hover()
    expect(page.locator(".leaflet-tooltip")).to_have_text("<i>Coast")

    page.get_by_role("button", name="P Site", exact=True).click()
    page.locator("#map").click()
    press_to_leave(page, "Enter")
    assert Shapes(project.events.get().sites).distance_km([(-16.5, 179.99)])[0] < 25


def test_the_slider_counts_what_passes_and_sets_the_fed_projects_threshold(visit):
    project, fed = relevance_project(), make_project("places")
    for text, score in (("One", 0.5), ("Two", 0.9)):
        suggest(add_sent(project, text), {"grade": "related", "score": score})
    set_sieve(OPERATOR, fed, project)
    join(fed, "lead", Role.LEAD)
    page = visit(join(project, "lead", Role.LEAD), "/projects/grades/scores/")
    expect(page.locator("#passing")).to_have_text("2 of 2")
    page.locator("#threshold").press("ArrowRight")
    expect(page.locator("#passing")).to_have_text("1 of 2")
    expect(page.locator("#recall")).to_have_text("Unknown")
    page.get_by_role("button", name="Use for").click()
    expect(page.locator(".notice.success")).to_contain_text("0.51 or more")
    assert Sieve.objects.get().threshold == 0.51
