"""Loads Leaflet, and tells static/js/map/ what to draw on."""

from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static

register = template.Library()


@register.inclusion_tag("map/assets.html", takes_context=True)
def map_assets(context: template.Context) -> dict[str, Any]:
    tiles = settings.TILES_URL if context["project"].street_tiles else ""
    outline = static("vendor/outline/world.json")
    return {"setup": {"outline": outline, "tiles": tiles, "credit": settings.TILES_CREDIT}}
