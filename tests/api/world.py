"""A project of every kind, with something behind each of the API's addresses."""

import re

from django.core.files.base import ContentFile
from rest_framework.test import APIClient

from annotate.actions import place_uploads, rulings
from annotate.actions.accounts import ensure_user
from annotate.actions.adjudication import adjudicate, choose_gold, comment
from annotate.actions.feeding import catch_up
from annotate.actions.handing import next_items
from annotate.actions.people import invite
from annotate.actions.projects import configure
from annotate.actions.releases import start_release
from annotate.actions.sifting import set_sieve
from annotate.actions.tokens import create_token
from annotate.kinds.mentions.spans import requote
from annotate.models import (
    Annotation,
    ApiToken,
    Attachment,
    Correction,
    Curve,
    Explanation,
    Member,
    Reason,
    Role,
    TunedModel,
)
from annotate.privacy import mask
from annotate.queries.access import OPERATOR
from annotate.queries.review import stamp
from tests import timelines
from tests.categories import labels, suggest
from tests.files import jsonl, load
from tests.grading import add_sent, relevance_project
from tests.linking import FAR_QUOLM, QUOLM, link, links_project
from tests.media import add_illustrated, drawing, encoded, sorting_project
from tests.scenes import add_posts, join, make_project, marks, run_jobs, send
from tests.silver import make_silver
from tests.teams import answered

HANDLE, AUTHOR, COLLEAGUES_FLAG = "rana_home", "resident_77", "Only a colleague wrote this"
HOME = [40.54321, -74.01]
TEXT = f"Flood in Quolmwick says @{HANDLE}"
CSV = f"id,text,author,lat,lon\n901,{TEXT},{AUTHOR},10.5,76.5\n902,,,,\n".encode()


def client_with_token(user):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Token {create_token(user, user)}")
    return client


def address_of(operation, values):
    return "/api/v1/" + re.sub(r"<\w+:(\w+)>", lambda found: str(values.get(found[1], 1)), operation.address)


def build(folder):
    """For each project, by kind: values for addresses, queries and bodies. "lead" leads all, and has answered."""
    lead = ensure_user("lead", administrator=True)
    create_token(lead, lead, "spare")
    mentions = _mentions(folder)
    scenes = {
        "mentions": mentions,
        "links": _links(mentions[0]),
        "categories": _categories(folder),
        "relevance": _relevance(),
        "evacuation": _evacuation(folder),
    }
    set_sieve(lead, mentions[0], scenes["categories"][0], scenes["categories"][0].codes[:1])
    shared = {"token_id": ApiToken.objects.get().pk, "source": "sorting"}
    return {kind: _values(*scene) | shared for kind, scene in scenes.items()}


def _answered_by_both(project, answer_to):
    """One item that the lead and a colleague have answered, each in their own way."""
    for place, member in enumerate([project.members.get(user__username="lead"), join(project, "colleague")]):
        (hold,) = next_items(member).holds
        send(member, hold.item, answer_to(hold.item, place), flag=COLLEAGUES_FLAG * place)
    hold.item.refresh_from_db()
    return project, hold.item, answer_to(hold.item, 0)


def _sent_marks(type):
    """The handle too, which is stored as the post has it."""
    return requote(marks(TEXT, "Quolmwick", HANDLE, type=type), mask(TEXT))


def _mentions(folder):
    project = make_project(overlap=2, max_overlap=2)
    add_posts(project, TEXT)
    scene = _answered_by_both(project, lambda item, place: _sent_marks(("CITY", "DIST")[place]))
    lead, colleague = project.members.order_by("pk")
    key = answered(project, f"{TEXT} again", {lead: ["Quolmwick", HANDLE]})
    key.refresh_from_db()
    adjudicate(lead.user, key, marks(TEXT, "Quolmwick"), stamp(key))
    key.refresh_from_db()
    choose_gold(lead.user, key, stamp(key), True)
    Annotation.objects.create(item=key, member=colleague, reason=Reason.GOLD, answer=marks(TEXT, HANDLE), score=0)
    Member.objects.filter(pk=colleague.pk).update(checks=1)
    load(project, folder, jsonl({"id": 900, "text": f"Boats for @{HANDLE}", "author": AUTHOR}, {"id": 899}))
    make_silver(project, [project.items.latest("pk")], lambda item: marks(item.post.text, HANDLE))
    Curve.objects.create(project=project, clock=1, audited=40, points=[[0, 10], [20, 25]], gain=[0.1, 0.0, 0.2])
    tuned = TunedModel.objects.create(project=project, number=1, name="one", decided=1, state="better")
    tuned.model.save("one.zip", ContentFile(b"PK"))
    rulings.rule(lead.user, project, key.post.event, "elsewhere", "CITY")
    return scene


def _links(feed):
    project = links_project(feed=feed, overlap=2, max_overlap=2)
    catch_up(project)
    place_uploads.receive(OPERATOR, project, ContentFile(b"name,lat,lon\nZelbrath,10,76\n", "more.csv"))
    run_jobs("load_places")
    scene = _answered_by_both(project, lambda item, place: link(item, (QUOLM, FAR_QUOLM)[place]))
    (span,) = marks(TEXT, HANDLE)["spans"]
    Correction.objects.create(item=feed.items.earliest("pk"), origin=scene[1], new=span)
    return scene


def _categories(folder):
    project = sorting_project()
    configure(OPERATOR, project, overlap=2, labels=[label | {"bearing": "strong"} for label in project.labels])
    items = add_illustrated(project, folder, (TEXT, {"a.jpg": encoded(drawing(1))}), ("Road", {"lost.jpg": None}))
    suggest(project, items, **{project.codes[0]: 0.95})
    scene = _answered_by_both(project, lambda item, place: labels(project.codes[place]))
    why = {"words": [], "shares": {"post": 1.0}, "rough": False}
    Explanation.objects.create(member=project.members.earliest("pk"), item=scene[1], suggestion=scene[2], result=why)
    return scene


def _relevance():
    project = relevance_project(overlap=2, max_overlap=2)
    add_sent(project, TEXT, 10.123456, 76.123456, 3, author=AUTHOR)
    return _answered_by_both(project, lambda item, place: {"grade": project.codes[-place]})


def _evacuation(folder):
    project = timelines.evacuation_project(overlap=2, max_overlap=2)
    timelines.bring(project, folder, timelines.evacuee(AUTHOR))
    return _answered_by_both(
        project, lambda item, place: timelines.verdict(("evacuated", "sheltered")[place], home=HOME)
    )


def _values(project, item, answer):
    lead, event = project.members.get(user__username="lead").user, item.post.event
    comment(lead, item, "Look again")
    invite(lead, project, Role.ANNOTATOR)
    upload = project.imports.create(name="more.csv", event_name=event.name)
    upload.file.save("more", ContentFile(CSV))
    if project.decided_count or project.kind.named:
        for name in ("v1", "v2"):
            start_release(lead, project, name)
            run_jobs("release")
    marked = {"item": item, "predicted": answer, "expected": answer, "right": True}
    project.evaluations.create().examples.create(**marked)
    rows = {
        "evaluation_id": project.evaluations,
        "member_id": project.members.filter(user__username="colleague"),
        "invitation_id": project.invitations,
        "ruling_id": project.rulings,
        "source_id": project.place_sources,
        "fix_id": item.corrections,
        "medium_id": Attachment.objects.filter(post=item.post),
    }
    item.refresh_from_db()
    return {name: found.values_list("pk", flat=True).first() or 1 for name, found in rows.items()} | {
        **dict.fromkeys(["item", "item_id"], item.pk),
        **dict.fromkeys(["event", "event_id"], event.pk),
        "slug": project.slug,
        "import_id": upload.pk,
        "layer": "zones" if event.zones else "sites",
        "shape_id": next((each["id"] for each in event.zones or event.sites), "none"),
        "release": "v2",
        "since": "v1",
        "format": "answers",
        "queue": "flagged",
        "facet": "pair",
        "seen": stamp(item),
        "answer": answer,
        "label": project.codes[0],
        "kind": project.kind_name,
        "preset": next(iter(project.kind.presets)),
        "q": "Quolmwick",
        "name": "quolmwick",
        "author": AUTHOR,
    }
