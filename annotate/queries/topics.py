"""An item as an editor is given it, for labelling and for review alike."""

from typing import Any

from django.urls import reverse

from annotate.kinds.base import quoted
from annotate.models import Item, Project
from annotate.queries.authors import summary_of
from annotate.queries.media import shown_media


def topic_of(project: Project, item: Item) -> dict[str, Any]:
    text = summary_of(item.author) if project.kind.by_author else project.shown(item.post.text)
    topic = {"id": item.pk, "text": text, "subject": item.subject and quoted(item.subject, text)}
    if project.kind.by_author:
        topic["pseudonym"] = item.author.pseudonym
    if project.kind.explains:
        topic["why"] = reverse("api-why", args=[project.slug, item.pk])
    if project.kind.context:
        topic["context"] = reverse(project.kind.context, args=[project.slug, item.pk])
    # An author's media are shown with each of their posts.
    if not project.kind.by_author and (media := shown_media(project, item.pk, [item.post_id])):
        topic["media"] = media[item.post_id]
    return topic
