"""Whatever a page can do, the API can."""

import ast
import inspect
import pkgutil
from importlib import import_module
from pathlib import Path

from annotate import web
from annotate.api import routes

# Signing in and choosing a password make a browser's session. `log` records that.
BROWSER_ONLY = {"find_sign_in_link", "use_sign_in_link", "find_invitation", "log"}
# The API reaches these through other actions, in middleware, or in authenticating.
INDIRECT = {"knock", "least_confidence", "why_it_stays", "use_token"}


def actions_used(package):
    used = set()
    for found in pkgutil.iter_modules(package.__path__):
        module = import_module(f"{package.__name__}.{found.name}")
        for node in ast.walk(ast.parse(Path(module.__file__).read_text())):
            match node:
                case ast.Name(name):
                    used.add(_action(getattr(module, name, None)))
                case ast.Attribute(ast.Name(name), attribute) if inspect.ismodule(getattr(module, name, None)):
                    used.add(_action(getattr(getattr(module, name), attribute)))
    return used - {None}


def _action(thing):
    if inspect.isfunction(thing) and thing.__module__.startswith("annotate.actions."):
        return thing.__module__, thing.__name__
    return None


def test_every_action_of_a_page_has_a_route():
    lacking = actions_used(web) - actions_used(routes)
    assert {name for _, name in lacking} == BROWSER_ONLY | INDIRECT, sorted(lacking)
