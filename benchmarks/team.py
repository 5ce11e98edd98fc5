"""Compares ways of sharing work in a simulated team, on real IDRISI events. docs/measurements.md gives the method."""

import argparse
from collections import Counter
from pathlib import Path

from django.db import connection

from benchmarks.scratch import open_scratch_home

ROOT = Path(__file__).resolve().parents[1]
# The presets were tuned on others: Kerala, Florence and Pakistan.
EVENTS = ["en/cyclone_idai_2019", "en/midwestern_us_floods_2019", "en/hurricane_matthew_2016"]
COLUMNS = "Event | Rules | F1 | Typed F1 | Answers a post | Gold | Adjudicated | Bad flagged | Decent flagged"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--events", nargs="+", default=EVENTS, help="folders under idrisi/lmr")
    parser.add_argument("--rules", nargs="+", default=["three-way", "three-way+gold", "lean"], help="or idrisi")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--encoders", type=Path, default=ROOT / ".pytest_cache" / "encoders", help="kept between runs")
    options = parser.parse_args()
    with open_scratch_home(encoders=options.encoders):
        # Nothing here is timed, or needs to outlive a crash.
        connection.cursor().execute("PRAGMA synchronous=OFF")
        compare(options.data / "idrisi" / "lmr", options.events, options.rules, options.seeds)


def compare(folder: Path, events: list[str], rules: list[str], seeds: list[int]) -> None:
    from benchmarks.team_trial import RULES, prepare, trial  # Models cannot be imported before Django has started.

    totals: dict[str, Counter[str]] = {name: Counter() for name in rules}
    print(f"| {COLUMNS} |\n|{'---|' * (COLUMNS.count('|') + 1)}")
    for event in events:
        material = prepare(folder / event)
        for name in rules:
            counts = sum((trial(material, RULES[name], seed) for seed in seeds), Counter[str]())
            totals[name] += counts
            print(row(event, name, counts), flush=True)
    for name, counts in totals.items():
        print(row("All", name, counts))
    print(
        f"\nThe suggestions alone: F1 {_f1(counts, 'suggestion', 'exact')}, typed {_f1(counts, 'suggestion', 'same')}."
    )


def row(event: str, rules: str, counts: Counter[str]) -> str:
    from benchmarks.simulated_annotators import BAD, DECENT

    cells = [
        event,
        rules,
        _f1(counts, "decision", "exact"),
        _f1(counts, "decision", "same"),
        *(f"{counts[name] / counts['items']:.2f}" for name in ("answers", "checks", "adjudications")),
        f"{counts['bad_flagged']} of {len(BAD) * counts['trials']}",
        f"{counts['decent_flagged']} of {len(DECENT) * counts['trials']}",
    ]
    return f"| {' | '.join(cells)} |"


def _f1(counts: Counter[str], of: str, match: str) -> str:
    return f"{counts[f'{of}_{match}'] / counts[f'{of}_units']:.3f}"


if __name__ == "__main__":
    main()
