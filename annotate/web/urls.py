"""The pages' addresses. Each area lists its own."""

from django.urls import include, path

from annotate.web import accounts, dashboard, events, files, label, people, places, posts, projects, review, settings

_IN_PROJECT = [dashboard, events, files, label, people, places, posts, review, settings]

urlpatterns = [
    *accounts.urlpatterns,
    *projects.urlpatterns,
    *(path("projects/<slug:slug>/", include(area.urlpatterns)) for area in _IN_PROJECT),
]
