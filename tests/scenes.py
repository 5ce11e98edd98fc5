"""Builds the situations that tests start from, through the product's own actions."""

import uuid

from rest_framework.test import APIClient

from annotate.actions.accounts import ensure_user
from annotate.actions.answers import Submission, submit
from annotate.actions.handing import next_items
from annotate.actions.items import add_items
from annotate.actions.locking import writing
from annotate.actions.people import set_role
from annotate.actions.projects import configure, create_project, event_for_import
from annotate.folding import fold
from annotate.jobs.running import run_job
from annotate.models import Job, Post, Role
from annotate.queries.access import OPERATOR


def make_project(slug="floods", language="en", **settings):
    """With the audit stream off unless asked for, so that the order of items is certain."""
    project = create_project(OPERATOR, slug, "mentions", language=language)
    configure(OPERATOR, project, **{"audit_share": 0, **settings})
    return project


def join(project, name, role=Role.ANNOTATOR):
    return set_role(OPERATOR, project, ensure_user(name), role)


def add_posts(project, *texts, event=""):
    """Items for new posts. With no model they are served in this order."""
    event = event_for_import(OPERATOR, project, event)
    first = event.posts.count()
    posts = Post.objects.bulk_create(
        Post(event=event, external_id=str(number), text=text, folded=fold(text))
        for number, text in enumerate(texts, first + 1)
    )
    with writing(project) as locked:
        by_post = add_items(locked, posts)
    items = [by_post[post.pk] for post in posts]
    for item, draw in zip(items, sorted(item.draw for item in items), strict=True):
        item.draw = draw
    project.items.bulk_update(items, ["draw"])
    return items


def marks(text, *names, type="CITY"):
    """An answer that marks each name, or each (name, type), where it first stands in the text."""
    pairs = [(name, type) if isinstance(name, str) else name for name in names]
    return {
        "spans": [
            {"start": text.index(name), "end": text.index(name) + len(name), "text": name, "type": code}
            for name, code in pairs
        ]
    }


def send(member, item, answer, **fields):
    return submit(member, Submission(**{"key": uuid.uuid4().hex, "item": item.pk, "answer": answer, **fields}))


def answer_next(member, *names, **fields):
    """Takes the member's next item and marks the names in it."""
    (hold,) = next_items(member).holds
    return send(member, hold.item, marks(hold.item.post.text, *names), **fields)


def run_jobs(*names):
    """Runs the waiting jobs of these names, here, until none is left."""
    while job := Job.objects.filter(name__in=names, state=Job.State.QUEUED).first():
        run_job(job.pk)


def client_of(member):
    """Signed in, for pages and the API."""
    client = APIClient()
    client.force_login(member.user, backend="django.contrib.auth.backends.ModelBackend")
    return client
