"""Twitter's API: v1.1, and v2 as twarc2 writes it, in pages, flattened or streamed."""

import re
from collections.abc import Iterator
from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import Fields, Numbered, Unread
from annotate.formats.readers.base import Shape, at, named, objects, unescaped
from annotate.wording import gettext as _

_RETWEET = re.compile(r"RT @[^:\n]*: ")
_NOTICES = {"delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}
_PAGE_KEYS = {"includes", "__twarc", "matching_rules"}


def _is_v1(row: Fields) -> bool:
    tweet = row.get("tweet", row)
    return isinstance(tweet, dict) and "id_str" in tweet and isinstance(tweet.get("user", tweet.get("entities")), dict)


def _v1_fields(row: Fields) -> Fields:
    if len(row) == 1 and (notice := row.keys() & _NOTICES):
        raise Refused(_("It is a stream's “{notice}” notice, not a tweet.").format(notice=notice.pop()))
    tweet = row["tweet"] if isinstance(row.get("tweet"), dict) else row  # As in an account's own archive.
    original = tweet.get("retweeted_status")
    holders = [at(tweet, "extended_tweet"), tweet, at(original, "extended_tweet"), original]
    media = next(
        filter(None, (at(each, key, "media") for key in ("extended_entities", "entities") for each in holders)), None
    )
    return named(
        tweet,
        ["id_str", "full_text"],
        id=tweet.get("id_str"),
        text=_whole(_v1_text(tweet), _v1_text(original)),
        user_id=at(tweet, "user", "id_str") or at(tweet, "user", "id"),
        lon_lat=at(tweet, "coordinates", "coordinates"),
        bbox=at(tweet, "place", "bounding_box", "coordinates"),
        media=[_video(at(each, "video_info", "variants")) or each.get("media_url_https") for each in objects(media)],
    )


def _v1_text(tweet: object) -> Any:
    return at(tweet, "extended_tweet", "full_text") or at(tweet, "full_text") or at(tweet, "text")


def _whole(text: Any, original: Any) -> Any:
    """A retweet's own text is cut at 140 characters."""
    if not isinstance(text, str):
        return text
    if isinstance(original, str) and (prefix := _RETWEET.match(text)):
        text = prefix[0] + original
    return unescaped(text)


def _video(variants: object) -> Any:
    files = [each for each in objects(variants) if each.get("content_type") == "video/mp4"]
    rates = [rate if isinstance(rate := each.get("bitrate", each.get("bit_rate")), int) else 0 for each in files]
    return files[rates.index(max(rates))].get("url") if files else None


def _is_v2(row: Fields) -> bool:
    first = (objects(row.get("data")) or [row.get("data", row)])[0]
    if not isinstance(first, dict) or "annotations" in row or "predictions" in row:
        return False
    marked = bool(first.keys() & {"edit_history_tweet_ids", "tweet_count"}) or (
        "author_id" in first and "conversation_id" in first
    )
    return marked or bool(row.keys() & _PAGE_KEYS) or at(row, "meta", "result_count") is not None


def _v2_posts(rows: Numbered, label_column: str) -> Numbered:
    for number, row in rows:
        if not isinstance(row, dict) or "text" in row:
            yield number, row
        elif "data" in row:
            yield from ((number, tweet) for tweet in _page(row))
        elif errors := objects(row.get("errors")):
            said = errors[0].get("detail") or errors[0].get("title")
            yield number, Unread(_("It is an error from Twitter, not a tweet: {said}").format(said=said), str(said))
        elif at(row, "meta", "result_count") != 0:
            yield number, row


def _page(page: Fields) -> Iterator[Any]:
    """Each tweet with what the page includes for it, as `twarc2 flatten` would give it."""
    tweets = page["data"] if isinstance(page["data"], list) else [page["data"]]
    if any("tweet_count" in each for each in objects(tweets)):
        yield Refused(_("It holds counts of tweets (from twarc2 counts), not tweets. Use twarc2 search for those."))
        return
    users, others, places, media = (
        {str(each.get(key)): each for each in objects(at(page, "includes", name))}
        for name, key in [("users", "id"), ("tweets", "id"), ("places", "id"), ("media", "media_key")]
    )
    for tweet in tweets:
        if isinstance(tweet, dict):
            if author := users.get(str(tweet.get("author_id"))):
                tweet["author"] = author
            if place := places.get(str(at(tweet, "geo", "place_id"))):
                tweet["geo"] = place | tweet["geo"] if isinstance(tweet.get("geo"), dict) else place
            if isinstance(keys := at(tweet, "attachments", "media_keys"), list):
                tweet["attachments"]["media"] = [media.get(str(key), {"media_key": key}) for key in keys]
            for reference in objects(tweet.get("referenced_tweets")):
                reference |= others.get(str(reference.get("id")), {})
        yield tweet


def _v2_fields(tweet: Fields) -> Fields:
    original = next((each for each in objects(tweet.get("referenced_tweets")) if each.get("type") == "retweeted"), None)
    media = objects(at(tweet, "attachments", "media"))
    addresses = [_video(each.get("variants")) or each.get("url") or each.get("preview_image_url") for each in media]
    return named(
        tweet,
        ["__twarc"],
        text=_whole(_v2_text(tweet), _v2_text(original)),
        lon_lat=at(tweet, "geo", "coordinates", "coordinates"),
        bbox=at(tweet, "geo", "geo", "bbox"),
        media=list(filter(None, addresses)),
    )


def _v2_text(tweet: object) -> Any:
    return at(tweet, "note_tweet", "text") or at(tweet, "text")


V1 = Shape(title="Twitter v1.1", fits=_is_v1, fields=_v1_fields)
V2 = Shape(title="Twitter v2", fits=_is_v2, posts=_v2_posts, fields=_v2_fields)
