"""Marks English text for the translators' catalogue, in code that cannot import Django."""


def gettext_noop(message: str) -> str:
    return message
