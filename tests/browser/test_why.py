from playwright.sync_api import expect

from tests.api.test_why import staff
from tests.browser.editor import open_editor, press, wait_for_post
from tests.categories import categories_project, suggest
from tests.scenes import add_posts, join, run_jobs

TINTED = """() => [...CSS.highlights.get("why-strong") ?? []].map(
    (range) => range.startContainer.data.slice(range.startOffset, range.endOffset))"""


def test_x_shows_the_words_without_moving_anything_and_only_for_a_suggestion(site, visit):
    project = categories_project()
    items = add_posts(project, "🌊🌊 Our <b>house</b> was damaged on Monday", "No suggestion here")
    suggest(project, items[:1])
    project.versions.update(examples=0)  # It has no head, so only the pretrained model can explain.
    page = open_editor(visit, join(project, "ana"))
    places = [page.locator(part).bounding_box() for part in (".passage", ".choices")]
    staff()
    with page.expect_response("**/why/"):
        press(page, "x")
    run_jobs("explain")
    expect(page.locator(".driver bdi").first).to_have_text("damaged")
    assert "damaged" in page.evaluate(TINTED)
    assert [page.locator(part).bounding_box() for part in (".passage", ".choices")] == places
    press(page, "Enter")
    wait_for_post(page, "No suggestion here")
    expect(page.locator(".drivers")).to_be_hidden()
    assert page.evaluate(TINTED) == []
