"""Shows a post, masked as its project asks, with an answer marked on it."""

from collections.abc import Collection

from django import template
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from annotate.kinds.base import Answer
from annotate.models import Project

register = template.Library()


@register.simple_tag
def marked_post(project: Project, text: str, answer: Answer | None = None, differing: Collection[str] = ()) -> str:
    """`differing` holds the keys of the answer's units that should stand out."""
    shown = project.shown(text)
    if answer:
        shown = mark_safe(project.kind.render(shown, answer, project.label_names, differing))
    direction = "rtl" if project.language == Project.Language.ARABIC else "auto"
    return format_html('<div class="post-text" dir="{}">{}</div>', direction, shown)


@register.filter
def label_name(code: str, project: Project) -> str:
    return project.label_names.get(code, code)
