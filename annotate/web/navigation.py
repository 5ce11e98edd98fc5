"""A project's tabs. Pages that belong together share a tab, and get a row of their own beneath it."""

from collections.abc import Iterator
from typing import NamedTuple

from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from annotate.kinds.base import Tab
from annotate.models import Member, Role


class Link(NamedTuple):
    title: str
    address: str
    current: bool


class Navigation(NamedTuple):
    tabs: list[Link]
    pages: list[Link]  # Those of the current tab, if it has several.


def navigation(member: Member, path: str) -> Navigation:
    """What the member may open, with the page at `path` marked."""
    slug = member.project.slug
    groups = []
    for title, tabs in _groups(member):
        allowed = [tab for tab in tabs if member.role >= Role[tab.role.upper()]]
        if allowed:
            groups.append((title, {reverse(tab.route, args=[slug]): str(tab.title) for tab in allowed}))
    overview = reverse("project", args=[slug])
    within = [each for __, pages in groups for each in pages if path.startswith(each) and each != overview]
    here = max(within, key=len, default=path)
    found = Navigation([], [])
    for title, pages in groups:
        first = next(iter(pages))
        found.tabs.append(Link(title if len(pages) > 1 else pages[first], first, here in pages))
        if here in pages and len(pages) > 1:
            found.pages.extend(Link(name, address, address == here) for address, name in pages.items())
    return found


def _groups(member: Member) -> Iterator[tuple[str, list[Tab]]]:
    kind = member.project.kind

    def own(under: str) -> list[Tab]:
        return [tab for tab in kind.tabs if tab.under == under]

    for tab in (
        Tab("project", member.project.name, "annotator"),
        Tab("label", pgettext("verb", "Label"), "annotator"),
        *(tab for tab in own("") if tab.role == "annotator"),
        Tab("review", _("Review"), "reviewer"),
        Tab("dashboard", _("Agreement"), "reviewer"),
        *(tab for tab in own("") if tab.role != "annotator"),
    ):
        yield "", [tab]
    posts = Tab("posts", capfirst(kind.nouns), "reviewer")
    yield _("Data"), [posts, Tab("import", _("Import")), Tab("media", _("Media")), *own("data")]
    tuning = [Tab("models", _("Models"))] if kind.tuned_by else []
    yield _("Model"), [*own("model"), Tab("stopping", _("When to stop")), Tab("evaluation", _("Evaluation")), *tuning]
    yield (
        _("Export"),
        [
            Tab("export", _("One file")),
            Tab("releases", _("Releases")),
            Tab("label-studio", "Label Studio"),
            Tab("erasure", _("Erase an author")),
        ],
    )
    yield _("People"), [Tab("people", _("People")), Tab("log", _("Audit log"))]
    yield (
        _("Settings"),
        [
            Tab("settings", _("General")),
            Tab("settings-guideline", _("Guideline")),
            Tab("settings-labels", _("Labels")),
            *([Tab("settings-options", kind.title)] if kind.options else []),
            Tab("settings-team", _("Team rules")),
            Tab("settings-sieve", _("Sifting")),
        ],
    )
