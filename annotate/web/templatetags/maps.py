"""Loads Leaflet, and tells static/js/map/ what to draw on."""

from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static

register = template.Library()


@register.inclusion_tag("map/assets.html")
def map_assets() -> dict[str, Any]:
    outline = static("vendor/outline/world.json")
    return {"setup": {"outline": outline, "tiles": settings.TILES_URL, "credit": settings.TILES_CREDIT}}
