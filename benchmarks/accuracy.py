"""Scores `predict` on each IDRISI event, with no labels and after `train` on the event's own labels."""

import sys
import tempfile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.idrisi import Split, add_split_options, examples, install, make_parser, splits, suggestions
from benchmarks.installation import Installation
from learning.metrics import Matches, mean_post_f1, span_matches
from learning.protocol import Answer

ENGLISH_TARGETS = {"post F1 with no labels": 0.70, "post F1 after train": 0.85, "types after train": 0.90}


class Score(NamedTuple):
    post_f1: float
    spans: Matches
    typed: Matches


def score(installation: Installation, split: Split, output: Path) -> Score:
    installation.run("predict", split.event, split.test, "--output", output)
    both = zip(suggestions(output), examples(split.test), strict=True)
    return score_pairs([(ours.answer, gold.answer) for ours, gold in both])


def score_pairs(pairs: list[tuple[Answer, Answer]]) -> Score:
    spans, typed = (sum((span_matches(*pair, typed=typed) for pair in pairs), Matches()) for typed in (False, True))
    return Score(mean_post_f1(pairs) or 0, spans, typed)


def summarise(name: str, scores: list[Score]) -> tuple[float, float]:
    """Post F1 is a mean over events. The other figures are over all spans together."""
    spans, typed = sum((each.spans for each in scores), Matches()), sum((each.typed for each in scores), Matches())
    post_f1, types = fmean(each.post_f1 for each in scores), typed.matched / spans.matched
    print(
        f"{name}: post F1 {post_f1:.3f}; type right on {types:.1%} of {spans.matched:,} matched spans; "
        f"exact typed F1 {typed.f1:.3f}"
    )
    return post_f1, types


def main() -> None:
    parser = make_parser(__doc__)
    add_split_options(parser)
    parser.add_argument("--multi", action="store_true", help="use the model of a mixed-language project")
    chosen = parser.parse_args()
    language = "multi" if chosen.multi else chosen.language
    before, after = [], []
    with tempfile.TemporaryDirectory() as folder:
        installation, output = install(Path(folder), chosen.encoders), Path(folder, "predicted.jsonl")
        for split in splits(chosen.data, chosen.language, chosen.validation, Path(folder)):
            installation.run("create_project", split.event, "--kind", "mentions", "--language", language)
            before.append(score(installation, split, output))
            installation.run("import_posts", split.event, split.train)
            installation.run("train", split.event)
            after.append(score(installation, split, output))
            print(f"{split.event:32}{before[-1].post_f1:.3f} -> {after[-1].post_f1:.3f}", flush=True)
    figures = [summarise("No labels", before)[0], *summarise("After train", after)]
    missed = [name for (name, least), figure in zip(ENGLISH_TARGETS.items(), figures, strict=True) if figure < least]
    sys.exit(f"Under the target: {', '.join(missed)}." if missed and language == "en" else None)


if __name__ == "__main__":
    main()
