"""Fails when a link in the documentation leads nowhere."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

REPOSITORY = Path(__file__).parents[1]
PAGES = [*(REPOSITORY / name for name in ("README.md", "CHANGELOG.md", "CREDITS.md")), *REPOSITORY.glob("docs/**/*.md")]


def parts_of(page: Path) -> Iterator[SyntaxTreeNode]:
    return SyntaxTreeNode(MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))).walk()


def anchor_of(heading: SyntaxTreeNode) -> str:
    """As GitHub makes it."""
    words = "".join(part.content for part in heading.walk() if part.type in ("text", "code_inline"))
    return re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")


def test_every_relative_link_and_anchor_resolves():
    parts = {page.resolve(): list(parts_of(page)) for page in PAGES}
    anchors = {page: {anchor_of(part) for part in found if part.type == "heading"} for page, found in parts.items()}
    links = [
        (page, urlsplit(unquote(str(part.attrs.get("href") or part.attrs["src"]))))
        for page, found in parts.items()
        for part in found
        if part.type in ("link", "image")
    ]
    relative = [(page, link) for page, link in links if not link.scheme]
    broken = []
    for page, link in relative:
        target = (page.parent / link.path).resolve() if link.path else page
        if not target.exists() or (link.fragment and link.fragment not in anchors.get(target, ())):
            broken.append(f"{page.name}: {link.geturl()}")
    assert relative
    assert not broken, "\n".join(broken)
