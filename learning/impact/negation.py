"""Whether a post denies the thing that it names. Each test looks at a few tokens only."""

import re
from collections.abc import Sequence

from learning.impact.tokens import HAN

_REACH = 7  # Tokens before a term, the denial included.
_DENIALS = re.compile(
    r"no|not|never|none|nor|neither|nobody|nothing|without|zero|0|hardly|\w+n't|(?:did|does|do|has|have|had|is|was|were|are)nt"
)
# What ends a denial's reach: a new clause, or an idiom such as "not only" and "can't believe".
_STOPS = re.compile(
    r"and|but|however|though|although|because|when|while|until|after|before|since|as|so|then|except|if|who|which|where"
    r"|how|why|what|only|just|believe|stop\w*|doubt|wonder|such|than|expect\w*|imagine|know|idea|sure|forget|prevent\w*"
    r"|escape\w*|joke|kidding|words|power|water|signal|electricity|help|warning|way|time|long|[\W\d].*|\s"
)
# "No one is in the collapsed school" takes the collapse for granted.
_GRANTING = re.compile(r"the|this|these|those|my|our|their|in|inside|from|under|for|at|near|by|to")
_PERCEIVING = re.compile(r"feel|felt|notice|noticed")
_DENIED_AFTER = re.compile(
    r"(?:: (?:none|0|zero|nil|no(?= \W|$))"
    r"|(?:(?:was|were|is|are|has|have) )?(?:not|\w+n't) (?:been |yet )*(?:found|reported|seen|visible|observed))(?= |$)"
)
_OR = {"or", "nor", "或", "、", "和", "及", "与", "/"}

_IS_HAN = re.compile(f"[{HAN}]")
_CHINESE_IDIOMS = re.compile(
    "有没有|是不是|会不会|[淹埋吞沉]没|没有?(?:想到|料到|多久|办法|法|电|水|信号|网|事|跑|来得及|逃|停|见过|错|一会)"
    "|无(?:数|法|奈|论|情|锡|比|助|辜|人机|家可归)|未(?:来|能|知|成年|料)|前所未有|从未见过"
)
_CHINESE_DENIAL = re.compile(
    rf"(?:[没未无](?:(?![但可却而就还都了只因被已])[{HAN}])*|不(?:是|太|很|算|会|再|曾|怎么|那么|存在)*|零)$"
)
_CHINESE_DENIED_AFTER = re.compile(rf"(?:倒是|也|都|并|暂时)?(?:没有|为[零0]|[:：][无0]|未发现|不存在)(?![{HAN}\d])")


def denied(before: Sequence[str], after: Sequence[str], term: str) -> bool:
    """Takes the words between the term and its neighbours, and the term's own first word."""
    before, after = before[-_REACH:], after[:_REACH]
    if _IS_HAN.match(term):
        leading = _CHINESE_IDIOMS.sub("，", "".join(before))
        return bool(_CHINESE_DENIAL.search(leading) or _CHINESE_DENIED_AFTER.match("".join(after)))
    if _DENIED_AFTER.match(" ".join(after)):
        return True
    if before and _GRANTING.fullmatch(before[-1]) and not any(map(_PERCEIVING.fullmatch, before[-2:])):
        return False
    for word in reversed(before):
        if _DENIALS.fullmatch(word):
            return True
        if _STOPS.fullmatch(word):
            return False
    return False


def carries(between: Sequence[str], *, list_goes_on: bool) -> bool:
    """Whether a denial passes from one term to the next, as in "no deaths, injuries or damage"."""
    return not between or list(between) == ["and"] or joins(between) or (list_goes_on and list(between) == [","])


def joins(between: Sequence[str]) -> bool:
    """Whether these words make two terms members of one list."""
    if len(between) > 4:
        return False
    words = between[1:] if between and between[0] == "," else between
    return bool(words) and words[0] in _OR and all(word.isalpha() and not _STOPS.fullmatch(word) for word in words[1:])
