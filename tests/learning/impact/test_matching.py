import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.impact.lexicons import LEXICONS
from learning.impact.matching import LexiconError, Matcher, level_of

MATCHER = Matcher(LEXICONS.values())
TEXTS = {
    1: """no cracks|The bridge hasn’t collapsed|No deaths, injuries or damage|no one in my family was hurt|Deaths: 0
        |no cracks or collapsed walls|Damage was not reported|I didn't feel the shaking|no signs of any damage
        |无裂缝|没有裂缝|未见裂缝|没有倒塌|房子沒有倒塌|暂无人员伤亡和房屋倒塌|未发现裂缝、倒塌|裂缝倒是没有|没有人员受伤""",
    2: """slight cracks|SLIGHTLY CRACKED|minor injuries|no major damage|It wouldn't stop shaking|the cracks are small
        |轻微裂缝|轻微的裂缝|细微裂缝|轻度裂缝|吓死我了，一直在晃|不停地摇""",
    3: """cracks|The wall is cracking|No deaths, cracks everywhere|no power and cracks in the wall|#damage
        |裂缝|不少裂缝|没有倒塌，只有裂缝|没有倒塌 墙上有裂缝""",
    4: """no cracks here, but the school collapsed|no cracks here but the school collapsed|oh no school collapsed
        |Not only cracks: it collapsed|not only collapsed|I can't believe it collapsed|no fewer than 20 dead
        |We can't reach the collapsed school|no survivors|two people died
        |这里没有裂缝，但是学校倒塌了|没有裂缝但学校塌了|没想到房子塌了|无数房屋倒塌|不仅倒塌|3人不幸遇难""",
    None: "several crackers|the deadline|@collapse https://example.org/collapse|my phone died|not normal|笑死了|",
}


@pytest.mark.parametrize("level", TEXTS)
def test_a_post_takes_its_highest_level_that_is_not_negated(level):
    found = {text.strip(): level_of(MATCHER.matches(text.strip())) for text in TEXTS[level].split("|")}
    assert found == dict.fromkeys(found, level)


def test_the_papers_rule_takes_the_lowest():
    assert level_of(MATCHER.matches("no cracks here, but the school collapsed"), "lowest") == 1
    assert level_of(MATCHER.matches("楼在晃，学校倒塌了"), "lowest") == 2


def test_the_longer_of_two_overlapping_terms_stands_though_it_starts_later():
    matcher = Matcher([{"4": ["red wall"], "2": ["wall paint peeled"]}])
    assert matcher.matches("🌊 red wall paint peeling") == [(6, 24, 2, False)]


@given(st.lists(st.sampled_from(["no", "slight", "cracks", "İ", "🌊", "没有", "裂缝", "的", ",", "or", " ", "\n"])))
def test_matches_are_in_order_and_quote_their_terms(parts):
    text, done = " ".join(parts), 0
    for match in MATCHER.matches(text):
        assert done <= match.start < match.end
        assert text[match.start : match.end].split()[-1] in ("slight", "cracks", "裂缝")
        done = match.end


@pytest.mark.parametrize("term", ["a/b/c/d " * 16, "word " * 17, "/", "x" * 1001])
def test_a_term_that_would_cost_too_much_or_match_nothing_is_refused(term):
    with pytest.raises(LexiconError):
        Matcher([{"1": [term]}])
