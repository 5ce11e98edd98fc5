"""Keyed 64-bit digests of authors and posts. Without the server's secret, no handle can be tried against one."""

import re
from functools import lru_cache
from hashlib import blake2b

from django.conf import settings

_RETWEET = re.compile(r"\s*rt @([\w.-]+):", re.IGNORECASE)


def plain_handle(handle: str) -> str:
    return handle.strip().removeprefix("@").casefold()


def of_author(handle: str) -> int:
    """Whatever its letter case, and with or without its @."""
    return _digest(f"author {plain_handle(handle)}")


def of_post(external_id: str, fingerprint: int) -> int:
    """An id alone may be a row's number, which other files have too."""
    return _digest(f"post {fingerprint} {external_id}")


def of_place(event: str, external_id: str) -> int:
    """Shared by an id's variants."""
    return _digest(f"place {len(event)} {event} {external_id}")


def of_retweets(name: str) -> int:
    return _digest(f"retweet {plain_handle(name)}")


def traces(author: str, external_id: str, text: str, fingerprint: int) -> list[int]:
    """Those by which an erasure knows a post: by its author, by itself, or as a retweet."""
    found = [of_author(author)] if author else []
    if text:
        found.append(of_post(external_id, fingerprint))
    if retweet := _RETWEET.match(text):
        found.append(of_retweets(retweet[1]))
    return found


def _digest(content: str) -> int:
    made = blake2b(content.encode(errors="replace"), digest_size=8, key=_key(settings.SECRET_KEY))
    return int.from_bytes(made.digest(), signed=True)


@lru_cache(maxsize=1)
def _key(secret: str) -> bytes:
    return blake2b(secret.encode(), person=b"digests").digest()
