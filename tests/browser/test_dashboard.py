from random import Random

import pytest
from playwright.sync_api import expect

from annotate.actions.people import set_excluded
from annotate.models import Role
from annotate.queries.access import OPERATOR
from benchmarks.simulated_team import fill
from tests.browser.editor import open_editor, suggest
from tests.scenes import add_posts, answer_next, join, make_project, marks
from tests.teams import answered

pytestmark = pytest.mark.django_db(transaction=True)
HOME = "/projects/floods/agreement/"
TODAYS_BAR = "Chart.getChart(document.querySelector('#pace-chart canvas'))?.data.datasets[0].data.at(-1)"


def open_dashboard(visit, project, **options):
    page = visit(join(project, "lead", Role.LEAD), HOME, **options)
    expect(page.get_by_text("Live", exact=True)).to_be_visible()
    return page


def test_an_answer_in_one_browser_moves_the_dashboard_in_another(visit):
    project = make_project(overlap=2)
    (item,) = add_posts(project, "Flood in Derna")
    suggest(item, marks(item.post.text, "Derna"))
    first, second = join(project, "a"), join(project, "b")
    page = open_dashboard(visit, project)
    page.evaluate("window.neverReloaded = true")
    answer_next(first, "Derna")
    expect(page.locator("#answers")).to_have_text("1")

    open_editor(visit, second).keyboard.press("Enter")
    expect(page.locator("#figure-span_f1 b")).to_have_text("1.00")
    expect(page.locator("#decided")).to_have_text("1")
    page.wait_for_function(f"() => {TODAYS_BAR} === 2")
    assert page.evaluate("window.neverReloaded")


def test_an_update_keeps_scroll_focus_and_charts_and_a_bar_leads_to_its_posts(visit):
    project = make_project()
    fill(project, 150, 5, Random(0))
    page = open_dashboard(visit, project, viewport={"width": 768, "height": 900})
    focused = page.locator("#figure-alpha a")
    focused.focus()
    state = "[scrollY, Object.keys(Chart.instances), document.querySelector('#pace-chart canvas').width]"
    before = page.evaluate(state)
    answered(project, "Calm", {project.members.first(): []}, event="Simulated")
    expect(page.locator("#answers")).to_have_text("151")
    expect(focused).to_be_focused()
    assert page.evaluate(state) == before and before[0] > 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    set_excluded(OPERATOR, project.members.get(user__username="simulated-1"), True)
    expect(page.locator("#annotators")).to_contain_text("Excluded")

    chart = page.locator("#pace-chart canvas")
    chart.click(position={"x": chart.bounding_box()["width"] - 20, "y": 120})
    expect(page.locator("article", has_text="Calm")).to_be_visible()


def test_markup_in_names_stays_text(visit):
    markup = "<img src=x id=injected>"
    project = make_project()
    a, b = join(project, "a"), join(project, "b")
    a.user.first_name = markup
    a.user.save()
    project.labels[2]["name"] = markup
    project.save()
    a.checks, a.traps, a.traps_accepted = 9, 5, 5
    a.save()
    answered(project, f"At {markup}", {a: [markup], b: [(markup, "STAT")]}, event=markup)
    page = open_dashboard(visit, project)
    for card in ("assessment", "names", "confusion", "gold", "annotators", "pairs", "events"):
        expect(page.locator(f"#{card}")).to_contain_text(markup)
    assert not page.locator("#injected").count()
    page.locator("#pairs tbody th a").click()
    expect(page.locator("article")).to_contain_text(f"At {markup}")
    assert not page.locator("#injected").count()
