"""An item as an editor is given it, for labelling and for review alike."""

from typing import Any

from django.urls import reverse

from annotate.models import Item, Project
from annotate.queries.media import shown_media
from annotate.queries.shown import Shown


def topic_of(project: Project, item: Item) -> dict[str, Any]:
    shown = Shown(item, project)
    topic: dict[str, Any] = {"id": item.pk, "text": shown.text, "subject": shown.subject}
    if shown.pseudonym:
        topic["pseudonym"] = shown.pseudonym
    if project.kind.explains:
        topic["why"] = reverse("api-why", args=[project.slug, item.pk])
    if project.kind.context:
        topic["context"] = reverse(project.kind.context, args=[project.slug, item.pk])
    # An author's media are shown with each of their posts.
    if not shown.pseudonym and (media := shown_media(project, item.pk, [item.post_id])):
        topic["media"] = media[item.post_id]
    return topic
