"""Finds accounts in the fields of a post. Platforms embed a whole quoted post, with its profile."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from annotate.formats.fields import is_missing

REPOSTS = frozenset(["retweeted_status", "reblog"])  # A post that has one of these says only what that does.
TELLING = 5  # A shorter name or id could be any word or number.
_NAMING = (
    "id",
    "id_str",
    "screen_name",
    "username",
    "acct",
    "handle",
)  # How the names of the fields that hold one end.
# Not a display name, which anyone may share. A nickname on Weibo is one account's alone.
_ACCOUNT_FIELD = re.compile(r"(?:user|author)?[\W_]*(?:(?:screen|user)[\W_]*name|handle|acct)|用户昵称", re.IGNORECASE)


def account_names(fields: Mapping[str, Any]) -> Iterator[str]:
    """Those of the post's own author. Mastodon's "username" is another person's on each server, unlike its "acct"."""
    profiles = (fields[name] for name in ("user", "author", "account") if isinstance(fields.get(name), dict))
    for each in (fields, *profiles):
        for name in ["acct"] if "acct" in each else filter(_ACCOUNT_FIELD.fullmatch, each):
            if (
                isinstance(each[name], str)
                and (handle := each[name].strip().removeprefix("@"))
                and not is_missing(handle)
            ):
                yield handle


def fields_naming(fields: Mapping[str, Any], is_account: Callable[[str], bool]) -> set[str]:
    """Those that hold the account's id or name, however deep."""
    return {name for name, value in fields.items() if any(map(is_account, _names(name, value)))}


def _names(field: str, value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _names(name, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _names(field, inner)
    elif isinstance(value, str | int) and field.endswith(_NAMING) and len(str(value)) >= TELLING:
        yield str(value)
