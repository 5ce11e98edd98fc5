"""Statuses from Mastodon's API, whose text is HTML."""

from html.parser import HTMLParser

from annotate.formats.fields import Fields
from annotate.formats.readers.base import Shape, at, named, objects


class _Text(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.feed(html.replace("<![", "&lt;!["))  # The parser raises on a marked section that it does not know.
        self.close()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("br", "li"):
            self.pieces.append("\n")
        elif tag == "p" and self.pieces:
            self.pieces.append("\n\n")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)


def _fields(status: Fields) -> Fields:
    """A boost has no content of its own. A content warning is a post's first paragraph."""
    shown = status["reblog"] if at(status, "reblog", "content") else status
    content, warning = shown.get("content"), shown.get("spoiler_text")
    paragraphs = [warning, "".join(_Text(content).pieces) if isinstance(content, str) else None]
    return named(
        status,
        ["content"],
        text="\n\n".join(each for each in paragraphs if each and isinstance(each, str)),
        user_id=at(status, "account", "id"),
        media=[each.get("url") for each in objects(shown.get("media_attachments"))],
    )


SHAPE = Shape(
    title="Mastodon", fits=lambda row: "content" in row and at(row, "account", "acct") is not None, fields=_fields
)
