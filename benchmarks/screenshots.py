"""Takes the pictures in docs/images from the demo, whose posts and annotators are synthetic."""

import argparse
import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.installation import Installation

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "images"
_PATIENCE = 400_000  # Milliseconds: the first run downloads an encoder and indexes the built-in places.
_MOST_SKIPS = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoders", type=Path, help="a folder in which converted encoders are kept between runs")
    parser.add_argument("--gazetteer", type=Path, help="a folder in which the built-in places are kept between runs")
    kept = vars(parser.parse_args())
    expect.set_options(timeout=_PATIENCE)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        for name, folder in kept.items():
            if folder:
                Path(home, name).symlink_to(folder.resolve())
        with Installation(Path(home)).serving(command="demo") as server:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=server.url, viewport={"width": 1280, "height": 800})
            page.set_default_timeout(_PATIENCE)
            page.goto(server.sign_in)
            _tour(page)
            browser.close()


def _tour(page: Page) -> None:
    _editor(page, "mentions", ".mark.suggested ~ .mark.suggested")
    _editor(page, "links", ".places .option.suggested:has(.within) ~ .option")
    _editor(page, "evacuation", ".choices .suggested")
    page.goto("/projects/sample-mentions/agreement/")
    _save(page, "dashboard")
    page.goto("/")
    page.get_by_role("link", name="An invented storm", exact=True).click()
    _save(page, "event")
    page.get_by_role("link", name="Open the situation map").click()
    expect(page.locator(".cluster").first).to_be_visible()
    expect(page.locator("#state")).not_to_contain_text("Drawing")
    page.goto(page.url.partition("?")[0])  # The address keeps the frame of the half-drawn map.
    expect(page.locator(".cluster").nth(2)).to_be_visible()
    _save(page, "situation")


def _editor(page: Page, kind: str, telling: str) -> None:
    """Skips to an item that has something to show."""
    page.goto(f"/projects/sample-{kind}/label/")
    expect(page.locator("#model")).to_have_attribute("data-state", "ready")
    for _ in range(_MOST_SKIPS):
        page.reload(wait_until="networkidle")
        if page.locator(telling).count():
            _save(page, kind)
            return
        page.locator("#skip").click()
        expect(page.locator("#saving")).to_have_text("All saved")
    raise RuntimeError(f"No item of the {kind} sample shows {telling}")


def _save(page: Page, name: str) -> None:
    page.wait_for_load_state("networkidle")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    path = FOLDER / f"{name}.png"
    picture.quantize(method=Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    main()
