"""What a mention's type is judged by."""

from collections.abc import Sequence
from math import log

import numpy as np

from learning.linear import Rows, hash_features
from learning.mentions.designators import designated_type
from learning.mentions.features import PostFeatures
from learning.mentions.place_names import Listed, fold, look_up

TYPE_BUCKETS = 1 << 14

# Log-odds before any label. A name on several lists takes each type's best, so `Mexico` is first of all a country.
_UNLISTED = {"CITY": 2.0, "HPOI": 0.5, "DIST": 0.5, "STAT": 0.5}
_LISTED = {
    Listed.CONTINENT: {"CONT": 7.0},
    Listed.COUNTRY: {"CTRY": 6.5},
    Listed.TERRITORY: {"ISL": 5.0, "CTRY": 4.0},
    Listed.STATE: {"STAT": 5.0, "PROV": 2.0},
    Listed.STATE_CODE: {"STAT": 5.0},
    Listed.LARGE_CITY: {"CITY": 4.5},
    Listed.REGION: {"STAT": 3.5, "PROV": 3.0},
    Listed.TOWN: {"CITY": 3.0},
    Listed.COUNTY: {"CNTY": 1.5, "DIST": 1.5},
}
_DESIGNATED = 4.0
_LISTS_WHEN_TUNED = 0.25
_RAREST = 0.002  # The least share that a fine-tuned encoder gives a type, even one that it has never met.


def type_rows(post: PostFeatures, first: int, stop: int, codes: Sequence[str], tuned: Sequence[str]) -> Rows:
    """One row, for the mention made of the words from `first` up to `stop`. `tuned` names `post.types`."""

    def word(index: int) -> str:
        return post.text[slice(*post.offsets[index])] if 0 <= index < len(post.offsets) else ""

    name = post.text[post.offsets[first, 0] : post.offsets[stop - 1, 1]]
    listed = look_up(name)
    odds = dict(_UNLISTED)
    for flag in listed:
        odds |= {code: max(value, odds.get(code, 0)) for code, value in _LISTED[flag].items()}
    # A region's name may hold such a noun and mean nothing by it: 江西 is no river.
    compound = stop - first > 1 and not listed & Listed.REGION
    designated = (designated_type(word(stop - 1)) or designated_type(word(first))) if compound else None
    if designated:
        odds[designated] = max(odds.get(designated, 0), _DESIGNATED)
    if tuned:
        shares = post.types[first:stop].sum(axis=0, dtype=np.float32)
        by_code = dict(zip(tuned, shares / max(shares.sum(), _RAREST), strict=True))
        odds = {code: _LISTS_WHEN_TUNED * odds.get(code, 0) + log(by_code.get(code, 0) + _RAREST) for code in codes}
    itself = f"name {fold(name)}"
    features = [
        *[itself] * 3,
        f"listed {listed.value}",
        f"designated {designated}",
        f"first {fold(word(first))}",
        f"last {fold(word(stop - 1))}",
        f"left {fold(word(first - 1))}",
        f"right {fold(word(stop))}",
    ]
    return Rows(
        np.rint(post.words.rows.dense[first:stop].mean(axis=0, keepdims=True) / 2).astype(np.int8),
        hash_features([features], TYPE_BUCKETS),
        np.array([[odds.get(code, 0) for code in codes]], np.float32),
    )
