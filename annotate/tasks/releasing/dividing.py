"""Gives each of a release's gold posts its two splits."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from annotate.models import Release
from annotate.queries.media_groups import media_groups
from annotate.tasks.releasing.gathering import Gathered
from learning import copies
from learning.splits import DEV, TEST, UNSPLIT, at_random, by_time

RANDOM, TIME_BASED = "random", "timebased"


class Division(NamedTuple):
    splits: dict[str, list[int]]  # By setup. There is no time-based one if no post has a time.
    draws: list[float]  # The order of the random files.
    placed: dict[int, int]  # The `Placement`s that are new.
    silver: list[int]  # The silver posts that are released.
    grouped: int  # Gold posts that have a near-duplicate.
    straddling: int  # Groups whose posts were on different sides before they were found to be one.


def divide(release: Release, posts: Gathered, placements: Mapping[int, int]) -> Division:
    facts, gold = posts.facts, posts.facts[: posts.gold]
    media = media_groups(release.project)
    keys = (
        [each.place for each in facts],
        [each.fingerprint for each in facts],
        [media.get(each.key, 0) for each in facts],
    )
    pairs = np.concatenate([posts.texts.alike(), *(copies.equal(np.array(each, np.int64)) for each in keys)])
    groups = copies.groups(posts.gold, pairs).tolist()

    # A post with several labels counts under its rarest, which is the one that a split could go without.
    usage = Counter(code for each in gold for code in each.types)
    rarest = (min(each.types, key=lambda code: (usage[code], code), default="") for each in gold)
    strata = [((each.event, code), (each.event, None), (None, code)) for each, code in zip(gold, rarest, strict=True)]
    draws = np.random.default_rng(release.seed).random(len(facts)).tolist()
    random = at_random(groups, strata, draws, [placements.get(each.place) for each in gold])
    splits = {RANDOM: random}
    if any(each.time is not None for each in gold):
        splits[TIME_BASED] = by_time(groups, [each.event for each in gold], [each.time for each in gold])

    sides = defaultdict(set)
    for group, split in zip(groups, random, strict=True):
        if split != UNSPLIT:
            sides[group].add(split)
    return Division(
        splits,
        draws,
        {
            each.place: split
            for each, split in zip(gold, random, strict=True)
            if split != UNSPLIT and each.place not in placements
        },
        _harmless_silver(len(facts), pairs, random),
        sum(size for size in Counter(groups).values() if size > 1),
        sum(len(each) > 1 for each in sides.values()),
    )


def _harmless_silver(count: int, pairs: copies.Pairs, random: list[int]) -> list[int]:
    """Silver is for training, so a copy of a dev or test post would leak."""
    groups = copies.groups(count, pairs).tolist()
    judging = {group for group, split in zip(groups, random, strict=False) if split in (DEV, TEST)}
    return [post for post in range(len(random), count) if groups[post] not in judging]
