"""Overlap, review, gold questions, agreement and the cohort page, where items are authors."""

import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from annotate.actions.handing import next_items
from annotate.actions.projects import configure
from annotate.actions.trust import draw_gold, pose
from annotate.errors import Refused
from annotate.models import ModelVersion, Reason, Role
from annotate.queries.access import OPERATOR
from annotate.queries.review import stamp
from tests.scenes import client_of, join, send
from tests.timelines import (
    UPTOWN,
    author_of,
    bring,
    evacuation_project,
    evacuee,
    post,
    prepare,
    queued,
    stayer,
    verdict,
)

pytestmark = pytest.mark.django_db


def test_kappa_is_also_given_over_confident_answers_alone(tmp_path):
    project = evacuation_project(overlap=2)
    bring(project, tmp_path, [post(f"author{number}", 1) for number in range(4)])
    answers = {
        "first": [verdict("evacuated"), verdict("sheltered"), verdict("evacuated"), verdict("sheltered", 2)],
        "second": [verdict("evacuated"), verdict("sheltered"), verdict("sheltered", 1), verdict("evacuated")],
    }
    for name, given in answers.items():
        member = join(project, name)
        next_items(member, 4)
        for item, answer in zip(project.items.order_by("pk"), given, strict=True):
            send(member, item, answer)
    call_command("agreement", project.slug, "--json", stdout=(printed := StringIO()))
    figures = json.loads(printed.getvalue())
    assert (figures["cohen"], figures["confident_kappa"]) == (0, 1)
    page = client_of(join(project, "lead", Role.LEAD)).get(reverse("dashboard", args=[project.slug]))
    assert "Kappa where both are sure" in page.text


def test_a_reviewer_settles_a_dispute_with_the_authors_own_posts_as_evidence(tmp_path):
    project = evacuation_project(overlap=2, min_posts=10)
    bring(project, tmp_path, [*evacuee("shore"), *stayer("other")])
    item, own, foreign = (
        author_of(project, "shore").item,
        *(author_of(project, name).track.posts for name in ("shore", "other")),
    )
    for name, label in {"first": "evacuated", "second": "sheltered"}.items():
        member = join(project, name)
        next_items(member)
        with pytest.raises(Refused, match="not one of this author's posts"):
            send(member, item, verdict(label, evidence=foreign[:1]))
        send(member, item, verdict(label, evidence=own[:1]))
    item.refresh_from_db()
    assert item.state == "disputed"
    settled = verdict("evacuated", evidence=own[6:8])
    reviewer = client_of(join(project, "reviewer", Role.REVIEWER))
    reviewer.post(
        reverse("review-item", args=[project.slug, item.pk]), {"seen": stamp(item), "answer": json.dumps(settled)}
    )
    item.refresh_from_db()
    assert (item.decision.method, item.decision.answer) == ("adjudicated", settled)


def test_a_gold_question_has_a_reason_like_any_suggestion_and_nothing_of_its_key(tmp_path):
    project = evacuation_project()
    bring(project, tmp_path, evacuee("shore", label="evacuated"))
    draw_gold(OPERATOR, project, 1)
    ModelVersion.objects.create(project=project, number=1, examples=0, clock=0, answer_count=0, seconds=0)
    item, member = author_of(project, "shore").item, join(project, "annotator")
    holds = [pose(project, member, item, Reason.GOLD) for _ in range(12)]
    assert {(hold.trap, hold.suggestion["label"]) for hold in holds} == {(False, "evacuated"), (True, "sheltered")}
    assert all("km from home" in hold.suggestion["reason"] and hold.suggestion["confidence"] for hold in holds)


def test_an_annotator_gets_only_the_timelines_that_they_were_handed(tmp_path):
    project = evacuation_project()
    bring(project, tmp_path, [*evacuee("shore"), *stayer("other")])
    member = join(project, "annotator")
    (hold,) = next_items(member).holds
    statuses = {
        item == hold.item: client_of(member).get(reverse("api-timeline", args=[project.slug, item.pk])).status_code
        for item in project.items.all()
    }
    assert statuses == {True: 200, False: 404}


def test_the_cohort_page_gives_the_size_before_anything_changes(tmp_path):
    project = evacuation_project()
    bring(project, tmp_path, [*evacuee("shore"), *stayer("uptown", UPTOWN), post("silent", 1)])
    lead, address = client_of(join(project, "lead", Role.LEAD)), reverse("cohort", args=[project.slug])
    choice = {"vulnerable_only": "on", "unclustered": "on", "min_posts": 5}
    assert 'id="cohort-size">3<' in lead.get(address).text
    sized = lead.get(address, choice, headers={"HX-Request": "true"}).text
    assert 'id="cohort-size">1<' in sized
    assert "0 would join the queue, and 2 would leave it" in sized
    assert "Fewest posts: " in lead.post(address, {"min_posts": "many"}).text
    prepare(project)
    assert len(queued(project)) == 3
    lead.post(address, choice)
    prepare(project)
    assert queued(project) == {"shore"}


def test_street_tiles_are_off_until_the_lead_turns_them_on(tmp_path, settings):
    settings.TILES_URL, settings.TILES_SOURCE = "http://localhost:9/{z}/{x}/{y}.png", "http://localhost:9"
    project = evacuation_project()
    bring(project, tmp_path, evacuee("shore"))
    lead = client_of(join(project, "lead", Role.LEAD))
    pages = [reverse("label", args=[project.slug]), reverse("review-item", args=[project.slug, project.items.get().pk])]
    for wanted in (False, True):
        for reply in map(lead.get, pages):
            assert ("localhost:9" in reply.text) is ("localhost:9" in reply["Content-Security-Policy"]) is wanted
        configure(OPERATOR, project, street_tiles=True)
