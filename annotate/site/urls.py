"""Every address that the server answers over HTTP."""

from django.urls import include, path

handler500 = "annotate.api.refusals.server_error"

urlpatterns = [
    path("api/", include("annotate.api.studio.urls")),
    path("api/", include("annotate.api.urls")),
    path("", include("annotate.web.urls")),
]
