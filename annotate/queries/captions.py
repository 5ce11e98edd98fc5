"""What a model has written about frames, and what it has yet to write."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.models import Attachment, Caption, Frame, Item, MediaSettings, Project


class Recipe(NamedTuple):
    model: str
    prompt: str

    @property
    def key(self) -> str:
        return sha256("\n".join(self).encode()).hexdigest()[:16]


def media_settings(project: Project) -> MediaSettings:
    return MediaSettings.objects.filter(project=project).first() or MediaSettings(project=project)


def recipes_of(settings: MediaSettings) -> list[Recipe]:
    """The caption's, and then the explanation's if one is wanted."""
    prompts = [settings.prompt, settings.explanation_prompt][: 1 + settings.explaining]
    return [Recipe(settings.model, prompt) for prompt in prompts] if settings.captioning else []


def recipes_for(project: Project) -> list[Recipe]:
    return recipes_of(media_settings(project)) if project.kind.reads_captions else []


def written(digests: Collection[str], recipes: Iterable[Recipe]) -> dict[str, list[str]]:
    """For each frame that has them all, its text by each recipe."""
    keys = [recipe.key for recipe in recipes]
    if not keys or not digests:
        return {}
    rows = Caption.objects.filter(digest__in=digests, recipe__in=keys).values_list("digest", "recipe", "text")
    texts = {(digest, key): text for digest, key, text in rows}
    complete = (digest for digest in digests if all((digest, key) in texts for key in keys))
    return {digest: [texts[digest, key] for key in keys] for digest in complete}


def read_together(
    media: Iterable[tuple[bool, Sequence[str]]], texts: Mapping[str, Sequence[str]]
) -> tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]:
    """A `Posting`'s captions and clips, given whether each medium is a clip, and its frames' digests.

    A clip keeps its place, empty, until all its frames are captioned: a vote among the first few would mislead.
    """
    captions: list[str] = []
    clips = []
    for is_clip, digests in media:
        said = tuple(" ".join(texts[digest]) for digest in digests) if all(map(texts.__contains__, digests)) else ()
        if is_clip:
            clips.append(said)
        else:
            captions += said
    return tuple(captions), tuple(clips)


def attachments_of(project: Project, **of_items: object) -> QuerySet[Attachment]:
    """Those of posts that the project has items for. Each is checked in turn, so items without media cost nothing."""
    items = Item.objects.filter(post=OuterRef("post"), project=project, **of_items)
    return Attachment.objects.filter(Exists(items))


def frames_of(project: Project, **of_items: object) -> QuerySet[Frame]:
    return Frame.objects.filter(medium__in=attachments_of(project, **of_items).exclude(medium=None).values("medium"))


def uncaptioned(project: Project, recipes: Iterable[Recipe], **of_items: object) -> QuerySet[Frame]:
    lacking = Q(pk__in=[])
    for recipe in recipes:
        lacking |= ~Q(Exists(Caption.objects.filter(digest=OuterRef("digest"), recipe=recipe.key)))
    return frames_of(project, **of_items).filter(lacking)
