"""The When to stop page, and how other pages show silver."""

import pytest

from annotate.models import Certificate, Curve, Role
from annotate.queries.advice import advise
from annotate.queries.silver import silver_count
from tests.linked_files import run
from tests.scenes import add_posts, client_of, join
from tests.silver import make_silver, texts

PAGE = "/projects/floods/stopping/"


@pytest.fixture
def lead(project):
    add_posts(project, *texts(110))
    return client_of(join(project, "lead", Role.LEAD))


@pytest.mark.parametrize(
    ("audited", "gain", "verdict"),
    [
        (10, None, "audit"),
        (50, None, "go-on"),
        (50, (0.03, 0.01, 0.05), "go-on"),
        (50, (0.005, -0.01, 0.02), "unclear"),
        (50, (0.002, -0.001, 0.005), "stop"),
    ],
)
def test_the_advice_follows_the_gain_and_its_interval(project, lead, audited, gain, verdict):
    curve = Curve.objects.create(project=project, clock=0, audited=audited, points=[[0, 5], [20, 8]], gain=gain)
    advice = advise(project, curve)
    assert advice.verdict == verdict
    assert advice.headline in lead.get(PAGE).text


def test_one_click_collects_the_audit_answers_that_a_request_needs(project, lead):
    project.certificates.create(precision=0.9, state=Certificate.State.SHORT, more=40)
    assert "Collect 40 audit answers" in lead.get(PAGE).text
    page = lead.post(f"{PAGE}control/", {"do": "collect", "count": 40}, follow=True)
    assert "ahead of all others: 40" in page.text
    assert lead.post(f"{PAGE}control/", {"do": "collect", "count": "many"}).status_code == 400


def test_a_request_is_queued_and_a_bad_one_stays_on_the_form(project, lead):
    assert lead.post(PAGE, {"precision": "100"}).status_code == 200
    assert not project.certificates.exists()
    page = lead.post(PAGE, {"precision": "92.5", "loose": "on"}, follow=True)
    assert "being checked for 92.5% right on spans" in page.text
    assert project.jobs.get(name="silver").state == "queued"


def test_pages_show_silver_apart_from_decisions_until_it_is_withdrawn(project, lead):
    items = list(project.items.order_by("pk")[:2])
    make_silver(project, items)
    for path in ("", "agreement/"):
        text = lead.get(f"/projects/floods/{path}").text
        assert 'id="silver">2<' in text
        assert 'id="decided">0<' in text
    assert "and 2 silver" in lead.get("/").text
    listed = {view: lead.get("/projects/floods/posts/", {"view": view}).text for view in ("silver", "fresh", "decided")}
    assert [text.count('class="silver"') for text in listed.values()] == [2, 0, 0]
    assert "Silver, by the model" in lead.get(f"/projects/floods/review/{items[0].pk}/").text
    assert '"state": "silver", "decision": null' in run("list_posts", "floods", "--state", "silver")[0]
    assert "at least 90% wholly right" in lead.get(PAGE).text
    lead.post(f"{PAGE}control/", {"do": "withdraw"})
    assert not silver_count(project)
