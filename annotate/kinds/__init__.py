"""The kinds of question that a project can ask. Each is a folder here whose `KIND` is a `base.Kind`."""

import pkgutil
from functools import cache
from importlib import import_module

from annotate.errors import Refused
from annotate.kinds.base import Kind
from annotate.wording import gettext as _


@cache
def all_kinds() -> dict[str, Kind]:
    folders = [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]
    return {name: import_module(f"{__name__}.{name}").KIND for name in folders}


def get_kind(name: str) -> Kind:
    if name not in all_kinds():
        raise Refused(
            _("There is no kind “{name}”. Choose from: {kinds}.").format(name=name, kinds=", ".join(all_kinds()))
        )
    return all_kinds()[name]
