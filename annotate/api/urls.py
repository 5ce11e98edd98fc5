"""The API's addresses."""

from django.urls import path

from annotate.api import context, grid, labelling, online, situation, timelines, why

urlpatterns = [
    path("projects/<slug:slug>/", labelling.project, name="api-project"),
    path("projects/<slug:slug>/next/", labelling.hand, name="api-next"),
    path("projects/<slug:slug>/answers/", labelling.answers, name="api-answers"),
    path("projects/<slug:slug>/grid/", grid.screen, name="api-grid"),
    path("projects/<slug:slug>/items/<int:item_id>/context/", context.of_item, name="api-context"),
    path("projects/<slug:slug>/items/<int:item_id>/situation/", situation.of_item, name="api-situation"),
    path("projects/<slug:slug>/items/<int:item_id>/timeline/", timelines.timeline, name="api-timeline"),
    path("projects/<slug:slug>/events/<int:event_id>/zones/", timelines.zones, name="api-zones"),
    path("projects/<slug:slug>/items/<int:item_id>/why/", why.of_item, name="api-why"),
    path("projects/<slug:slug>/places/", context.places, name="api-places"),
    path("projects/<slug:slug>/places/online/", online.places, name="api-places-online"),
]
