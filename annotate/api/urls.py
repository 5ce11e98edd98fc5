"""The API's addresses."""

from django.urls import path

from annotate.api import labelling

urlpatterns = [
    path("projects/<slug:slug>/", labelling.project, name="api-project"),
    path("projects/<slug:slug>/next/", labelling.hand, name="api-next"),
    path("projects/<slug:slug>/answers/", labelling.answers, name="api-answers"),
]
