"""Shows a post, masked as its project asks, with an answer marked on it."""

from collections.abc import Collection

from django import template
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from annotate.kinds.base import Answer
from annotate.models import Item, Project
from annotate.queries.authors import summary_of
from annotate.queries.shown import Shown

register = template.Library()


@register.simple_tag
def marked_post(project: Project, text: str, answer: Answer | None = None, differing: Collection[str] = ()) -> str:
    """`differing` holds the keys of the answer's units that should stand out."""
    text = project.shown(text)
    if answer:
        text = mark_safe(project.kind.render(text, answer, project.label_names, differing))
    direction = "rtl" if project.language == Project.Language.ARABIC else "auto"
    return format_html('<div class="post-text" dir="{}">{}</div>', direction, text)


@register.simple_tag
def marked_item(project: Project, item: Item, answer: Answer | None = None, differing: Collection[str] = ()) -> str:
    """With no answer, it still marks what the item is about."""
    if project.kind.by_author:
        marked = marked_post(project, "", answer, differing) if answer else ""
        return format_html('<div class="post-text">{}</div>{}', summary_of(item.author), marked)
    if not answer and project.kind.unanswered:
        answer = project.kind.unanswered(item.subject)
    return marked_post(project, item.post.text, answer, differing)


@register.simple_tag
def item_title(project: Project, item: Item) -> str:
    seen = Shown(item, project)
    if seen.pseudonym:
        return _("Author {pseudonym}").format(pseudonym=seen.pseudonym)
    if seen.subject is None:
        return _("Post {id}").format(id=seen.post_id)
    return format_html(_("“<bdi>{words}</bdi>” in post {id}"), words=seen.subject["text"], id=seen.post_id)


@register.filter
def details(answer: Answer, project: Project) -> list[tuple[str, str]]:
    return project.kind.details(answer, project.label_names)


@register.filter
def label_name(code: str, project: Project) -> str:
    return project.label_names.get(code, code)


@register.simple_tag
def shown(project: Project, item: Item) -> Shown:
    return Shown(item, project)
