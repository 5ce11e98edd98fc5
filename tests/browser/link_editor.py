"""Sets mentions before an annotator, and reads the link editor as they would."""

import re

from django.conf import settings as django_settings
from playwright.sync_api import expect

from annotate.actions.items import add_mentions
from annotate.actions.locking import writing
from annotate.actions.projects import configure, create_project, event_for_import
from annotate.folding import fold
from annotate.kinds.links.answers import make_answer
from annotate.models import Annotation, Post
from annotate.queries.access import OPERATOR
from annotate.queries.gazetteer import builtin
from tests.places import place

TEXAS = place("Paris", 33.66, -95.56, address="Paris, Lamar County, Texas, United States")
FRANCE = place("Paris", 48.85, 2.35, address="Paris, Île-de-France, France")
TENNESSEE = place("Paris", 36.3, -88.33, address="Paris, Henry County, Tennessee, United States")
PARISES = [TEXAS, FRANCE, TENNESSEE]


def links_project(language="en", **settings):
    builtin.prepare(django_settings.GAZETTEER_CACHE)
    project = create_project(OPERATOR, "places", "links", language=language)
    configure(OPERATOR, project, **{"audit_share": 0, **settings})
    return project


def add_post(project, marked, options=PARISES, abstains=False, **fields):
    """Items for a post's mentions, which are in [brackets]. They are served in the order of adding."""
    event = event_for_import(OPERATOR, project, "")
    text, spans = re.sub(r"[][]", "", marked), []
    for number, found in enumerate(re.finditer(r"\[(.*?)]", marked)):
        start = found.start() - 2 * number
        spans.append({"start": start, "end": start + len(found[1]), "text": found[1], "type": "CITY"})
    post = Post.objects.create(
        event=event, external_id=str(event.posts.count()), text=text, folded=fold(text), **fields
    )
    with writing(project) as locked:
        items = add_mentions(locked, {post: spans}).get(post.pk, [])
    for item in items:
        item.draw = item.pk / 10**9
        if options is not None:
            item.options, item.suggestion = options, make_answer(item.subject, None if abstains else options[0])
        item.save(update_fields=["draw", "options", "suggestion"])
    return items


def open_links(visit, member, **options):
    """The labelling page, once it has its mention's context."""
    page = visit(member, "/projects/places/label/", **options)
    wait_for_context(page)
    return page


def wait_for_context(page):
    expect(page.locator("#editor .share")).to_contain_text(re.compile(r"\d|later"))


def options_on(page):
    return page.locator("#editor .pane:visible .option")


def verdict(page):
    return page.locator("#editor .verdict")


def button(page, name):
    return page.locator("#editor").get_by_role("button", name=name)


def answer_to(item):
    return Annotation.objects.get(item=item).answer
