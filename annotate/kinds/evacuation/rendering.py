"""An answer about an author in words, for pages that only read. No position is ever written out."""

from collections.abc import Collection, Mapping
from datetime import datetime
from html import escape

from annotate.kinds.base import Answer
from annotate.kinds.evacuation.answers import CHOICE, CONFIDENCES
from annotate.wording import gettext as _
from annotate.wording import ngettext


def render(text: str, answer: Answer, label_names: Mapping[str, str], differing: Collection[str]) -> str:
    """The text is that of the author's first post, which says nothing of the answer and is left out."""
    times = {"left": _("left {time}"), "returned": _("returned {time}")}
    parts = [wording.format(time=_when(answer[name])) for name, wording in times.items() if answer.get(name)]
    if confidence := answer.get("confidence"):
        parts.insert(0, str(CONFIDENCES[confidence]))
    if count := len(answer.get("evidence", ())):
        parts.append(ngettext("{count} post as evidence", "{count} posts as evidence", count).format(count=count))
    if answer.get("home"):
        parts.append(_("home corrected"))
    words = escape(" · ".join(parts))
    return f'{CHOICE.render("", answer, label_names, differing)}<span class="small muted">{words}</span>'


def _when(time: str) -> str:
    return f"{datetime.fromisoformat(time):%d %b %H:%M %Z}".lstrip("0")
