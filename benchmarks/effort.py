"""Counts the keys and clicks with which one event of IDRISI is labelled, in the real editors, in Chromium.

A scripted annotator who knows the gold works through a project with default settings until every item is decided,
and its export is then checked against the gold. The other events are the past. With `-off`, every item is served blind.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from django.conf import settings
from playwright.sync_api import sync_playwright

from benchmarks.counted_hand import Hand
from benchmarks.idrisi import install, make_parser
from benchmarks.installation import Installation
from benchmarks.scripted_marker import Marker
from benchmarks.scripted_placer import Placer

TARGETS = {"mentions": 2.0, "links": 0.6}
_PARTS = ("mentions", "links", "mentions-off", "links-off")
_FOLDERS = {"mentions": "lmr", "links": "lmd"}
_WINDOW = (1440, 900)
_PATIENCE = 120_000


class Replay:
    """One part. Its installation and its count stay in `folder`, so that a later run goes on from them."""

    def __init__(self, part: str, folder: Path, options: argparse.Namespace) -> None:
        kind, off, _ = part.partition("-off")
        self.part, self.blind, self.folder, self.options = part, bool(off), folder, options
        events = sorted((options.data / "idrisi" / _FOLDERS[kind] / "en").glob("*/train.jsonl"))
        self.past = [path for path in events if not path.parent.name.startswith(options.event)]
        if len(events) - len(self.past) != 1:
            sys.exit(f"No one event under {options.data} starts with {options.event}.")
        (source,) = set(events) - set(self.past)
        self.past = self.past[: options.past]
        folder.mkdir(parents=True, exist_ok=True)
        self.gold, self.record = folder / "gold.jsonl", folder / "count.json"
        self.gold.write_bytes(b"".join(source.read_bytes().splitlines(keepends=True)[: options.posts]))
        self.annotator = Marker(self.gold) if kind == "mentions" else Placer(self.gold)
        self.installation = Installation(folder / "home", env={"OMP_NUM_THREADS": "1"})
        if not self.record.exists():
            self._set_up()
        kept = json.loads(self.record.read_text())
        self.actions, self.notes = Counter[str](kept["actions"]), Counter[str](kept["notes"])

    def label(self, deadline: float) -> bool:
        """Says whether it finished."""
        link = re.findall(r"/once/\S+", self.installation.run("sign_in_link", "scripted").stdout)[0]
        with self.installation.serving() as server, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
            page = browser.new_page(viewport={"width": _WINDOW[0], "height": _WINDOW[1]})
            page.set_default_timeout(_PATIENCE)
            page.goto(server.url + link)
            if not self.blind:  # A script would be dozens of posts on before the worker had loaded its model.
                self.installation.run("train", "new")
            self.annotator.prepare(page)
            hand = Hand(page, f"{server.url}/projects/new/label/")
            while (more := hand.next_item()) and time.monotonic() < deadline:
                self.notes.update({"answers": 1, "with no suggestion": hand.unaided})
                self.annotator.answer(hand, self.notes)
                self._keep(self.actions + hand.actions, self.notes)
            self.actions += hand.actions
        return not more

    def report(self) -> bool:
        """Says whether it met its target, if it has one."""
        annotator, export = self.annotator, self.folder / "export.jsonl"
        self.installation.run("export_dataset", "new", "--format", annotator.format, "--identified", "--output", export)
        each, target = self.actions.total() / annotator.size, TARGETS.get(self.part)
        print(f"\n{self.part}: {each:.3f} actions a {annotator.unit}" + (f" (target {target})" if target else ""))
        print(f"  {self.actions.total():,} actions for {annotator.size:,} {annotator.unit}s: {_listed(self.actions)}")
        print(f"  {_listed(self.notes)}")
        differences = annotator.differences(export)
        print(f"  The export differs from the gold in {len(differences)}.", *differences, sep="\n    ", flush=True)
        return target is None or each <= target

    def _set_up(self) -> None:
        """Takes up where it was stopped, as a fine-tune does."""
        if not self.installation.home.exists():
            install(self.folder, self.options.encoders)
            if self.options.gazetteer:
                (self.installation.home / "gazetteer").symlink_to(self.options.gazetteer.resolve())
        for number, command in enumerate(self._commands()):
            if not (said := self.folder / f"command-{number}.txt").exists():
                said.write_text(self.installation.run(*command).stdout)
        self._keep(Counter(), Counter())

    def _commands(self) -> Iterator[Sequence[object]]:
        kind, encoder = self.annotator.kind, self.options.encoder
        yield "create_project", "new", "--kind", kind
        yield "create_token", "scripted", "--annotator", "new"
        if self.blind:
            yield "configure", "new", "--set", "audit_share=1"
        yield "import_posts", "new", self.gold, "--event", "New", "--posts-only"
        if kind == "links":
            # The ranker remembers the links of its own project's other events.
            yield from (("import_posts", "new", path, "--event", path.parent.name) for path in self.past)
        elif encoder:
            yield "configure", "new", "--set", f"encoder={encoder.resolve()}"
            yield "models", "new", "--no-automatic"  # Once converted, an encoder cannot be fine-tuned further.
        elif not self.blind:
            yield "create_project", "past", "--kind", kind
            yield from (("import_posts", "past", path, "--event", path.parent.name) for path in self.past)
            yield "models", "past", "--shared"
            yield "models", "new", "--learn-from", "past"
            yield "train", "new", "--deep"
        yield "train", "new"

    def _keep(self, actions: Counter[str], notes: Counter[str]) -> None:
        self.record.write_text(json.dumps({"actions": actions, "notes": notes}))


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=_PARTS, default=_PARTS)
    parser.add_argument("--event", default="kerala", metavar="PREFIX")
    parser.add_argument("--posts", type=int, help="only the event's first so many")
    parser.add_argument("--past", type=int, help="only the first so many past events")
    parser.add_argument("--models", type=Path, help="a folder in which to keep each part's installation and count")
    parser.add_argument(
        "--seconds", type=float, default=float("inf"), help="stop then; with --models, a later run goes on"
    )
    parser.add_argument("--encoder", type=Path, help="one fine-tuned without the event, in place of a past project")
    parser.add_argument("--gazetteer", type=Path, help="a built-in index to reuse")
    options = parser.parse_args()
    settings.configure(USE_I18N=False)  # For the readers of files, which word their notes. Nothing else runs here.
    deadline, met = time.monotonic() + options.seconds, True
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            replay = Replay(part, (options.models or Path(scratch)).resolve() / options.event / part, options)
            if not replay.label(deadline):
                sys.exit(f"Stopped in {part}, after {replay.notes['answers']:,} answers.")
            met &= replay.report()
    sys.exit(None if met else "Over a target.")


if __name__ == "__main__":
    main()
