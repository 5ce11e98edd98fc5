"""Measures search: its recall on Lebanon and Monaco, and its latency as a project's gazetteer grows tenfold."""

import argparse
import os
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from annotate.formats.places.entries import Entry
from annotate.formats.places.reading import open_places
from benchmarks.scratch import new_project, open_scratch_home
from learning.links.place import Point, point_of, same_place

_SYLLABLES = [a + b for a in [*"bdfghjklmnprstvwyz", "ch", "sh", "br", "st", ""] for b in [*"aeiou", "an", "or", "el"]]
_FEATURES = [("", "P\tPPL")] * 6 + [(" Street", "R\tST"), (" River", "H\tSTM"), (" School", "S\tSCH")]
_QUERIES = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--sizes", type=int, nargs="*", default=[250_000, 2_500_000], help="none skips latency")
    parser.add_argument("--cache", type=Path, help="a built-in index to reuse; by default one is built and timed")
    options = parser.parse_args()
    with open_scratch_home(gazetteer=options.cache):
        _set_up()
        _recall(options.data / "gazetteer")
        _latency(options.sizes)


def _set_up() -> None:
    from annotate.queries.gazetteer.search import Gazetteer

    before = os.times()
    Gazetteer().search("Springfield")
    used = os.times().children_user + os.times().children_system - before.children_user - before.children_system
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Set-up: {used:.0f} core-seconds. A process that has searched holds {memory:.0f} MB.")


def _recall(folder: Path) -> None:
    from annotate.actions.gazetteer import load_places
    from annotate.queries.access import OPERATOR
    from annotate.queries.gazetteer.search import Gazetteer

    project, dice = new_project("recall"), random.Random(0)
    entries = {}
    for name, kind in (("LB.txt", "CITY"), ("monaco.osm.pbf", "ST")):
        load_places(OPERATOR, project, folder / name)
        with open_places(folder / name) as reading:
            entries[kind] = [row for row in reading.entries if isinstance(row, Entry) and row.place["type"] == kind]
    gazetteer = Gazetteer(project)

    def report(title: str, asked: Sequence[Entry], text_of: Callable[[Entry], str]) -> None:
        ranks = []
        for entry in dice.sample(asked, min(len(asked), _QUERIES)):
            found = [same_place(match.place, entry.place) for match in gazetteer.search(text_of(entry))]
            ranks.append(found.index(True) if any(found) else None)
        first, listed = ranks.count(0) / len(ranks), 1 - ranks.count(None) / len(ranks)
        print(f"{title:42} {len(ranks):4} asked, {first:6.1%} first, {listed:6.1%} in the nine")

    def arabic(entry: Entry) -> str:
        return next((name for name in entry.names if "ء" <= name[0] <= "ي"), "")

    with_arabic = [entry for entry in entries["CITY"] if arabic(entry)]
    report("Lebanese villages, Latin", entries["CITY"], lambda entry: entry.place["name"])
    report("Lebanese villages, Arabic", with_arabic, arabic)
    report("Lebanese villages, Arabic after ب", with_arabic, lambda entry: f"ب{arabic(entry)}")
    report("Monaco's streets, one slip", entries["ST"], lambda entry: _slip(entry.place["name"], dice))
    report("Monaco's streets, two slips", entries["ST"], lambda entry: _slip(_slip(entry.place["name"], dice), dice))


def _latency(sizes: Sequence[int]) -> None:
    from annotate.actions.gazetteer import load_places
    from annotate.queries.access import OPERATOR
    from annotate.queries.gazetteer.search import Gazetteer

    project, rows, dice = new_project("latency"), _synthetic_rows(), random.Random(1)
    queries: list[tuple[str, Point]] = []
    medians, slowest, loaded = [], [], 0
    for size in sizes:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            for _, row in zip(range(size - loaded), rows, strict=False):
                file.write(row)
            file.flush()
            started = time.process_time()
            loaded += load_places(OPERATOR, project, Path(file.name)).added
            load_time = time.process_time() - started
            # The same queries at every size: whole names, beginnings and slips, of places in the first load.
            with open_places(Path(file.name)) as reading:
                for _, entry in zip(range(_QUERIES - len(queries)), reading.entries, strict=False):
                    assert isinstance(entry, Entry)
                    name = entry.place["name"]
                    text = dice.choice([name, name[: dice.randint(2, 6)], _slip(name, dice)])
                    queries.append((text, point_of(entry.place)))
        gazetteer, times = Gazetteer(project), []
        for text, point in queries:
            started = time.process_time()
            gazetteer.search(text, [point])
            times.append(1000 * (time.process_time() - started))
        medians.append(statistics.median(times))
        slowest.append(statistics.quantiles(times, n=20)[-1])
        print(
            f"{loaded:>9,} places, loaded in {load_time:.0f} core-seconds: "
            f"median {medians[-1]:.1f} ms, 95th percentile {slowest[-1]:.1f} ms of processor time",
            flush=True,
        )
    if sizes:
        print(f"Ratio: {medians[-1] / medians[0]:.2f} at the median, {slowest[-1] / slowest[0]:.2f} at the 95th.")


def _synthetic_rows() -> Iterator[str]:
    """A GeoNames dump of a country the size of India, in which short names repeat, as real ones do."""
    dice = random.Random(2)
    for number in range(10**8, 10**9):
        ending, feature = dice.choice(_FEATURES)
        name = "".join(dice.choices(_SYLLABLES, k=dice.randint(2, 4))).title() + ending
        lat, lon, people = dice.uniform(8, 32), dice.uniform(70, 88), int(20 * dice.paretovariate(0.9))
        yield f"{number}\t{name}\t{name}\t\t{lat:.5f}\t{lon:.5f}\t{feature}\tIN\t\t\t\t\t\t{people}\t\t\t\t2024-01-01\n"


def _slip(name: str, dice: random.Random) -> str:
    at, letter = dice.randrange(max(1, len(name) - 1)), dice.choice("abcdefghijklmnopqrstuvwxyz")
    left, right = name[:at], name[at:]
    return left + dice.choice([right[1:], letter + right, letter + right[1:], right[1:2] + right[:1] + right[2:]])


if __name__ == "__main__":
    main()
