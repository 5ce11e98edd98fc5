"""The pages' addresses. Each area lists its own."""

from django.urls import include, path

from annotate.web import (
    accounts,
    cohort,
    dashboard,
    erasure,
    evacuation_rates,
    events,
    exports,
    files,
    grid,
    label,
    labels,
    logbook,
    media,
    monitoring,
    people,
    places,
    posts,
    projects,
    releases,
    review,
    scores,
    settings,
    sifting,
    stopping,
    tuning,
)

_IN_PROJECT = [
    tuning,
    stopping,
    media,
    cohort,
    evacuation_rates,
    grid,
    labels,
    sifting,
    dashboard,
    events,
    scores,
    exports,
    releases,
    erasure,
    files,
    label,
    people,
    places,
    posts,
    review,
    settings,
]

urlpatterns = [
    *accounts.urlpatterns,
    *projects.urlpatterns,
    *logbook.urlpatterns,
    *monitoring.urlpatterns,
    *(path("projects/<slug:slug>/", include(area.urlpatterns)) for area in _IN_PROJECT),
]
