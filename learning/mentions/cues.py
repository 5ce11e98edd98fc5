"""What is known about each word before any label, and the log-odds that this is worth."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from learning.mentions.designators import DIRECTIONS, STORMS, designated_type, leads
from learning.mentions.place_names import Listed, Match, fold
from learning.mentions.reading import FAMOUS
from learning.mentions.words import Role, Word
from learning.protocol import Floats

Cues = dict[str, NDArray[Any]]

# Round numbers that encode the default guideline. They are where a head starts, and labels overrule them.
# Whether a word is part of a mention:
INSIDE_WITH_TAGGER = {
    "always": -0.8,
    "place_odds": 2.4,
    "famous": 3.5,
    "famous_in_lower_case": 4,
    "famous_hashtag": 2,
    "state_code": 1.5,
    "large_city": 1.5,
    "large_city_in_lower_case": 1,
    "lesser": 0.7,
    "long_name": 1,
    "whole_hashtag": 1,
    "part_of_slogan": -6,
    "unlisted_compound": -2,
    "direction": -4,
    "storm_name": -4,
    "ends_name": 1.5,
    "bare_designator": -2,
    "punctuation": -1,
}
INSIDE_WITHOUT_TAGGER = {
    "always": -5,
    "famous": 7,
    "famous_in_lower_case": 4,
    "state_code": 4.5,
    "large_city": 6,
    "large_city_in_lower_case": 2,
    "lesser": 2.5,
    "long_name": 3,
    "whole_hashtag": 1,
    "part_of_slogan": -5,
    "ends_name": 2,
    "starts_name": 3,
    "starts_listed_name": 3,
    "follows_designator": 3,
    "punctuation": -1,
}
# Whether a word of a mention continues the mention before it:
JOINED: dict[str, float] = {
    "always": 1,
    "tagged_as_first": -2,
    "tagged_as_later": 2,
    "continues_name": 8,
    "name_after_name": -4,
    "starts_famous": -3,
    "ends_name": 3,
    "after_direction": 6,
    "follows_designator": 10,
    "within_hashtag": 2,
    "edge_of_hashtag": -6,
    "separated": -8,
}

# The same two questions, where the encoder was fine-tuned on mentions. It counts for half, because it is too sure of
# the posts that it has learned, and the head would learn nothing from those. It has weighed the name lists already.
INSIDE_WHEN_TUNED = {"always": 0.15, "tuned_odds": 2}
JOINED_WHEN_TUNED = {name: 0.15 * worth for name, worth in JOINED.items()} | {"tuned_later_odds": 2}

_PLACE_TAGS = ("LOC", "GPE", "FAC", "LOCATION")
_SUREST = 9
_SEPARATORS = frozenset(',;:/|&()[]!?"“”،؛؟，。、；：！？')


def log_odds(cues: Cues, worth: Mapping[str, float]) -> Floats:
    return (np.array(list(worth.values())) @ np.array([cues[name] for name in worth])).astype(np.float32)


def place_columns(tags: Sequence[str]) -> list[int]:
    """Which of a tagger's tags mean a place."""
    return _columns(tags, _PLACE_TAGS)


class Spelt(NamedTuple):
    """What is known of a post's words whatever the encoder says."""

    spelling: Cues
    listing: Cues
    designator: NDArray[np.bool_]
    leading: NDArray[np.bool_]  # Of the designators, those that come before a name.
    direction: NDArray[np.bool_]
    storm: NDArray[np.bool_]
    compounds: list[slice]  # The hashtags of several parts that are no listed name.


def spelt_cues(words: Sequence[Word], names: Sequence[Match]) -> Spelt:
    spelling = _spelling(words)
    listing = _listing(spelling, names)
    designator = np.array([designated_type(word.text) is not None for word in words])
    leading = designator & np.array([leads(word.text) for word in words])
    direction = np.array([fold(word.text) in DIRECTIONS for word in words]) & ~listing["long_name"]
    storm = np.array([fold(word.text) in STORMS for word in words])
    return Spelt(spelling, listing, designator, leading, direction, storm, list(_compounds(words, names)))


def find_cues(spelt: Spelt, tags: Sequence[str], tagged: Floats) -> Cues:
    """Columns of about unit size. `tagged` holds each word's probability of each of the encoder's `tags`."""
    spelling, listing, designator, leading, direction, storm, compounds = spelt
    cues = spelling | _tagging(tags, tagged) | listing
    in_name = (cues["place"] > 0.5) | cues["listed"]
    entity = in_name | (cues["entity"] > 0.5)
    compound, slogan = np.zeros((2, len(tagged)), bool)
    for parts in compounds:
        # A slogan says more than a name: `#KeralaFloods`.
        compound[parts], slogan[parts] = True, cues["place"][parts].min() < 0.5
    return cues | {
        "part_of_slogan": slogan,
        "unlisted_compound": compound & ~slogan,
        "storm_name": before(storm) & ~cues["famous"],
        "after_direction": before(direction),
        "place_in_slogan": slogan & in_name,
        "unlisted_place": cues["place"] * ~cues["listed"],
        "direction": direction,
        "starts_name": leading,
        "starts_listed_name": leading & after(in_name),
        "ends_name": designator & ~leading & before(in_name) & ~cues["lower_case"],
        "bare_designator": designator & ~before(entity) & ~after(entity),
        "follows_designator": before(leading) & ~cues["punctuation"],
    }


def tuned_cues(edges: Floats) -> Cues:
    """From each word's probabilities of being outside a mention, its first word, and a later one."""
    outside, first, later = np.log(edges.T + 1e-6)
    return {
        "tuned_odds": (np.logaddexp(first, later) - outside).clip(-_SUREST, _SUREST) / 4,
        "tuned_later_odds": (later - first).clip(-_SUREST, _SUREST) / 4,
    }


def before(column: NDArray[Any]) -> NDArray[Any]:
    """Each word's previous word's value."""
    return np.concatenate([np.zeros(1, column.dtype), column[:-1]])


def after(column: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([column[1:], np.zeros(1, column.dtype)])


def _spelling(words: Sequence[Word]) -> Cues:
    roles = np.array([int(word.role) for word in words])
    within = (roles == Role.HASHTAG_MIDDLE) | (roles == Role.HASHTAG_END)
    hashtag = (roles != Role.PLAIN) & (roles != Role.PUNCTUATION)
    separator = np.array([word.text in _SEPARATORS for word in words])
    return {
        "always": np.ones(len(words)),
        "lower_case": np.array([word.text[0].islower() for word in words]),
        "upper_case": np.array([word.text.isupper() for word in words]),
        "title_case": np.array([word.text.istitle() for word in words]),
        "punctuation": roles == Role.PUNCTUATION,
        "hashtag": hashtag,
        "whole_hashtag": roles == Role.WHOLE_HASHTAG,
        "within_hashtag": within,
        "edge_of_hashtag": (hashtag | before(hashtag)) & ~within,
        "separated": separator | before(separator),
    }


def _tagging(tags: Sequence[str], tagged: Floats) -> Cues:
    def share(columns: list[int]) -> Floats:
        return tagged[:, columns].sum(axis=1)

    place = share(place_columns(tags))
    entity = share([column for column, tag in enumerate(tags) if tag != "O"])
    later = share([column for column, tag in enumerate(tags) if tag.startswith(("I-", "E-", "L-"))])
    return {
        "place": place,
        "place_odds": logit(np.clip(place, 3e-4, 0.98)) / 4 * bool(tags),
        "organisation": share(_columns(tags, ["ORG"])),
        "person": share(_columns(tags, ["PER", "PERSON"])),
        "entity": entity,
        "after_place": before(place),
        "before_place": after(place),
        "after_entity": before(entity) * entity,
        "before_entity": after(entity) * entity,
        "tagged_as_first": entity - later,
        "tagged_as_later": later,
    }


def _columns(tags: Sequence[str], kinds: Sequence[str]) -> list[int]:
    return [column for column, tag in enumerate(tags) if tag.rpartition("-")[2].upper() in kinds]


def _listing(spelling: Cues, names: Sequence[Match]) -> Cues:
    lists = np.zeros(len(spelling["always"]), int)
    continues = np.zeros(len(lists), bool)
    for name in names:
        lists[name.first : name.stop] = name.listed
        continues[name.first + 1 : name.stop] = True
    # Hashtags are often typed in lower case, and scripts without case give no sign either way.
    named = ~spelling["lower_case"] | spelling["hashtag"]
    famous = (lists & int(FAMOUS)) > 0
    code = lists == int(Listed.STATE_CODE)
    large = ((lists & int(Listed.LARGE_CITY)) > 0) & ~famous
    listed = (lists > 0) & (named | famous)
    starts = listed & ~continues
    return {
        "listed": listed,
        "famous": famous & named,
        "famous_in_lower_case": famous & ~named,
        "famous_hashtag": famous & spelling["whole_hashtag"],
        "state_code": code,
        "large_city": large & named,
        "large_city_in_lower_case": large & ~named,
        "lesser": listed & ~(famous | code | large),
        "long_name": listed & (continues | after(continues)),
        "continues_name": continues,
        "name_after_name": starts & before(listed),
        "starts_famous": starts & (famous | code),
    }


def _compounds(words: Sequence[Word], names: Sequence[Match]) -> Iterator[slice]:
    listed = {(name.first, name.stop) for name in names}
    first = 0
    for index, word in enumerate(words):
        if word.role == Role.HASHTAG_START:
            first = index
        elif word.role == Role.HASHTAG_END and (first, index + 1) not in listed:
            yield slice(first, index + 1)
