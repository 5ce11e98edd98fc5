"""Common nouns that say what sort of place a name is, such as the `County` of `Butte County`."""

from functools import lru_cache

from learning.mentions.place_names import fold

# English and Chinese put these after the name, and Arabic before it.
_BY_TYPE = {
    "STAT": "state ولاية",
    "PROV": "province governorate prefecture محافظة 省",
    "CNTY": "county parish 县",
    "DIST": "district taluk tehsil منطقة قضاء 区",
    "CITY": "city town village township مدينة قرية بلدة 市 镇 村",
    "ISL": "island islands isle cay keys جزيرة 岛",
    "NBHD": "neighborhood neighbourhood colony estates heights حي ضاحية",
    "ST": "street st road rd avenue ave highway hwy freeway boulevard blvd drive lane interstate شارع طريق 路 街",
    "NPOI": "river lake creek bay bayou mountain mountains mount valley canyon ocean sea gulf forest "
    "نهر وادي جبل بحيرة 河 江 湖 山",
    "HPOI": "airport hospital school college university church temple mosque bridge dam station center centre "
    "stadium hotel mall hall base port park museum مطار مستشفى مدرسة جامعة مسجد جسر نفق ميناء مرفأ معهد 站 桥",
}
_TYPES = {fold(word): code for code, words in _BY_TYPE.items() for word in words.split()}

# These narrow a place down, and are part of its name only where a list says so: `South Carolina`.
_POINTS = ("north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest")
DIRECTIONS = frozenset([*_POINTS, *(f"{point}ern" for point in _POINTS), "central", "coast", "coastal", "downtown"])
# What follows one of these is a storm, though it may share a town's name.
STORMS = frozenset(["hurricane", "storm", "cyclone", "typhoon", "depression"])


@lru_cache(maxsize=50_000)
def designated_type(word: str) -> str | None:
    """The code of the type that the word names, if it names one."""
    return _TYPES.get(fold(word)) or (_TYPES.get(fold(word[1:])) if leads(word) else None)


def leads(word: str) -> bool:
    """Whether a designator in this script comes before the name, where it may carry a one-letter preposition."""
    return "\u0600" <= word[:1] <= "\u06ff"
