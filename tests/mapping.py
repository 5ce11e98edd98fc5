"""Builds an event that several projects share, and reads its map as the page does."""

from datetime import timedelta
from itertools import count

from annotate.actions.decisions import settle_around
from annotate.actions.items import add_items, add_mentions
from annotate.actions.locking import writing
from annotate.actions.projects import configure, create_project, event_for_import
from annotate.actions.publishing import publish_suggestions
from annotate.folding import fold
from annotate.jobs.running import Attempt
from annotate.models import Decision, Item, Job, ModelVersion, Post, Role
from annotate.queries.access import OPERATOR
from annotate.queries.crisis_map.following import JOB
from learning.protocol import Prediction
from tests.grading import ONSET
from tests.linking import link
from tests.scenes import client_of, join, marks, run_jobs

NEEDS, DAMAGE = "requests_or_urgent_needs", "infrastructure_and_utility_damage"
_ids = count()


def counted(gold=0, model=0, unlabelled=0):
    return {"gold": gold, "model": model, "unlabelled": unlabelled}


class Scene:
    """Each project is named after its kind, and `lead` leads them all."""

    def __init__(self, *kinds):
        self.projects = {}
        for kind in kinds:
            self.projects[kind] = project = create_project(OPERATOR, kind, kind)
            configure(OPERATOR, project, audit_share=0)
            self.event = event_for_import(OPERATOR, project, "Flood")
            project.events.add(self.event)
            self.lead = join(project, "lead", Role.LEAD)
        self.api = f"/api/v1/events/{self.event.pk}/map/"
        self.client = client_of(self.lead)

    def post(self, text="Water is rising", lat=None, lon=None, hours=0, **fields):
        sent = None if hours is None else ONSET + timedelta(hours=hours)
        given = {"text": text, "folded": fold(text), "lat": lat, "lon": lon, "posted_at": sent, **fields}
        return Post.objects.create(event=self.event, external_id=f"id-{next(_ids)}", **given)

    def item(self, kind, post, answer=None, *, gold=True):
        with writing(self.projects[kind]) as locked:
            item = add_items(locked, [post])[post.pk]
        return self.answer(item, answer, gold=gold) if answer else item

    def categorise(self, post, code=NEEDS, *, gold=True):
        return self.item("categories", post, {"labels": [code]}, gold=gold)

    def link(self, post, place, name=None, type=None, *, gold=True):
        spans = marks(post.text, name or place["name"], type=type or place["type"])["spans"]
        with writing(self.projects["links"]) as locked:
            (item,) = add_mentions(locked, {post: spans})[post.pk]
        return self.answer(item, link(item, place), gold=gold)

    def answer(self, item, answer, *, gold=True):
        item = Item.objects.get(pk=item.pk)
        project = item.project
        if gold:
            with writing(project) as locked:
                settle_around(locked, item, None, Decision(item=item, answer=answer, method="imported"))
        else:
            fresh = {"examples": 0, "clock": 0, "answer_count": 0, "seconds": 0}
            version, _ = ModelVersion.objects.get_or_create(project=project, number=1, defaults=fresh)
            job, _ = Job.objects.update_or_create(project=project, name="refresh", defaults={"state": "running"})
            publish_suggestions(Attempt(job), version, {item.pk: Prediction(answer, 0.9)}, [])
        return item

    def read(self, part="cells", client=None, **query):
        """Up to date, as the page's own watching makes it."""
        client = client or self.client
        assert client.get(self.api).status_code == 200
        run_jobs(JOB)
        assert not client.get(self.api).json()["state"]["behind"]
        reply = client.get(f"{self.api}{part}/", query)
        assert reply.status_code == 200, reply.getvalue()
        return reply.getvalue().decode("utf-8-sig") if part == "download" else reply.json()
