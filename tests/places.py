"""Places for tests."""

from learning.links.matches import Match
from learning.links.place import make_place


def place(name, lat, lon, kind="CITY", source="geonames", **known):
    return make_place(id=f"{name}:{lat}:{lon}", name=name, type=kind, lat=lat, lon=lon, source=source, **known)


class Atlas:
    """A gazetteer that knows only exact names."""

    def __init__(self, *places):
        self.places = places

    def matches(self, text, near=(), limit=30):
        return [Match(one, 1, 1) for one in self.places if one["name"].lower() == text.lower()][:limit]

    def name_key(self, text):
        return text.lower()


def nominatim_result(**changes):
    return {
        "osm_type": "way",
        "osm_id": 42,
        "lat": "30.0300",
        "lon": "31.2300",
        "boundingbox": ["30.02", "30.04", "31.22", "31.24"],
        "display_name": "معهد الأورام, شارع كورنيش النيل, القاهرة, مصر",
        "category": "amenity",
        "type": "hospital",
        "place_rank": 30,
        "importance": 0.0001,
        "address": {"road": "شارع كورنيش النيل", "city": "القاهرة", "ISO3166-2-lvl4": "EG-C", "country_code": "eg"},
        "extratags": {"wikipedia": "en:National Cancer Institute (Egypt)"},
        **changes,
    }
