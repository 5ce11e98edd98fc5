"""Failures that are the user's to fix. Pages, the API and commands all show their message as it is."""


class Refused(Exception):
    """The request cannot be met; the message names the cause."""

    status = 400


class Forbidden(Refused):
    """The actor's role does not allow it."""

    status = 403


class NotFound(Refused):
    """It does not exist, or the actor may not know that it does."""

    status = 404


class Unavailable(Refused):
    """Another service failed, or is busy. It may work later."""

    status = 503
