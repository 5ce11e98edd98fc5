"""Runs the same work on Label Studio and on Crisismark, each with its defaults, and prints the ratios."""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from benchmarks import label_studio
from benchmarks.costs import cost_of, cpu_of
from benchmarks.lead import with_encoders, write_posts
from benchmarks.memory import peaks_of
from benchmarks.painting import paint
from benchmarks.products import Crisismark, LabelStudio

Product = Crisismark | LabelStudio
_REPEATS = 40
_PAINTS = 9
_TEAM = 10
_TEAM_SECONDS = 15
_MEMORY = "Web process's peak memory during the export, MB"
_WORDS = {"a common word": "flood", "no match": "xylophone"}


class Figure(NamedTuple):
    """Less is better."""

    work: str
    target: int | str  # The ratio that is wanted at 100,000 posts.
    value: float
    cpu: float = 0
    note: str = ""


def measure(product: Product, files: dict[str, Path], count: int) -> Iterator[Figure]:
    for project, work, target in (("posts", "Import posts, s", 2), ("spans", "Import posts with spans, s", 8)):
        file = product.prepare(project, files[project])
        yield Figure(work, target, *cost_of(product.pid, partial(product.load, project, file), importing=True))
        if product.count(project) != count:
            raise RuntimeError(f"{product.name} did not import every post.")

    def milliseconds(work: str, target: int, action: partial[int], note: str = "") -> Figure:
        wall, cpu = cost_of(product.pid, action, _REPEATS)
        return Figure(f"{work}, ms", target, 1000 * wall, 1000 * cpu, note)

    alone, *team = product.team(1 + _TEAM)
    for name, word in {"": "", **_WORDS}.items():
        work, target = (f"Search, {name}", 10) if word else ("List", 5)
        yield milliseconds(work, target, partial(product.listed, word), f"{product.listed(word)} listed")
    yield milliseconds("Submit and get the next", 15, partial(next, _answering(product, alone)))
    painted = paint(product, _PAINTS)
    yield Figure("Submit until the next is painted, ms", 10, 1000 * painted.seconds)
    yield Figure("Script loaded by the editor, kB", 20, painted.script_bytes / 1000)
    yield _rush(product, team)
    before = round(psutil.Process(product.pid).memory_info().rss / 1e6)
    with peaks_of(product.pid) as peaks:
        cost = cost_of(product.pid, product.export)
    yield Figure("Export everything, s", 20, *cost)
    peak = max(before, peaks["web"])
    yield Figure(_MEMORY, "flat", peak, note=f"{peak - before} MB more than before it")


def _answering(product: Product, person: httpx.Client) -> Iterator[int]:
    """Each item that they are handed."""
    item = product.take(person)
    while True:
        yield item
        item = product.answer(person, item)


def _rush(product: Product, team: list[httpx.Client]) -> Figure:
    def work(person: httpx.Client) -> tuple[set[int], int, int]:
        """The items that they were handed, their answers, and their failed requests."""
        handed, answers, tries = set(), 0, 0
        while time.monotonic() < until:
            tries += 1
            with suppress(httpx.HTTPStatusError):
                for number, item in enumerate(_answering(product, person)):
                    handed.add(item)
                    answers += number > 0
                    if time.monotonic() > until:
                        return handed, answers, tries - 1
        return handed, answers, tries

    models, before, start = product.models_trained(), cpu_of(product.pid), time.monotonic()
    until = start + _TEAM_SECONDS
    with ThreadPoolExecutor(len(team)) as people:
        hands, answers, failures = zip(*people.map(work, team), strict=True)
    seconds, after, total = time.monotonic() - start, cpu_of(product.pid), max(1, sum(answers))
    handed = Counter(item for hand in hands for item in hand)
    note = (
        f"{total / seconds:.1f} a second, {sum(times > 1 for times in handed.values())} of {len(handed)} items handed"
        f" out twice, {sum(failures)} errors, {product.models_trained() - models} retrains"
        f", {after[1] - before[1]:.1f} s of CPU in workers"
    )
    return Figure(
        "Ten annotators, ms an answer", 10, 1000 * seconds / total, 1000 * (after[0] - before[0]) / total, note
    )


def _watched(product: Product, files: dict[str, Path], count: int) -> list[Figure]:
    figures = []
    for figure in measure(product, files, count):
        print(f"{product.name}, {count:,} posts, load {os.getloadavg()[0]:.1f}:", *figure, file=sys.stderr, flush=True)
        figures.append(figure)
    return figures


def _report(count: int, theirs: list[Figure], ours: list[Figure]) -> None:
    print(f"\n| {count:,} posts | Label Studio | Crisismark | Ratio | Their CPU | Our CPU | Ratio | Target |")
    print("|---" * 8 + "|")
    for their, our in zip(theirs, ours, strict=True):
        cells = [
            f"{one:,.1f} | {other:,.1f} | {one / other:.1f}" if other else " | | "
            for one, other in ((their.value, our.value), (their.cpu, our.cpu))
        ]
        print(f"| {our.work} | {' | '.join(cells)} | {our.target} |")
    for their, our in zip(theirs, ours, strict=True):
        if our.note:
            print(f"{our.work}. Label Studio: {their.note}. Crisismark: {our.note}.", flush=True)


def _report_memory(runs: dict[str, dict[int, list[Figure]]]) -> None:
    """It is flat if ten times the posts take no more."""
    print(f"\n{_MEMORY}")
    for name, by_count in runs.items():
        for count, figures in sorted(by_count.items()):
            (memory,) = (figure for figure in figures if figure.work == _MEMORY)
            print(f"{name}, {count:,} posts: {memory.value}, {memory.note}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, nargs="+", default=[100_000, 10_000])
    parser.add_argument("--studio", type=Path, help="where Label Studio is, or is to be, installed and kept")
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    parser.add_argument("--alone", action="store_true", help="only Crisismark's figures, with no ratios")
    chosen = parser.parse_args()
    runs: dict[str, dict[int, list[Figure]]] = {LabelStudio.name: {}, Crisismark.name: {}}
    theirs, ours = runs.values()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in chosen.posts:
            files = {
                project: write_posts(chosen.data, folder / f"{project}.jsonl", count, labelled=project == "spans")
                for project in ("posts", "spans")
            }
            if not chosen.alone:
                with label_studio.running(chosen.studio or folder / "label-studio") as studio:
                    theirs[count] = _watched(LabelStudio(studio), files, count)
            installation = with_encoders(folder / f"home-{count}", chosen.encoders)
            with installation.serving() as server:
                ours[count] = _watched(Crisismark(installation, server), files, count)
            if not chosen.alone:
                _report(count, theirs[count], ours[count])
    _report_memory(runs)


if __name__ == "__main__":
    main()
