"""Words that describe a place without naming it, in their folded forms."""

from annotate.folding import fold


def _words(text: str) -> list[str]:
    return fold(text).split()


ABBREVIATIONS = {"ft": "fort", "mt": "mount", "mtn": "mountain", "pt": "point", "ste": "sainte", "rd": "road"}
ABBREVIATIONS |= {"ave": "avenue", "av": "avenue", "blvd": "boulevard", "bd": "boulevard", "hwy": "highway"}
ABBREVIATIONS |= {"ln": "lane", "pkwy": "parkway", "sq": "square", "cty": "county", "cnty": "county"}
ABBREVIATIONS |= {"dist": "district", "univ": "university", "hosp": "hospital", "intl": "international"}
ABBREVIATIONS |= {"ctr": "center", "centre": "center", "harbour": "harbor", "twp": "township", "bch": "beach"}
BEFORE_A_NAME = {"st": "saint", "n": "north", "s": "south", "e": "east", "w": "west"}
AFTER_A_NAME = {"st": "street", "dr": "drive", "co": "county", "is": "island", "rep": "republic"}

ARTICLES = frozenset(_words("the of al el ad ar as ash at az an ed er es ech et ez en de du des la le les l d del"))
ARABIC_PREFIXES = ("و", "ف", "ب", "ل", "وب", "ول", "فب")

_WIDE = "STAT PROV CNTY DIST"
_GENERIC = {
    "CTRY": "republic kingdom دولة جمهورية مملكة سلطنة",
    "STAT PROV": "state estado sheng 省 自治区 特别行政区",
    _WIDE: "province provincia governorate muhafazat mohafazat prefecture oblast department "
    "محافظة ولاية إقليم إمارة 州",
    "CNTY DIST": "county condado parish caza qada tehsil taluk xian قضاء مديرية لواء مقاطعة 县 縣",
    f"{_WIDE} NBHD CITY": "district region area division منطقة 区 區 地区",
    "CITY": "city town village township مدينة بلدة قرية 镇 鎮 乡 村",
    f"CITY {_WIDE}": "municipality municipio shi 市",
    "ISL": "island islands isle isla جزيرة جزر 岛",
    "NBHD": "neighborhood neighbourhood quartier colonia حي ضاحية",
    "ST": "street road avenue boulevard highway lane drive parkway rue calle avenida chemin شارع طريق 路 街",
    "NPOI": "river rio lake creek mount mountain nahr jabal wadi نهر وادي جبل بحيرة",
}
# Each word, with the types of place that it is said of.
GENERIC = {word: frozenset(types.split()) for types, words in _GENERIC.items() for word in _words(words)}
HAN_ENDINGS = tuple(sorted((word for word in GENERIC if word >= "\u4e00"), key=len, reverse=True))

# What a hashtag or a loose span adds to a name.
ASIDES = frozenset(
    _words(
        "flood floods flooding earthquake quake eq fire fires wildfire wildfires storm hurricane cyclone typhoon "
        "blast explosion relief strong help pray for save rain rains wx news in near "
        "north south east west northern southern eastern western central downtown greater coastal "
        "انفجار زلزال سيول أمطار حريق فيضانات في شمال جنوب شرق غرب وسط 地震 洪水 暴雨 台风"
    )
)
