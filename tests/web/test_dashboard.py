import html
import re
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.actions.decisions import settle
from annotate.actions.locking import writing
from annotate.actions.projects import configure
from annotate.actions.rulings import rule, withdraw
from annotate.actions.trust import mark
from annotate.models import Annotation, Decision, Reason, Role
from annotate.queries.access import OPERATOR
from benchmarks.simulated_team import fill
from tests.scenes import add_posts, client_of, join, make_project, marks
from tests.teams import answered

HOME = "/projects/floods/agreement/"


@pytest.fixture
def lead(project):
    return join(project, "lead", Role.LEAD)


@pytest.fixture
def two(project):
    return join(project, "a"), join(project, "b")


def page_of(member, path=HOME):
    response = client_of(member).get(path)
    assert response.status_code == 200, path
    return response.content.decode()


def row(page, name):
    """The words of the table row with this id."""
    markup = re.search(rf'<tr id="{name}">(.*?)</tr>', page, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def links(page):
    return [html.unescape(link) for link in re.findall(r'href="([^"]+)"', page)]


def listed(page):
    return [int(pk) for pk in re.findall(r'<article id="item-(\d+)"', page)]


def test_only_the_projects_reviewers_and_leads_may_look(project, two):
    reviewer, stranger = join(project, "reviewer", Role.REVIEWER), join(make_project("other"), "stranger", Role.LEAD)
    for path in ("", "items/", "pairs/", "names/", "gold/", f"gold/{two[1].pk}/"):
        assert [client_of(who).get(HOME + path).status_code for who in (reviewer, two[0], stranger)] == [200, 403, 404]
    assert client_of(reviewer).get(f"{HOME}gold/{stranger.pk}/").status_code == 404


def test_a_wrong_address_is_not_found_or_empty(lead):
    for path in ("nothing/", "items/?scope=nothing", "items/?scope=all:%00", "items/?measure=x__y"):
        assert client_of(lead).get(HOME + path).status_code == 404
    for path in ("scope=person:x", "scope=pair", "scope=day:never&page=x", "scope=name:1:2&differing=1"):
        assert "No posts here" in page_of(lead, f"{HOME}items/?{path}")


def test_spans_that_only_overlap_show_zero_and_one_each_with_its_n(project, lead, two):
    answered(project, "In New York City", {two[0]: ["New York City"], two[1]: ["New York"]})
    page = page_of(lead)
    assert row(page, "figure-span_f1").endswith("0.00 0.00–0.79, n = 1")
    assert row(page, "figure-overlap_f1").endswith("1.00 0.21–1.00, n = 1")


def test_one_class_throughout_shows_full_agreement_and_an_undefined_kappa(project, lead, two):
    for _ in range(10):
        answered(project, "Derna", {member: ["Derna"] for member in two})
    page = page_of(lead)
    assert row(page, "figure-observed").endswith("100% 72%–100%, n = 10")
    assert all(row(page, f"figure-{name}").endswith("undefined n = 10") for name in ("cohen", "fleiss", "alpha"))
    assert not re.search(r"\b(nan|None)\b", page, re.IGNORECASE)


def test_queries_do_not_grow_with_answers_or_people(project, lead):
    client, counts = client_of(lead), []
    for answers, people in ((30, 3), (600, 30)):
        fill(project, answers, people, Random(0))
        for path in ("", "items/", "pairs/", "names/"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(HOME + path).status_code == 200
            counts.append(len(queries))
    assert counts[:4] == counts[4:]
    client.get(HOME)
    with CaptureQueriesContext(connection) as queries:
        client.get(HOME)
    assert not [query for query in queries if re.search('"annotate_(annotation|item|contribution)"', query["sql"])]


def test_every_figure_leads_to_as_many_items_as_its_n(project, lead):
    fill(project, 45, 3, Random(0))
    client, page = client_of(lead), page_of(lead)
    figures = re.findall(r'<a class="figure[^"]*" href="([^"]+)">.*?n&nbsp;=&nbsp;(\d+)', page)
    assert len(figures) > 30
    for link, n in figures:
        assert len(listed(client.get(html.unescape(link)).content.decode())) == int(n), link


def test_items_come_worst_first_in_pages_and_can_be_narrowed_to_disagreements(project, lead, two):
    a, b = two
    for _ in range(20):
        answered(project, "Derna", {a: ["Derna"], b: ["Derna"]})
    typed = answered(project, "Derna", {a: ["Derna"], b: [("Derna", "DIST")]}).pk
    missed = answered(project, "Derna", {a: ["Derna"], b: []}).pk
    first = page_of(lead, f"{HOME}items/?scope=all")
    assert listed(first)[:2] == [missed, typed]
    assert {f"/projects/floods/review/{missed}/", "?scope=all&page=2"} <= set(links(first))
    assert len(listed(page_of(lead, f"{HOME}items/?scope=all&page=2"))) == 2
    assert listed(page_of(lead, f"{HOME}items/?differing=1")) == [missed, typed]
    assert listed(page_of(lead, f"{HOME}items/?differing=1&measure=alpha")) == [typed]

    page = page_of(lead)
    assert [row(page, f"confusion-{code}") for code in ("CITY", "DIST", "")] == [
        "City/town 20",
        "District 1 ·",
        "Not marked 1 ·",
    ]
    (cell,) = [link for link in links(page) if link.endswith("cell%3ACITY%3ADIST")]
    assert listed(page_of(lead, cell)) == [typed]


def test_names_are_ranked_by_dissent_and_only_a_lead_may_settle_them(project, lead, two):
    a, b = two
    answered(project, "Tyre", {a: ["Tyre"], b: []}, event="One")
    answered(project, "Sidon", {a: ["Sidon"], b: ["Sidon"]}, event="One")
    for label in ("CITY", "CITY", "STAT"):
        event = answered(project, "New York", {a: [("New York", label)]}, event="Two").post.event

    def names(path=HOME):
        return re.findall(r"scope=name[^>]+><bdi>(.*?)</bdi>", page_of(lead, path))

    assert names() == ["new york", "tyre"]
    assert names(f"{HOME}names/?event={event.pk}") == ["new york"]
    settle_link = f"/projects/floods/review/name/?event={event.pk}&name=new%20york"
    assert settle_link in links(page_of(lead))
    assert "new york" in page_of(lead, settle_link)
    assert settle_link not in links(page_of(join(project, "reviewer", Role.REVIEWER)))

    ruling = rule(lead.user, project, event, "new york", "STAT")
    assert names() == ["tyre"]
    assert "Settled: State" in page_of(lead, f"{HOME}names/")
    withdraw(lead.user, ruling)
    assert names() == ["new york", "tyre"]


def test_a_marked_handle_stays_masked_unless_the_project_shows_handles(project, lead, two):
    answered(project, "Ask @reliefdesk", {two[0]: ["@reliefdesk"], two[1]: []})
    page = page_of(lead)
    (behind,) = [link for link in links(page) if "scope=name" in link]
    assert "A masked name" in page
    assert "reliefdesk" not in page + page_of(lead, behind) + page_of(lead, f"{HOME}items/")
    configure(OPERATOR, project, show_handles=True)
    assert "reliefdesk" in page_of(lead)


def test_someone_who_accepts_wrong_suggestions_is_flagged_with_the_questions_behind_it(project, lead, two):
    text = "Storm in Derna"
    key, wrong = marks(text, "Derna"), marks(text, "Storm")
    items = add_posts(project, *[text] * 4)
    with writing(project) as locked:
        for item in items:
            item.gold = True
            item.save()
            Decision.objects.create(item=item, answer=key, method=Decision.Method.IMPORTED)
            settle(locked, item)
            for member, answer in zip(two, (key, wrong), strict=True):
                given = {"answer": answer, "suggestion": wrong, "trap": True, "reason": Reason.GOLD}
                mark(locked, Annotation.objects.create(item=item, member=member, **given))
    page = page_of(lead)
    assert row(page, f"gold-{two[0].pk}").endswith("0% 0%–49%, n = 4")
    assert re.fullmatch(r"b Accepts blindly 27% .*, n = 4 100% 51%–100%, n = 4", row(page, f"gold-{two[1].pk}"))
    assert "Gold questions flag b." in page
    behind = page_of(lead, f"{HOME}gold/{two[1].pk}/")
    assert sorted(listed(behind)) == [item.pk for item in items]
    assert "<bdi>The wrong suggestion</bdi>, <bdi>b</bdi>" in behind


def test_a_large_team_is_cut_to_the_worst_few_with_the_rest_in_pages(project, lead):
    fill(project, 150, 60, Random(0))
    page = page_of(lead)
    assert page.count('<tr id="pair:') == page.count('<tr id="person:') == 6
    assert f"{HOME}pairs/" in links(page)
    assert page_of(lead, f"{HOME}pairs/?page=2").count('<tr id="pair:') == 50
