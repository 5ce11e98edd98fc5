"""Gives a place from a file the country, region and address that the file leaves out."""

from functools import cache, lru_cache

from django.conf import settings

from annotate.formats.places.entries import Entry, one_line
from annotate.queries.gazetteer import builtin
from learning.links.place import RUNGS, Place

_PART_NAMES = {"CNTY": "county", "DIST": "county", "CITY": "city", "ST": "street", "HPOI": "poi", "NPOI": "poi"}


class Surroundings:
    """Goes by GeoNames codes where there are some. Otherwise by the nearest town, which may be over a border."""

    def __init__(self) -> None:
        builtin.prepare(settings.GAZETTEER_CACHE)
        index = builtin.BuiltIn(builtin.index_path(settings.GAZETTEER_CACHE))
        self._coded = cache(index.coded)
        self._nearest_town = lru_cache(maxsize=100_000)(index.nearest_town)

    def situate(self, entry: Entry) -> Entry:
        place = entry.place
        if around := self._around(entry):
            levels = around["address"].split(", ")
            if around["type"] == "CITY" and RUNGS[place["type"]] <= RUNGS["CITY"]:
                del levels[0]
            # A region's address has one level after its name, a district's two, and so on down.
            kept = levels[::-1][: max(0, RUNGS[place["type"]] - 1)][::-1]
            given = place["address"].split(", ")
            place["address"] = one_line(*given, *(level for level in kept if level not in given[1:]))
            if place["type"] != "CONT":
                place["country_code"] = place["country_code"] or around["country_code"]
            if RUNGS[place["type"]] > RUNGS["CTRY"]:
                place["region"] = place["region"] or around["region"]
            outer = {"county": RUNGS["CNTY"], "city": RUNGS["CITY"]}
            inherited = {part: name for part, name in around["parts"].items() if outer[part] < RUNGS[place["type"]]}
            place["parts"] = inherited | place["parts"]
        if place["type"] in _PART_NAMES:
            place["parts"][_PART_NAMES[place["type"]]] = place["name"]
        return entry

    def _around(self, entry: Entry) -> Place | None:
        place = entry.place
        if entry.within:
            return next(filter(None, map(self._coded, entry.within)), None)
        return self._nearest_town((round(place["lat"], 2), round(place["lon"], 2)), place["country_code"])
