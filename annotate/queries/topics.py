"""An item as an editor is given it, for labelling and for review alike."""

from typing import Any

from django.urls import reverse

from annotate.kinds.base import quoted
from annotate.models import Item, Project


def topic_of(project: Project, item: Item) -> dict[str, Any]:
    text = project.shown(item.post.text)
    topic = {"id": item.pk, "text": text, "subject": item.subject and quoted(item.subject, text)}
    if project.kind.context:
        topic["context"] = reverse(project.kind.context, args=[project.slug, item.pk])
    return topic
