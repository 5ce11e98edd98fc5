"""Checks a model that someone names for the server to load: an encoder, a base, a captioner or a sentiment model."""

import os
import re

from django.utils.translation import gettext as _

from annotate.errors import Forbidden, Refused
from annotate.queries.access import Actor, is_administrator

_LONGEST = 500
_HUB_NAME = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


def chosen_model(actor: Actor, name: str) -> str:
    """What to store: a hub name, or a folder's full path, since workers start elsewhere. Empty for the default."""
    if not is_administrator(actor):
        raise Forbidden(_("Only an administrator can choose the model, because the server loads what it names."))
    name = name.strip()
    # Unlike pathlib, these take any name, however long or odd, without raising.
    if name and os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112
        name = os.path.abspath(folder)  # noqa: PTH100
    elif name and not _HUB_NAME.fullmatch(name):
        raise Refused(
            _("{name} is neither a folder on the server nor a hub model's name, such as owner/model.").format(
                name=name[:_LONGEST]
            )
        )
    if len(name) > _LONGEST:
        raise Refused(_("A model's name has at most {most} characters.").format(most=_LONGEST))
    return name
