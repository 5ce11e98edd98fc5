"""Masks what identifies a person in a post, without moving any offset."""

import regex

_CONTACT = regex.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|@\w+|\+?\d(?:[ .()-]{0,2}\d){6,}")


def mask(text: str) -> str:
    """The text with handles, phone numbers and e-mail addresses overwritten at equal length."""
    return _CONTACT.sub(lambda found: regex.sub(r"\w", "0", found[0]), text)
