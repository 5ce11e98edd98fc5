"""Every address that the server answers over HTTP."""

from django.urls import include, path

urlpatterns = [path("api/", include("annotate.api.urls")), path("", include("annotate.web.urls"))]
