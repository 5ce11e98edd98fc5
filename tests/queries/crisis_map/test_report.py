import re

import pytest

from annotate.actions.projects import configure
from annotate.kinds.categories.presets import PRESETS
from annotate.queries.access import OPERATOR
from tests.categories import LOSS
from tests.mapping import Scene

pytestmark = pytest.mark.django_db


def test_an_earthquakes_page_and_report_have_its_impact_and_the_report_names_no_address():
    scene = Scene("categories")
    assert "Impact assessment" not in scene.read("download")
    configure(OPERATOR, scene.projects["categories"], labels=PRESETS["earthquake"].labels)
    scene.categorise(scene.post("The school collapsed", 30.1, 103.2), LOSS)
    report = scene.read("download")
    assert "Impact assessment" in report
    assert re.search(r'<path class="land" d="M', report)
    assert re.findall(r'(?:href|src)="(?!data:)|url\(|@import', report) == []
    link = f"/projects/categories/impact/?event={scene.event.pk}"
    assert link in scene.client.get(f"/events/{scene.event.pk}/map/").text
    assert scene.client.get(link).status_code == 200
