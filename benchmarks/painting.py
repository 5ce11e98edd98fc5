"""Opens a product's editor in Chromium, weighs its scripts, and times each submit until the next post is painted."""

import shutil
import statistics
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from benchmarks.products import Crisismark, LabelStudio

_READING = 1000  # Milliseconds before each submit: faster than anyone reads a post.
_PATIENCE = 300_000
_SCRIPTS = """() => performance.getEntriesByType("resource")
    .filter((each) => new URL(each.name).pathname.endsWith(".js"))
    .reduce((sum, each) => sum + each.encodedBodySize, 0)"""
# A message posted from an animation frame is handled once that frame has been rendered.
_SUBMIT = """([passage, button]) => new Promise((resolve) => {
    const shown = () => document.querySelector(passage)?.textContent;
    const before = shown(), start = performance.now(), channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now() - start);
    const look = () => (shown() && shown() !== before ? channel.port2.postMessage(0) : requestAnimationFrame(look));
    document.querySelector(button).click();
    requestAnimationFrame(look);
})"""


class Painting(NamedTuple):
    seconds: float
    script_bytes: int  # On the wire.


def paint(product: Crisismark | LabelStudio, repeats: int) -> Painting:
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[only_loopback])
        page = browser.new_page(base_url=product.url)
        page.set_default_timeout(_PATIENCE)
        cookies = product.client.cookies.items()
        page.context.add_cookies([{"name": name, "value": value, "url": product.url} for name, value in cookies])
        # Not `page.route`, which would delay every request.
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.setBlockedURLs", {"urls": ["*heidi-tips*"]})
        page.goto(product.editor)
        times = []
        for _ in range(repeats):
            page.wait_for_selector(f"{product.button}:enabled")
            page.wait_for_timeout(_READING)
            times.append(page.evaluate(_SUBMIT, [product.passage, product.button]) / 1000)
        return Painting(statistics.median(times), page.evaluate(_SCRIPTS))
