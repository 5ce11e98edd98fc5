import pytest
from playwright.sync_api import expect

from annotate.models import Role
from tests.cohorts import labelled_cohort
from tests.scenes import join

pytestmark = pytest.mark.django_db(transaction=True)
PLOTTED = "Object.values(Chart.instances).map(chart => chart.data.datasets.map(series => series.data[0]))"


def test_a_lead_sees_the_charts_and_switches_the_map_by_key(visit, tmp_path):
    page = visit(join(labelled_cohort(tmp_path), "lead", Role.LEAD), "/projects/storm/rates/")
    expect(page.locator(".rate-label")).to_have_text("75%")
    expect(page.locator("path.zone.withheld")).to_have_count(2)
    assert page.evaluate(PLOTTED) == [[0.75, 0.4], [pytest.approx(1 / 3), None]]

    page.keyboard.press("m")
    expect(page.locator(".rate-label")).to_have_text("40%")
    expect(page.get_by_role("button", name="Model suggestions")).to_have_attribute("aria-pressed", "true")
    for zone in page.locator("path.zone").all():
        zone.hover()
        expect(page.locator(".leaflet-tooltip").last).to_be_visible()
        assert not page.locator("#injected").count()
