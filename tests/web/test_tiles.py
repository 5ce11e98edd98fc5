import pytest
from django.core.exceptions import ImproperlyConfigured

from annotate.site.tiles import read_tiles


@pytest.mark.parametrize(
    ("choice", "source"),
    [
        ("", ""),
        ("osm", "https://tile.openstreetmap.org"),
        ("https://{s}.tiles.example:8443/a/{z}/{x}/{-y}{r}.png?key=1", "https://*.tiles.example:8443"),
    ],
)
def test_the_policy_names_just_the_tile_host(choice, source):
    assert read_tiles(choice)[1] == source


@pytest.mark.parametrize(
    "choice",
    ["yes", "https://tiles.example/", "https://a.example; b/{z}/{x}/{y}", "https://a.example/{z}/{x}/{y}/{key}"],
)
def test_an_address_that_cannot_work_is_refused_by_name(choice):
    with pytest.raises(ImproperlyConfigured, match="CRISISMARK_TILES"):
        read_tiles(choice)
