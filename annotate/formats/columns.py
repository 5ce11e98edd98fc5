"""Finds which column or field holds each part of a post."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from annotate.formats.source import Options
from annotate.wording import gettext_lazy

# The parts that a lead can give a column, and their titles.
PARTS = {
    "text": gettext_lazy("Text"),
    "id": gettext_lazy("Post id"),
    "time": gettext_lazy("Time"),
    "author": gettext_lazy("Author"),
    "lat": gettext_lazy("Latitude"),
    "lon": gettext_lazy("Longitude"),
    "media": gettext_lazy("Pictures or video"),
    "parent": gettext_lazy("In reply to"),
}
# What each part may be called, best first, without letter case, spaces or punctuation.
_NAMES = {
    "id": "tweetid postid statusid messageid idstr id",
    "text": "fulltext text tweettext posttext messagetext tweet content message body post 微博正文 正文 内容 النص نص",
    "time": "createdat postedat datetime timestamp createdutc created published publishedat date time timestampms "
    "epoch unixtime 发布时间 التاريخ",
    "author": "userid authorid author user username screenname uid handle personid",
    "parent": "inreplytostatusidstr inreplytostatusid inreplytotweetid inreplytoid referencedtweetsrepliedtoid "
    "replytoid inreplyto replyto parentid",
    "references": "referencedtweets",
    "lat": "lat latitude geolat 纬度",
    "lon": "lon lng long longitude geolon geolng 经度",
    "point": "geocoordinatescoordinates lonlat lnglat geometry wkt",
    "latlon": "latlon latlng latlong",
    "box": "bbox box boundingbox placebbox placeboundingbox geogeobbox",
    "media": "media mediaurls mediaurl mediafile images image imageurls imageurl imagepath imagefile photos photo "
    "photourl pictures picture attachments 微博图片url",
    "video": "videos video videourl videopath videofile 微博视频url",
    "mentions": "locationmentions",
    "clock": "time",  # Where the date has a column of its own.
}
# Choosing a column for a part, or none, also settles these.
_ALSO = {
    "lat": ["point", "latlon"],
    "lon": ["point", "latlon"],
    "media": ["video"],
    "parent": ["references"],
}
_PUNCTUATION = re.compile(r"[\W_]+")

Chosen = tuple[tuple[str, str], ...]  # (part, column) pairs, which a cache can hold.


def chosen_in(options: Options) -> Chosen:
    return (*options.columns.items(), *([("label", options.label_column)] if options.label_column else []))


@lru_cache(maxsize=256)
def columns_of(names: tuple[str, ...], chosen: Chosen = ()) -> dict[str, str]:
    """Which of these names holds each part of a post."""
    given = {part: column_named(wanted, names) for part, wanted in chosen}
    settled = {*given, *(other for part in given for other in _ALSO.get(part, []))}
    plain = {plain_name(name): name for name in reversed(names) if name not in given.values()}
    found = {
        part: next((plain[name] for name in known.split() if name in plain), "")
        for part, known in _NAMES.items()
        if part not in settled
    }
    return {part: name for part, name in (found | given).items() if name}


def column_named(wanted: str, names: Iterable[str]) -> str:
    """The file's own spelling of a name that a person typed, or "" if it has no such column."""
    plain = plain_name(wanted)
    alike = [name for name in names if name == wanted or (plain and plain_name(name) == plain)]
    return wanted if wanted in alike else next(iter(alike), "")


def plain_name(name: str) -> str:
    """A column's name without letter case, spaces or punctuation."""
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", name)).casefold()
