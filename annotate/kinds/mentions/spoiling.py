"""Makes a right answer wrong in the ways that a model gets one wrong, to catch blind accepting."""

from collections.abc import Sequence
from random import Random

import regex

from annotate.kinds.base import Answer
from annotate.kinds.mentions.comparison import overlaps
from annotate.kinds.mentions.spans import Span, tidy

# A whole word outside handles and addresses, or two Chinese characters.
_WORD = regex.compile(r"(?:@|https?://)\S+(*SKIP)(*FAIL)|\p{Han}{2}|[[\p{L}\p{M}]--\p{Han}]{3,}", regex.V1)


def spoil(answer: Answer, text: str, codes: Sequence[str], random: Random, options: object = ()) -> Answer | None:
    """Drops a mention, or marks a word that is none. Types are left alone: careful people differ on those."""
    spans: list[Span] = tidy(answer)["spans"]
    kept_type = random.choice([span["type"] for span in spans] or codes[:3])
    words = [
        Span(start=found.start(), end=found.end(), text=found[0], type=kept_type) for found in _WORD.finditer(text)
    ]
    unmarked = [word for word in words if not any(overlaps(word, span) for span in spans)]
    if spans and (not unmarked or random.random() < 0.5):
        spans.pop(random.randrange(len(spans)))
    elif unmarked:
        spans.append(random.choice([word for word in unmarked if word["text"].istitle()] or unmarked))
    else:
        return None
    return tidy({"spans": spans})
