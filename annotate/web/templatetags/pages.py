"""Tags and filters that any page may use."""

from collections.abc import Iterable

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from markdown_it import MarkdownIt

from annotate.kinds.base import Kind
from annotate.web.navigation import navigation

register = template.Library()
# Markup in the source stays text, and a picture would be a request to another host.
_MARKDOWN = MarkdownIt("js-default").disable("image")

register.simple_tag(navigation)


@register.filter
def markdown(source: str) -> SafeString:
    return mark_safe(_MARKDOWN.render(source))


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def noun_for(kind: Kind, count: int) -> StrOrPromise:
    """What to call so many of the kind's items."""
    return kind.noun if count == 1 else kind.nouns


@register.filter
def listed(names: Iterable[object]) -> SafeString:
    """Users' names for things, each in its own direction, as one part of a sentence."""
    return format_html_join(_(", "), "<bdi>{}</bdi>", ((name,) for name in names))


@register.filter
def quoted(wordings: Iterable[str]) -> SafeString:
    return format_html_join(_(", "), "“<bdi>{}</bdi>”", ((wording,) for wording in wordings))
