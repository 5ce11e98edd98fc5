"""A project's media settings, its captions, and telling its model when either has changed."""

from collections.abc import Collection, Mapping
from typing import Any

from django.core.exceptions import ValidationError

from annotate.actions.copies import compare_again
from annotate.actions.items import items_of
from annotate.actions.locking import announce, writing
from annotate.actions.model_choice import chosen_model
from annotate.actions.publishing import ask_again
from annotate.errors import Refused
from annotate.jobs.scheduling import enqueue
from annotate.models import Attachment, Caption, Change, Post, Project, Queue, Role
from annotate.queries.access import Actor, authorise
from annotate.queries.captions import Recipe, media_settings, recipes_for, recipes_of
from annotate.queries.media import has_media

JOB = "caption"
REREAD = "reread_captions"


def configure_media(actor: Actor, project: Project, **changes: Any) -> None:
    """Changes settings, named as `MediaSettings`' fields. Captions by an earlier model or prompt are kept unused."""
    authorise(actor, project, Role.LEAD)
    with writing(project) as locked:
        settings = media_settings(locked)
        before = recipes_of(settings)
        if changes.get("model", settings.model) != settings.model:
            changes["model"] = chosen_model(actor, changes["model"])
        for name, value in changes.items():
            setattr(settings, name, value)
        try:
            settings.full_clean()
        except ValidationError as error:
            name, (message, *__) = next(iter(error.message_dict.items()))
            raise Refused(f"{name.replace('_', ' ').capitalize()}: {message}") from None
        settings.save()
        if recipes_of(settings) != before and locked.kind.reads_captions and has_media(locked):
            enqueue(locked, REREAD, Queue.HEAVY)
            enqueue(locked, JOB, Queue.HEAVY)
        announce(locked, Change.Topic.SETTINGS)


def wake_captioner(project: Project) -> None:
    if recipes_for(project) and has_media(project):
        enqueue(project, JOB, Queue.HEAVY)


def media_changed(post_ids: Collection[int]) -> None:
    """For a batch of posts that have gained or lost media, in every project that has them. Hold no lock."""
    events = Post.objects.filter(pk__in=post_ids).values("event")
    for project in Project.objects.filter(events__in=events).distinct():
        if project.kind.reads_captions:
            with writing(project) as locked:
                compare_again(locked, items_of(locked, post_ids))
        reread(project, post_ids)
        wake_captioner(project)


def store_captions(texts: Mapping[tuple[str, Recipe], str]) -> None:
    """Takes a batch by each frame's digest, and tells the model of every project that reads one. Hold no lock."""
    Caption.objects.bulk_create(
        (Caption(digest=digest, recipe=recipe.key, text=text) for (digest, recipe), text in texts.items()),
        ignore_conflicts=True,
    )
    showing = Attachment.objects.filter(medium__frames__digest__in={digest for digest, __ in texts})
    used = {recipe for __, recipe in texts}
    for project in Project.objects.filter(events__in=showing.values("post__event")).distinct():
        if used.intersection(recipes_for(project)):
            reread(project, set(showing.values_list("post", flat=True)))


def reread(project: Project, post_ids: Collection[int]) -> None:
    """Has the project's model read a batch of posts again."""
    if project.kind.reads_captions and (ids := list(items_of(project, post_ids).values_list("pk", flat=True))):
        ask_again(project, ids)
