import json
import re

import numpy as np
import pytest
from django.core.files.base import ContentFile

from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.actions.sifting import set_sieve
from annotate.models import Role, Sieve
from annotate.queries.access import OPERATOR
from tests.grading import relevance_project
from tests.scenes import add_posts, client_of, join, make_project, send

PAGE = "/projects/grades/scores/"


@pytest.fixture
def lead(db):
    return join(relevance_project(), "lead", Role.LEAD)


def scored(project, score):
    (item,) = add_posts(project, f"A post of {'very ' * project.items.count()}high water")
    project.items.filter(pk=item.pk).update(suggestion={"grade": "related", "score": score})


def grade(member, score, given):
    scored(member.project, score)
    send(member, next_items(member).holds[0].item, {"grade": given})


def slider(page):
    return json.loads(re.search(r'id="slider"[^>]*>(.*?)</script>', page)[1])


def test_an_empty_project_says_what_to_do_and_claims_no_recall(lead):
    page = client_of(lead).get(PAGE).text
    assert "Import some" in page and "Curves are fitted once" in page
    assert slider(page)["recalls"] == []


def test_recall_and_accuracy_count_only_the_audit_stream(lead):
    grade(lead, 0.1, "relevant")
    configure(OPERATOR, lead.project, audit_share=1)
    for score, given in [(0.9, "relevant"), (0.57, "relevant"), (0.6, "related"), (0.2, "not_related")]:
        grade(lead, score, given)
    scored(lead.project, 0.58)
    add_posts(lead.project, "Not scored yet")
    page = client_of(lead).get(PAGE).text
    found = slider(page)
    assert (found["relevant"], found["recalls"][57][0], found["recalls"][58][0]) == (2, 1, 0.5)
    assert found["recalls"][57][1] == pytest.approx(0.342, abs=0.001)
    assert (found["decided"][50], found["decided"][51], found["unscored"]) == (4, 3, 1)
    assert (found["suggested"][58], found["suggested"][59]) == (1, 0)
    assert f">{((0.1**2 + 0.43**2 + 0.1**2 + 0.2**2) / 4) ** 0.5:.3f}<" in page


def test_recall_is_rough_and_from_the_training_labels_until_the_audit_has_one(lead):
    np.savez(head := ContentFile(b""), report=json.dumps({"relevant": [0.3, 0.7, 0.8, 0.9]}))
    lead.project.versions.create(number=1, examples=20, clock=0, answer_count=0).file.save("head", head)
    page = client_of(lead).get(PAGE).text
    assert (slider(page)["recalls"][50][0], "(rough)" in page) == (0.75, True)
    configure(OPERATOR, lead.project, audit_share=1)
    grade(lead, 0.4, "relevant")
    page = client_of(lead).get(PAGE).text
    assert (slider(page)["recalls"][50][0], "(rough)" in page) == (0, False)


def test_the_threshold_is_set_only_for_a_fed_project_that_the_lead_also_leads(lead):
    fed = make_project("places")
    set_sieve(OPERATOR, fed, lead.project, by_model=False)
    assert "do not lead it" in client_of(lead).post(PAGE, {"fed": "places", "threshold": 0.8}).text
    join(fed, "lead", Role.LEAD)
    client_of(lead).post(PAGE, {"fed": "places", "threshold": 7})
    assert Sieve.objects.get().threshold == 0.5
    client_of(lead).post(PAGE, {"fed": "places", "threshold": 0.8})
    assert Sieve.objects.values_list("threshold", "by_model").get() == (0.8, False)
