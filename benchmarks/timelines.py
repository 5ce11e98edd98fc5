"""Times importing and preparing synthetic authors at two sizes, and the evacuation screen at two lengths of timeline.

python -m benchmarks.timelines prepare    # over 5,000 authors and 500,000 posts, against a tenth of them
python -m benchmarks.timelines screen     # 7,000 posts against 70; needs Chromium
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
import time
from operator import truediv
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.files import MEASURING
from benchmarks.installation import MANAGE, Installation
from learning.evacuation.synthetic.authors import simulate_authors
from learning.evacuation.synthetic.files import write_csv
from learning.evacuation.synthetic.storm import Storm

SLUG = EVENT = "storm"
_FRAMES = 120
# Times each frame's script and then waits for the next, pressing a key or moving the pointer before it.
_DRIVE = """async ([frames, key, selector]) => {
  const [scripts, gaps, ask] = [[], [], window.requestAnimationFrame];
  let spent = 0;
  const timed = (work) => { const start = performance.now(); work(); spent += performance.now() - start; };
  window.requestAnimationFrame = (draw) => ask((time) => timed(() => draw(time)));
  for (let frame = 0, last = await new Promise(ask); frame < frames; frame++) {
    const keys = key.split(" "), target = document.querySelector(selector), box = target.getBoundingClientRect();
    const at = {bubbles: true, clientX: box.x + (box.width * frame) / frames, clientY: box.y + box.height / 2};
    const name = keys[frame % keys.length];
    spent = 0;
    const press = new KeyboardEvent("keydown", {key: name, code: name, bubbles: true});
    timed(() => target.dispatchEvent(key ? press : new PointerEvent("pointermove", at)));
    const now = await new Promise(ask);
    scripts.push(spent);
    gaps.push(now - last);
    last = now;
  }
  window.requestAnimationFrame = ask;
  return [scripts, gaps];
}"""
_ACTIONS = {
    "step through the posts": ("ArrowDown", ".stream"),
    "hover along the timeline": ("", ".strip"),
    "move the window": ("ArrowLeft ArrowRight", ".stream"),
    "zoom the map": ("= -", ".stream"),
}


def install(folder: Path, authors: int, posts: int = 0) -> tuple[Installation, Path]:
    """A new home with a project and a zoned event, and a file to import."""
    folder.mkdir()
    storm, installation, path = Storm(), Installation(folder / "home"), folder / "timelines.csv"
    write_csv(path, simulate_authors(authors, seed=0, storm=storm, posts=posts), labelled=False)
    (folder / "zones.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": storm.zones}))
    installation.run("create_project", SLUG, "--kind", "evacuation")
    installation.run("create_event", EVENT, "--onset", storm.onset.isoformat(), "--project", SLUG)
    installation.run("change_event", EVENT, "--zones", folder / "zones.geojson")
    return installation, path


def prepare(folder: Path, authors: int) -> list[float]:
    """Returns the posts, the CPU seconds of importing with preparing, their peak MB, and those of preparing again."""
    installation, path = install(folder / str(authors), authors)
    measured = Installation(installation.home, [sys.executable, "-c", MEASURING, *MANAGE])
    said = measured.run("import_posts", SLUG, path).stdout
    if f"in the cohort: {authors:,}." not in said:
        raise RuntimeError(f"Not every author was prepared: {said}")
    posts = int(said.split(" posts added")[0].split()[-1].replace(",", ""))
    installation.run("configure", SLUG, "--set", "cluster_metres=120")
    # An export waits for the authors to be prepared, and has none to write.
    again = measured.run("export_dataset", SLUG, "--format", "csv", "--output", folder / "export").stdout
    return [posts, *map(float, [*said.split()[-2:], *again.split()[-2:]])]


def screen(folder: Path, posts: int) -> None:
    installation, path = install(folder / str(posts), 1, posts)
    installation.run("import_posts", SLUG, path)
    with installation.serving("--no-workers") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(server.sign_in)
        page.goto(f"{server.url}/projects/{SLUG}/label/")
        page.locator(".stream .post").first.wait_for()
        print(f"{posts:,} posts: the timeline's reply took {_reply_ms(page):.0f} ms")
        for key in ("t", ".", ".", "."):  # The whole timeline, with most of it in the window.
            page.keyboard.press(key)
        for name, action in _ACTIONS.items():
            scripts, gaps = page.evaluate(_DRIVE, [_FRAMES, *action])
            slow = statistics.quantiles(scripts, n=20)[-1]
            figures = f"script median {statistics.median(scripts):5.1f} ms, 95th percentile {slow:5.1f} ms"
            print(f"  {name:26}{figures}; median between frames {statistics.median(gaps):5.1f} ms", flush=True)


def _reply_ms(page: Page) -> float:
    """The least of a few, fetched again."""
    address = page.evaluate("performance.getEntries().find((entry) => entry.name.endsWith('/timeline/')).name")
    times = []
    for _ in range(5):
        start = time.perf_counter()
        page.request.get(address)
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["prepare", "screen"])
    parser.add_argument("--authors", type=int, default=5300)
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if chosen.what == "screen":
            for posts in (70, 7000):
                screen(Path(name), posts)
            return
        print(f"{'authors':>8}{'posts':>10}   import and prepare (CPU, peak)    prepare again (CPU, peak)")
        rows = []
        for authors in (chosen.authors // 10, chosen.authors):
            rows.append(prepare(Path(name), authors))
            print("{:8,}{:10,}{:14.1f} s{:9.0f} MB{:19.1f} s{:9.0f} MB".format(authors, *rows[-1]), flush=True)
        print("{:>8}{:8.1f} ×{:14.1f} ×{:10.2f} ×{:19.1f} ×{:10.2f} ×".format("ratio", *map(truediv, rows[1], rows[0])))


if __name__ == "__main__":
    main()
