"""The When to stop page follows its jobs without losing what the lead has typed."""

from playwright.sync_api import expect

from annotate.models import Curve, Role
from tests.scenes import add_posts, join, make_project
from tests.silver import make_silver, texts


def test_the_curve_and_the_silver_appear_by_themselves(visit):
    project = make_project()
    items = add_posts(project, *texts(3))
    page = visit(join(project, "lead", Role.LEAD), "/projects/floods/stopping/")
    page.get_by_role("button", name="Measure").click()
    expect(page.locator("#curve")).to_contain_text("Waiting to start")
    page.get_by_label("Precision").fill("85")

    Curve.objects.create(project=project, clock=0, audited=50, points=[[0, 30], [100, 40]])
    make_silver(project, items[:2])
    expect(page.locator("#silver-count")).to_have_text("2", timeout=20_000)
    page.wait_for_function("() => Object.keys(Chart.instances).length")
    assert page.evaluate("() => Object.values(Chart.instances)[0].data.datasets[0].data") == [0.6, 0.8]
    expect(page.get_by_label("Precision")).to_have_value("85")
    page.get_by_role("button", name="Withdraw the silver").click()
    expect(page.locator("#outcome")).to_have_text("The silver was withdrawn.")
