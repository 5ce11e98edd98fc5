"""Finds an account in the fields of someone else's post. Platforms embed a whole quoted post, with its profile."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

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
