import pytest

from learning.evacuation.movement import trace
from learning.evacuation.rule import judge
from learning.evacuation.suggestions import suggest
from learning.evacuation.timeline import Rules
from tests.tracks import SETTLED, timeline

OFFICE = [(-7 - 24 * days, 30) for days in (6, 7, 11, 12, 13)]


def verdict(posts, rules=None):
    rules = rules or Rules()
    return judge(posts, trace(posts, rules), rules)


def test_an_evacuee_has_a_reason_times_and_evidence():
    found = verdict(timeline(*SETTLED, (-30, 0), (-14, 38), (5, 38), (60, 38), (100, 0)))
    assert suggest(found, found.label, found.chance) == {
        "label": "evacuated",
        "confidence": 3,
        "left": "2012-10-29T09:30:00+00:00",
        "returned": "2012-11-03T03:30:00+00:00",
        "evidence": [6, 7, 8],
        "home": None,
        "reason": "38 km from home from 14 hours before onset until day 3, and back on day 5",
    }
    overruled = suggest(found, "sheltered", 0.5)
    assert (overruled["left"], overruled["returned"], overruled["evidence"]) == (None, None, [])
    assert overruled["reason"].startswith(f"{found.reason}. Even so")


@pytest.mark.parametrize(
    ("posts", "label", "reason"),
    [
        ([(2, 0), (30, 0)], "sheltered", "At home from 2 hours after onset until day 2"),
        ([(2, 0.4)], "sheltered", "Within 1 km of home 2 hours after onset"),
        ([(-2, 0), (1, 60), (3, 0)], "sheltered", "At home"),  # A stray check-in.
        ([(2, 0), (40, 4), (70, 0)], "sheltered", "At home"),  # An errand.
        ([*OFFICE, (2, 0), (40, 30), (64, 30)], "sheltered", "At home"),
        ([*OFFICE, (40, 30)], "unclear", "Seen only at usual places"),
        ([(2, 0), (30, 8), (55, 8)], "evacuated", "8 km from home from day 2 until day 3"),
        ([(-100, 400), (2, 400), (90, 0)], "unclear", "Already 400 km from home 4 days before onset"),
        ([(2, None), (200, 0)], "unclear", "No usable position"),
    ],
)
def test_the_rule_tells_leaving_from_what_looks_like_it(posts, label, reason):
    found = verdict(timeline(*SETTLED, *posts))
    assert (found.label, found.reason[: len(reason)]) == (label, reason)


def test_how_far_is_away_is_a_setting():
    posts = timeline(*SETTLED, (-2, 0.6), (10, 0.6))
    assert verdict(posts).label == "sheltered"
    assert verdict(posts, Rules(away_km=0.3)).reason.startswith("600 m from home")


def test_with_no_home_or_no_onset_the_reason_says_so():
    found = verdict(timeline((-200, 0), (-150, 0.5), (-100, 0), (0, 80), (20, 80)))
    assert found.label == "evacuated"
    assert found.reason.startswith("No home was found. 80 km from the earlier posts")
    assert verdict(timeline()).reason.startswith("No home was found")
    assert "no onset" in verdict(timeline(*SETTLED)._replace(onset=None)).reason
