"""Times every page, form, API route and command, for a project of each kind. There is no server or worker.

The first three parts build an installation, and are timed as they go. The others change nothing in it, so a `--home`
that is kept can be measured again, a part or a kind at a time. Whatever was refused, and so not timed, is listed.
"""

import argparse
import logging
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from annotate.errors import Refused
from benchmarks.scratch import use_home

if TYPE_CHECKING:
    from benchmarks.scale.timing import Call, Cost

KINDS = ["mentions", "links", "categories", "relevance", "evacuation"]
# "start" comes twice: before there is any label, and as after a restart.
PARTS = ["posts", "start", "work", "derive", "start", "read", "write", "commands", "long", "model"]
_NOTABLE_MB = 20

Timed = tuple["Call", "Cost | Refused"]


def measure(part: str, chosen: argparse.Namespace) -> Iterator[Timed]:
    from annotate.queries.access import find_project
    from benchmarks.scale import commands, posts, requests, work
    from benchmarks.scale.scene import Scene
    from benchmarks.scale.timing import cost_of, undone, warm_cost_of

    building: dict[str, Callable[[str], Iterator[Call]]] = {
        "posts": partial(posts.build, chosen.data, chosen.posts),
        "work": partial(work.fill, chosen.data),
        "derive": work.derive,
    }
    repeatable = {
        "read": requests.reading,
        "write": requests.writing,
        "commands": commands.quick,
        "long": commands.of_every_post,
        "model": commands.of_the_model,
    }
    if part in building:
        with posts.hurrying():
            yield from ((call, cost_of(call.work)) for kind in chosen.kinds for call in building[part](kind))
        return
    for project in map(find_project, chosen.kinds):
        with undone():
            if part in repeatable:
                calls = [call for call in repeatable[part](Scene(project)) if re.search(chosen.only, call.name)]
                yield from ((call, warm_cost_of(call, chosen.limit)) for call in calls)
            elif project.item_count:
                yield from ((call, cost_of(call.work)) for call in commands.first_suggestions(project))


def report(part: str, timed: Iterable[Timed], kinds: list[str], shown: int) -> None:
    costs: defaultdict[str, dict[str, Cost]] = defaultdict(dict)
    refusals = {}
    for call, cost in timed:
        if isinstance(cost, Refused):
            refusals[call.name] = cost
            if str(cost).startswith("500"):
                print(f"FAILED for {call.kind}: {call.name}")
        else:
            costs[call.name][call.kind] = cost
    print(f"\n| {part}: {len(costs)} timed, in ms of CPU | {' | '.join(kinds)} |\n" + "|---" * (len(kinds) + 1) + "|")
    for name in sorted(costs, key=lambda name: max(costs[name].values()), reverse=True)[:shown]:
        print(f"| {name} |", *(f"{_cell(costs[name][kind])} |" if kind in costs[name] else "|" for kind in kinds))
    for name, refusal in refusals.items():
        if name not in costs and not str(refusal).startswith("405"):  # That address only writes.
            print(f"Not timed: {name}: {refusal}")
    print(flush=True)


def _cell(cost: "Cost") -> str:
    memory = f" (+{cost.megabytes:,.0f} MB)" if cost.megabytes > _NOTABLE_MB else ""
    return f"{'' if cost.finished else 'over '}{1000 * cost.seconds:,.0f}{memory}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="keeps the installation here")
    parser.add_argument("--parts", nargs="+", choices=sorted(set(PARTS)), default=PARTS)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--only", default="", metavar="PATTERN", help="times the calls whose names match")
    parser.add_argument("--limit", type=float, default=10, help="seconds of CPU after which a call is broken off")
    parser.add_argument("--shown", type=int, default=1000, help="how many of each part's slowest to print")
    parser.add_argument("--encoders", type=Path, help="a folder of converted encoders to reuse")
    parser.add_argument("--gazetteer", type=Path, help="a folder with the built-in places' index to reuse")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="crisismark-benchmark-") as scratch:
        use_home(chosen.home or Path(scratch), encoders=chosen.encoders, gazetteer=chosen.gazetteer)
        logging.disable(logging.WARNING)  # Refusals, and heartbeats that wait for the transaction to be undone.
        for part in chosen.parts:
            report(part, measure(part, chosen), chosen.kinds, chosen.shown)


if __name__ == "__main__":
    main()
