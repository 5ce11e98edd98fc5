import json

import pytest

from annotate.actions.projects import configure, create_project
from annotate.models import Decision, Role
from annotate.queries.access import OPERATOR
from annotate.queries.evacuation_rates import OUTSIDE, rates_of
from tests.cohorts import MARKUP, labelled_cohort
from tests.scenes import client_of, join
from tests.timelines import UPTOWN, bring, evacuation_project, resident, verdict

pytestmark = pytest.mark.django_db
PAGE = "/projects/storm/rates/"


def counts(rate):
    return round(rate.value * rate.n), rate.n


def test_decisions_and_suggestions_are_counted_apart_and_a_small_zone_cannot_be_subtracted(tmp_path):
    project = labelled_cohort(tmp_path)
    decided, suggested = rates_of(project, project.events.get())
    assert {name: counts(rate) for name, rate in decided.zones.items()} == {"Shore": (15, 20)}
    assert (counts(decided.pooled), counts(decided.total), decided.unclear) == ((6, 14), (21, 34), None)
    assert (decided.zones["Shore"].low, decided.zones["Shore"].high) == pytest.approx((0.531, 0.888), abs=0.001)
    assert {hours: counts(share)[0] for hours, share in decided.departures.items()} == {-24: 7, -12: 14, 6: 21}
    assert (counts(suggested.zones["Shore"]), counts(suggested.others[OUTSIDE])) == ((6, 15), (0, 7))
    assert (suggested.pooled, suggested.unclear) == (None, 5)

    for decision in Decision.objects.filter(item__author__zone="Islet"):
        decision.answer["home"] = list(UPTOWN)
        decision.save()
    corrected = rates_of(project, project.events.get()).decided
    assert (counts(corrected.zones[MARKUP]), corrected.pooled) == ((6, 14), None)


def test_the_page_holds_no_home_and_opens_to_tiles_only_when_the_project_does(tmp_path, settings):
    settings.TILES_URL, settings.TILES_SOURCE = "https://tiles.example/{z}/{x}/{y}.png", "https://tiles.example"
    project = labelled_cohort(tmp_path)
    client = client_of(join(project, "lead", Role.LEAD))
    reply = client.get(PAGE)
    assert "53–89%" in reply.text
    assert json.loads(reply.context["departure_chart"])["labels"] == [
        "-24 h",
        "-18 h",
        "-12 h",
        "-6 h",
        "Onset",
        "+6 h",
    ]
    for author in project.authors.all():
        assert not any(
            secret in reply.text for secret in (author.handle, author.pseudonym, f"{author.home_lat:.4f}"[:6])
        )
    assert "Islet" not in reply.text
    assert "tiles.example" not in reply.text + reply.headers["Content-Security-Policy"]

    configure(OPERATOR, project, street_tiles=True)
    reply = client.get(PAGE)
    assert "tiles.example" in reply.text
    assert "tiles.example" in reply.headers["Content-Security-Policy"]


def test_an_empty_page_says_what_to_do_next(tmp_path):
    bare = create_project(OPERATOR, "bare", "evacuation")
    assert "Import some timelines" in client_of(join(bare, "lead", Role.LEAD)).get("/projects/bare/rates/").text

    project = evacuation_project(onset=None, zoned=False)
    client = client_of(join(project, "lead", Role.LEAD))
    bring(project, tmp_path, [row for number in range(5) for row in resident(f"user{number}")])
    *four, fifth = project.items.all()
    for item in four:
        Decision.objects.create(item=item, answer=verdict("evacuated"), method="single")
    assert "No rate can be shown yet" in client.get(PAGE, {"event": "nonsense"}).text
    Decision.objects.create(item=fifth, answer=verdict("evacuated"), method="single")
    text = client.get(PAGE).text
    assert all(words in text for words in ("No home found", "100%", "no evacuation zones", "no onset"))
