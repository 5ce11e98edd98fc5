import io
import json
import re

import pytest
from django.core.management import call_command

from annotate.actions.people import set_role
from annotate.actions.projects import configure
from annotate.errors import Refused
from annotate.models import Role
from annotate.queries.access import OPERATOR
from tests.linking import FAR_QUOLM, QUOLM, QUOLM_BOUNDS, SHARED, VARDANY, add_named, decided, link_next, links_project
from tests.scenes import client_of, join

BASE = "/projects/links/"


@pytest.fixture
def project(db):
    project = links_project()
    call_command("configure", "links", team="idrisi", stdout=io.StringIO())
    return project


def answer_in_pairs(project, *pairs, **given):
    """A new name for each pair of places or reasons."""
    people, items = (join(project, "ana"), join(project, "ben")), []
    for pair in pairs:
        name = f"Town{project.items.count()}"
        items += add_named(project, f"Flood in {name}", names=[name])
        for member, said in zip(people, pair, strict=True):
            link_next(member, *([None, said] if isinstance(said, str) else [said]), **given)
    return items


def act(member, item, **form):
    client, address = client_of(member), f"{BASE}review/{item.pk}/"
    return client.post(address, {"seen": client.get(address).context["seen"], **form})


def test_disagreement_and_low_confidence_go_to_a_reviewer_and_then_an_expert(project):
    agreed, split = answer_in_pairs(project, (QUOLM, QUOLM_BOUNDS), (QUOLM, VARDANY))
    (unsure,) = answer_in_pairs(project, (QUOLM, QUOLM), confidence=1)
    assert decided([agreed, split, unsure]) == [("agreed", QUOLM["id"]), None, None]
    reviewer = join(project, "rev", Role.REVIEWER)
    assert "has confidence 1" in client_of(reviewer).get(f"{BASE}review/{unsure.pk}/").text
    page = client_of(reviewer).get(f"{BASE}review/{split.pk}/")
    assert "47 km apart, and one lies inside the other" in page.text
    assert "10.5000, 76.5000" in page.text
    answer = page.context["sides"][1][1]
    act(reviewer, split, do="escalate")
    assert act(reviewer, split, answer=answer).status_code == 403
    act(set_role(OPERATOR, project, reviewer.user, Role.REVIEWER, expert=True), split, answer=answer)
    assert decided([split]) == [("adjudicated", VARDANY["id"])]


def test_agreement_tells_linkability_place_distance_and_containment_apart(project):
    places = [(QUOLM, QUOLM), (QUOLM, QUOLM_BOUNDS), (QUOLM, VARDANY), (QUOLM, FAR_QUOLM)]
    answer_in_pairs(project, *places, (QUOLM, "MISSING"), ("ORG", "ORG"), ("ORG", "PER"), ("ORG", QUOLM))
    call_command("agreement", "links", json=True, stdout=(out := io.StringIO()))
    report = json.loads(out.getvalue())
    # Each links 5 of 8, so chance agrees on 34 of 64, and they agree on 48.
    expected = {"linkability_kappa": (14 / 30, 8), "linkable": (0.75, 8), "identical": (0.375, 8)}
    expected |= {"same_entry": (0.25, 4), "same_place": (0.5, 4), "containment": (0.75, 4)}
    expected |= {"within_1_km": (0.25, 4), "within_25_km": (0.5, 4), "within_161_km": (0.75, 4)}
    for name, (value, n) in expected.items():
        figure = report["overall"][name]
        assert (figure["value"], figure["n"], report[name]) == (round(value, 4), n, round(value, 4)), name
        assert figure["low"] < value < figure["high"]
    assert "span_f1" not in report


def test_pages_speak_of_mentions_and_hide_what_only_spans_have(project):
    split, *_ = answer_in_pairs(project, (QUOLM, FAR_QUOLM), ("ORG", "ORG"))
    client = client_of(join(project, "lead", Role.LEAD))
    paths = ["", "review/", f"review/{split.pk}/", "posts/", "settings/", "settings/team/", "agreement/"]
    for path in [*paths, "agreement/pairs/", "agreement/items/?measure=same_place"]:
        page = client.get(BASE + path)
        assert page.status_code == 200, path
        assert not re.search(r"span F1|types are confused|Names most|across the event|Dawid|\d posts|\{noun", page.text)
    assert ">Mentions<" in client.get(f"{BASE}posts/").text
    assert "Kappa on linkability" in client.get(f"{BASE}agreement/").text
    assert "three phases" in client.get(f"{BASE}settings/team/").text
    with pytest.raises(Refused, match="Merge rule"):
        configure(OPERATOR, project, merge_rule="weighted")


def test_the_browser_marks_and_filters_propagated_links_and_a_reviewer_undoes_them(project):
    configure(OPERATOR, project, overlap=1)
    items = add_named(project, "Quolmwick 1", "Quolmwick 2", "Quolmwick 3")
    waiting = add_named(project, "Zel is dry", names=["Zel"], type="STAT")
    link_next(join(project, "ana"), share=SHARED)
    reviewer = join(project, "rev", Role.REVIEWER)

    def found(**filters):
        return client_of(reviewer).get(f"{BASE}posts/", filters).context["found"].items

    assert found(view="propagated") == found(source=items[0].pk) == items[1:]
    assert (found(view="placed"), found(view="unplaced"), found(label="STAT")) == (items, [], waiting)
    page = client_of(reviewer).get(f"{BASE}posts/").text
    assert page.count(">Propagated</a>") == 2
    assert '<mark class="marked">Zel</mark>' in page
    call_command("list_posts", "links", state="fresh", stdout=(out := io.StringIO()))
    assert json.loads(out.getvalue())["mention"] == waiting[0].subject
    act(reviewer, items[1], do="detach")
    assert found(view="propagated") == items[2:]
    act(reviewer, items[2], do="unshare")
    assert found(view="decided") == items[:1]
