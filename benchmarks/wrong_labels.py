"""Corrupts 5% of IDRISI's decisions, and sees how many the search for wrong labels ranks in its top 10%.

Each event is a project of its own. The ranking's weights were chosen on `CHOSEN_ON`, and the other events are reported.
Also ranks, in the uncorrupted data, the posts with a mention that IDRISI's authors later dropped.
"""

import csv
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from annotate.formats.reading import read_posts
from annotate.kinds.mentions.doubts import Doubter
from annotate.kinds.mentions.learner import default_encoder
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.kinds.mentions.spans import tidy
from annotate.kinds.scrutiny import Case
from annotate.tasks.suspicion import findings
from benchmarks.idrisi import CODES, make_parser
from inference.encoder import Encoder
from learning import copies
from learning.mentions.tagger import MentionLearner
from learning.mentions.words import Role, split_words

CHOSEN_ON = ("california_wildfires_2018", "hurricane_florence_2018", "kerala_floods_2018")
MISTAKES = ("dropped", "added", "edges", "type")  # Equally many of each.
CORRUPTED, TOP = 0.05, 0.10
Spans = list[dict[str, Any]]


def mistaken(mistake: str, text: str, spans: Spans, types: Sequence[str], random: Random) -> Spans | None:
    """None if the post leaves no room for that mistake. New types are drawn as often as the event has them."""
    words = [word for word in split_words(text) if word.role not in (Role.PUNCTUATION, Role.ADDRESS)]
    free = [word for word in words if not any(word.start < one["end"] and one["start"] < word.end for one in spans)]

    def span(start: int, end: int, code: str) -> dict[str, Any]:
        return {"start": start, "end": end, "text": text[start:end], "type": code}

    if mistake == "added":
        # People take capitalised words for places.
        likely = [word for word in free if len(word.text) > 2 and not word.text[0].islower() and word.text.isalpha()]
        if not likely:
            return None
        word = random.choice(likely)
        return [*spans, span(word.start, word.end, random.choice(types))]
    if not spans:
        return None
    one = random.choice(spans)
    start, end, rest = one["start"], one["end"], [other for other in spans if other is not one]
    if mistake == "dropped":
        return rest
    if mistake == "type":
        return [*rest, span(start, end, random.choice([code for code in types if code != one["type"]]))]
    inner = [word for word in words if start <= word.start and word.end <= end]
    edges = [(word.start, end) for word in free if word.end <= start and not text[word.end : start].strip()]
    edges += [(start, word.end) for word in free if word.start >= end and not text[end : word.start].strip()]
    if len(inner) > 1:
        edges += [(inner[1].start, end), (start, inner[-2].end)]
    return [*rest, span(*random.choice(edges), one["type"])] if edges else None


def corrupted(cases: Sequence[Case], random: Random) -> tuple[list[Case], dict[int, str]]:
    """All the cases, and the mistake in each item that has one."""
    types = [span["type"] for case in cases for span in case.answer["spans"]]
    changed, mistakes = {}, dict[int, str]()
    while len(mistakes) < round(CORRUPTED * len(cases)):
        case, mistake = random.choice(cases), MISTAKES[len(mistakes) % len(MISTAKES)]
        spans = mistaken(mistake, case.question, tidy(case.answer)["spans"], types, random)
        if spans is not None and case.item not in mistakes:
            changed[case.item], mistakes[case.item] = case._replace(answer=tidy({"spans": spans})), mistake
    return [changed.get(case.item, case) for case in cases], mistakes


def cases_of(folder: Path) -> list[Case]:
    """A case's item is its post's id."""
    posts = list(read_posts(folder / "train.jsonl", "mentions", IDRISI_TYPES))
    texts = copies.Texts()
    for post in posts:
        texts.add(post.text)
    groups = copies.groups(len(posts), texts.alike()).tolist()
    return [
        Case(int(post.external_id), folder.name, group, post.text, post.answer or {})
        for post, group in zip(posts, groups, strict=True)
    ]


def top(cases: Sequence[Case], features: Mapping[int, Any], new_learner: Callable[[], MentionLearner]) -> set[int]:
    doubter = Doubter(cases, {code: code for code in CODES})
    ranked = sorted(findings(cases, features, new_learner, doubter), key=lambda one: -one.strength)
    return {one.case.item for one in ranked[: round(TOP * len(cases))]}


def dropped_mentions(data: Path, cases: Iterable[Case]) -> dict[int, str]:
    """The reason, for each case that still marks a dropped mention."""
    with (data / "idrisi/dropped-mentions.csv").open(encoding="utf-8", newline="") as file:
        rows = {(row["tweet_id"], row["mention"].casefold()): row["reason"] for row in csv.DictReader(file)}
    marked = ((case.item, span["text"].casefold()) for case in cases for span in case.answer["spans"])
    return {item: rows[str(item), text] for item, text in marked if (str(item), text) in rows}


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--language", default="en", choices=["en", "ar"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--events", nargs="+", help="by default, all that the weights were not chosen on")
    options = parser.parse_args()
    tallies: dict[str, Counter[bool]] = defaultdict(Counter)
    with TemporaryDirectory() as scratch:
        encoder = Encoder(default_encoder(options.language), options.encoders or Path(scratch))
        new_learner = partial(MentionLearner, encoder, CODES)
        for folder in sorted((options.data / "idrisi/lmr" / options.language).glob("*/")):
            if folder.name not in options.events if options.events else folder.name in CHOSEN_ON:
                continue
            cases, learner, began = cases_of(folder), new_learner(), time.process_time()
            features = {case.item: learner.encode(case.question) for case in cases}
            wrong, mistakes = corrupted(cases, Random(f"{options.seed} {folder.name}"))
            found = top(wrong, features, new_learner)
            pace = len(cases) / (time.process_time() - began)
            print(f"{folder.name:32}{len(found & {*mistakes}):3} of {len(mistakes)}, {pace:.0f} posts a core-second")
            for item, mistake in mistakes.items():
                for name in ("corrupted", f"corrupted: {mistake}"):
                    tallies[name][item in found] += 1
            if dropped := dropped_mentions(options.data, cases):
                found = top(cases, features, new_learner)
                for item, reason in dropped.items():
                    for name in ("dropped by the authors", f"dropped by the authors: {reason}"):
                        tallies[name][item in found] += 1
    for name, tally in sorted(tallies.items()):
        print(f"{name:36}{tally[True]:4} of {tally.total():4} in the top 10%: {tally[True] / tally.total():.1%}")


if __name__ == "__main__":
    main()
