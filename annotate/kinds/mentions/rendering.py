"""A post with its mentions marked, as HTML, for pages that only read."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from html import escape
from itertools import pairwise

import regex

from annotate.kinds.base import Answer
from annotate.kinds.mentions.comparison import units
from annotate.kinds.mentions.spans import tidy

_REST_OF_ARABIC_WORD = regex.compile(r"[[\p{L}\p{M}]&&\p{scx=Arabic}]*", regex.V1)


def render(text: str, answer: Answer, label_names: Mapping[str, str], differing: Collection[str]) -> str:
    spans = [(span, unit.key in differing) for span, unit in zip(tidy(answer)["spans"], units(answer), strict=True)]
    tags: dict[int, list[str]] = defaultdict(list)
    for span, differs in reversed(spans):
        # A tag inside an Arabic word would part its letters.
        rest = _REST_OF_ARABIC_WORD.match(text, span["end"])
        name = escape(label_names.get(span["type"], span["type"]))
        tags[rest.end() if rest else span["end"]].append(f'<bdi class="tag{" differs" * differs}">{name}</bdi>')
    html = []
    edges = {0, len(text), *tags, *(span[edge] for span, _ in spans for edge in ("start", "end"))}
    for start, end in pairwise(sorted(edges)):
        piece = escape(text[start:end])
        for span, differs in reversed(spans):
            if span["start"] <= start < span["end"]:
                piece = f'<mark class="marked{" differs" * differs}">{piece}</mark>'
        html += [piece, *tags[end]]
    return "".join(html)
