"""Measures the link ranker on IDRISI-D, with no labels and after `train`, pooled over events."""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from annotate.formats.places.nominatim import entry_of
from annotate.kinds.mentions.presets import IDRISI_TYPES
from benchmarks.scratch import new_project, open_scratch_home
from learning.links.evaluation import CUTOFFS, DISTANCES_KM, LEVELS, Scores, score
from learning.links.matches import Places
from learning.links.mention import Mention, Suggestion, mentions_of
from learning.links.place import Place, right_place
from learning.links.ranker import Ranker

_CODES = {label["name"]: label["code"] for label in IDRISI_TYPES}
_FOLDS = 5
_SETTINGS = ("unlabelled", "pooled", "apart", "effort")
_OFFERED_FROM = 0.9  # Confidence.


class Linked(NamedTuple):
    mention: Mention
    gold: Place
    result: Any  # As Nominatim gave it.


class Split(NamedTuple):
    train: list[Linked]
    test: list[Linked]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--languages", nargs="+", default=["en", "ar"], choices=["en", "ar"])
    parser.add_argument(
        "--settings",
        nargs="+",
        default=_SETTINGS,
        choices=_SETTINGS,
        help="no labels; all events in one project; a project for each event; the decisions that train takes",
    )
    parser.add_argument(
        "--validation",
        type=int,
        choices=range(_FOLDS),
        help="score on this fifth of train, and not on dev; use it for every choice about the model",
    )
    parser.add_argument("--reranker", metavar="MODEL", help="also train this transformer, in the pooled setting")
    parser.add_argument("--errors", action="store_true", help="list the wrong answers")
    parser.add_argument("--cache", type=Path, help="a built-in index to reuse")
    options = parser.parse_args()
    threadpool_limits(1)  # As in a worker.
    with open_scratch_home(options.cache):
        for language in options.languages:
            splits = list(_splits(options.data / "idrisi/lmd" / language, options.validation))
            if not splits:
                sys.exit(f"There are no IDRISI-D events under {options.data}.")
            for setting in options.settings:
                if setting == "effort":
                    _effort(f"{language}-{setting}", [one for split in splits for one in split.train])
                else:
                    _measure(f"{language}-{setting}", setting, splits, options)


def _splits(folder: Path, validation: int | None) -> Iterator[Split]:
    trains = {event: _posts(event / "train.jsonl") for event in sorted(folder.glob("*/"))}
    tests = {}
    for event, train in trains.items():
        if validation is None:
            tests[event] = _posts(event / "dev.jsonl")
        else:
            tests[event] = train[validation::_FOLDS]
            del train[validation::_FOLDS]
    seen = {post["tweet_id"] for train in trains.values() for post in train}
    for event, train in trains.items():
        unseen = [post for post in tests[event] if post["tweet_id"] not in seen]
        yield Split(_linked(event.name, train), _linked(event.name, unseen))


def _posts(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _linked(event: str, posts: Sequence[Any]) -> list[Linked]:
    linked = []
    for post in posts:
        spans = post["location_mentions"]
        mentions = mentions_of(event, post["text"], [(span["text"], _CODES[span["type"]]) for span in spans])
        for mention, span in zip(mentions, spans, strict=True):
            linked.append(Linked(mention, entry_of(span["osm_json"]).place, span["osm_json"]))
    return linked


def _measure(title: str, setting: str, splits: Sequence[Split], options: argparse.Namespace) -> None:
    if setting == "pooled":
        splits = [Split([one for split in splits for one in split.train], [one for s in splits for one in s.test])]
    suggestions, slowest = [], 0.0
    for number, split in enumerate(splits):
        ranker, places = _taught(f"{title}-{number}", [] if setting == "unlabelled" else split.train)
        started = time.process_time()
        ranker.fit()
        slowest = max(slowest, time.process_time() - started)
        ranker.observe(one.mention for one in split.test)
        suggestions += [ranker.suggest(one.mention) for one in split.test]
    tests = [one for split in splits for one in split.test]
    _report(f"{title}, slowest fit {slowest:.2f} core-seconds", tests, suggestions, options.errors)
    if options.reranker and setting == "pooled":
        _rerank(title, options.reranker, splits[0], places, suggestions)


def _taught(slug: str, train: Sequence[Linked]) -> tuple[Ranker, Places]:
    """As an import leaves a project: its places in the gazetteer, and its links taught in order."""
    from annotate.actions.gazetteer import add_linked_places
    from annotate.queries.access import OPERATOR
    from annotate.queries.gazetteer.search import Gazetteer

    project = new_project(slug)
    add_linked_places(OPERATOR, project, ((one.result, one.mention.text) for one in train))
    places = Gazetteer(project)
    ranker = Ranker(places)
    ranker.observe(one.mention for one in train)
    for key, one in enumerate(train):
        ranker.teach(key, one.mention, one.gold)
    return ranker, places


def _effort(title: str, train: Sequence[Linked]) -> None:
    """A faultless person links each new name, and each later mention of it that the ranker doubts."""
    ranker, _ = _taught(title, [])
    ranker.observe(one.mention for one in train)
    decisions = right = 0
    for key, one in enumerate(train):
        offer = ranker.suggest(one.mention) if ranker.is_linked(one.mention) else None
        if offer and offer.confidence >= _OFFERED_FROM:
            right += right_place(offer.place, one.gold, one.mention.type)
            continue
        ranker.teach(key, one.mention, one.gold)
        decisions, right = decisions + 1, right + 1
        if decisions % 10 == 0:
            ranker.fit()
    print(f"\n{title}: {decisions / len(train):.3f} decisions a mention, {right / len(train):.3f} on the right place")


def _rerank(title: str, model: str, split: Split, places: Places, suggestions: Sequence[Suggestion]) -> None:
    from inference.reranker import Reranker, blend, training_pairs

    started = time.process_time()
    reranker = Reranker(model)
    reranker.fit(training_pairs([(one.mention, one.gold) for one in split.train], places))
    print(f"Trained {model} in {(time.process_time() - started) / 60:.1f} core-minutes.")
    scored = [(one.mention, s, reranker.scores(one.mention, s)) for one, s in zip(split.test, suggestions, strict=True)]
    for name, share in (("reranker alone", 1), ("ranker and reranker", 0.5)):
        reranked = [blend(mention, suggestion, scores, share) for mention, suggestion, scores in scored]
        _report(f"{title}, {name}", split.test, reranked, errors=False)


def _report(title: str, tests: Sequence[Linked], suggestions: Sequence[Suggestion], errors: bool) -> None:
    scores, wrong, firsts = Scores(), Counter[str](), []
    for one, suggestion in zip(tests, suggestions, strict=True):
        ranked = [candidate.place for candidate in suggestion.candidates]
        scores += score(ranked, one.gold, one.mention.type, abstains=suggestion.abstains)
        firsts.append(bool(ranked) and right_place(ranked[0], one.gold, one.mention.type))
        if not right_place(suggestion.place, one.gold, one.mention.type):
            found = f"{ranked[0]['address'][:50]} ({ranked[0]['type']})" if ranked else "nothing"
            mention = f"{one.mention.event[:12]}: {one.mention.text} ({one.mention.type})"
            wrong[f"{mention} is {one.gold['address'][:40]}, not {found} {suggestion.confidence:.1f}"] += 1

    def shown(*names: str) -> str:
        return " / ".join("-" if (mean := scores.mean(name)) is None else f"{mean:.3f}" for name in names)

    right, confidence = np.array(firsts), np.array([suggestion.confidence for suggestion in suggestions])
    bins = np.minimum(confidence * 10, 9).astype(int)
    miscalibration = np.abs(np.bincount(bins, right - confidence)).sum() / len(right)
    sure = confidence >= 0.9
    print(f"\n{title}: {len(tests):,} mentions, {scores.counts['right/fine']} of them fine-grained")
    print(f"  right place {shown('right')}; coarse / fine {shown('right/coarse', 'right/fine')}")
    print(f"  within {DISTANCES_KM} km {shown(*(f'km/{km}' for km in DISTANCES_KM))}")
    print(f"  calibration error {miscalibration:.3f}; abstains on {np.mean([s.abstains for s in suggestions]):.3f}")
    print(f"  confidence of 0.9 or more on {sure.mean():.3f}, right on {right[sure].mean():.3f} of those")
    for level in ("", *(f"/{level}" for level in LEVELS)):
        name = level[1:] or "right place"
        print(f"  MRR@{CUTOFFS} {name:12}{shown(*(f'mrr@{cutoff}{level}' for cutoff in CUTOFFS))}", flush=True)
    for line, count in wrong.most_common() if errors else ():
        print(f"{count:4} {line}")


if __name__ == "__main__":
    main()
