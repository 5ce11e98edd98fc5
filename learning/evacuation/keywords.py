"""Which posts are about the event, where no sieve says."""

import re
from functools import lru_cache

from learning.evacuation.timeline import Entry, Rules

# Matched at the start of a word, so that "evacu" also finds "evacuated" and "evacuación".
_STEMS = (
    "evacu évacu shelter hurricane storm superstorm cyclone typhoon tornado flood surge tsunami quake earthquake "
    "aftershock wildfire bushfire smoke landfall outage blackout generator sandbag flashlight candles batteries "
    "rescue emergency disaster damage debris fema hunker stranded displaced "
    "huracán tormenta inunda terremoto sismo incendio refugio albergue apagón ouragan tempête inond séisme"
)
_PHRASES = r"(?:no|lost|have|got|without) (?:power|electricity|heat)|power(?:'s| is)? (?:out|back)|rid(?:e|ing) it out"
# Arabic joins its prefixes to a word, and Chinese has no spaces.
_ARABIC = "إخلاء اخلاء نزوح إعصار عاصفة فيضان سيول زلزال حريق ملجأ إيواء"
_CHINESE = "疏散 撤离 转移 避难 安置 台风 暴雨 洪水 地震 山火 停电"


def is_relevant(entry: Entry, rules: Rules) -> bool:
    return bool(_pattern(rules.keywords).search(entry.text)) if entry.relevant is None else entry.relevant


@lru_cache(maxsize=32)
def _pattern(keywords: str) -> re.Pattern[str]:
    # A project's own are found anywhere, since an event's name is mostly part of a hashtag.
    own = filter(None, map(str.strip, re.split("[,，،\n]", keywords)))
    anywhere = [*_ARABIC.split(), *_CHINESE.split(), *own]
    starts = "|".join([*_STEMS.split(), _PHRASES])
    return re.compile(rf"\b(?:{starts})|{'|'.join(map(re.escape, anywhere))}", re.IGNORECASE)
