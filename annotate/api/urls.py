"""The API's addresses."""

import pkgutil
from importlib import import_module

from django.urls import include, path, re_path

from annotate.api import reference, routes
from annotate.api.refusals import no_route
from annotate.api.routing import operations, patterns

for module in pkgutil.iter_modules(routes.__path__):
    import_module(f"{routes.__name__}.{module.name}")

urlpatterns = [
    path("v1/", reference.reference, name="api-reference"),
    path("v1/schema/", reference.schema, name="api-schema"),
    path("v1/", include(patterns(operations))),
    re_path("^v1/", no_route, name="api-no-route"),
    path("", include((patterns([each for each in operations if each.unversioned]), "unversioned"))),
]
