"""Plain text, with a post on each line."""

import re
from functools import partial

from annotate.errors import Refused
from annotate.formats.fields import Numbered
from annotate.formats.json_rows import parse
from annotate.formats.readers.base import Sheet
from annotate.formats.source import Source
from annotate.wording import gettext as _
from learning.wording import gettext_noop

TITLE = gettext_noop("Plain text")
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|view\b)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def sheet(source: Source) -> Sheet:
    """Any text would pass for this, so what is plainly something else is refused."""
    if not source.options.plain_text:
        if _MARKUP.match(source.head):
            raise Refused(_("The file is XML or a web page. Save its posts as CSV or JSON."))
        if source.head.startswith("window.YTD."):
            raise Refused(_("The file is a part of a Twitter archive that holds no tweets. They are in tweets.js."))
        if len(_CONTROL.findall(source.head)) > max(2, len(source.head) / 100):
            raise Refused(_("The file is not text. Save its posts as CSV or JSON."))
        if isinstance(parse(source.head), list | dict) or re.match(r"\s*\[\s*\[", source.head):
            raise Refused(_("The file is JSON, but its rows are not objects with named fields."))
    return Sheet(title=TITLE, unit="line", rows=partial(_rows, source))


def _rows(source: Source) -> Numbered:
    return ((number, {"text": line.rstrip("\r\n")}) for number, line in source.lines() if line.strip())
