import pytest
from playwright.sync_api import expect

from annotate.actions.captions import configure_media
from annotate.models import Annotation, Role
from annotate.queries.access import OPERATOR
from tests.browser.editor import accept, open_editor, press, suggest, wait_for_post
from tests.media import add_illustrated, clip, drawing, encoded, sorting_project, stand_in_captioner
from tests.scenes import join, make_project, run_jobs


@pytest.fixture
def film():
    return clip([drawing(1), drawing(2), drawing(1)], sound=True)


def blurred(page, within="#media"):
    return "blur" in page.locator(f"{within} :is(img, video)").evaluate("(shown) => getComputedStyle(shown).filter")


def test_distressing_pictures_are_blurred_until_revealed_and_nothing_moves(visit, tmp_path):
    project = make_project()
    tall, wide = encoded(drawing(1, (300, 1200))), encoded(drawing(2, (1200, 300)))
    posts = [("Dam", {"a.jpg": tall, "b.jpg": wide}), ("Road", {"c.jpg": wide}), ("Port", {})]
    add_illustrated(project, tmp_path, *posts)
    configure_media(OPERATOR, project, distressing=True)
    page = open_editor(visit, join(project, "annotator"))

    def places():
        return [page.locator(name).bounding_box() for name in ("#editor", "#media", "#accept")]

    before = places()
    assert blurred(page)
    press(page, "Shift+V", "Shift+M")
    page.wait_for_function("() => document.querySelector('#media img').naturalWidth === 1200")
    assert not blurred(page)
    assert places() == before

    press(page, "Shift+L", "s")
    assert not blurred(page, "dialog")
    press(page, "Escape")
    expect(page.locator("dialog.media-large")).to_have_count(0)
    assert not Annotation.objects.exists()

    accept(page)
    wait_for_post(page, "Road")
    assert blurred(page)
    accept(page)
    expect(page.locator("#media")).to_have_text("No picture or video")
    assert places() == before


def test_a_clip_plays_and_its_strip_shows_scores_and_seeks(visit, tmp_path, monkeypatch, film):
    stand_in_captioner(monkeypatch)
    project = sorting_project()
    configure_media(OPERATOR, project, prompt="<b>Seen</b>", explaining=True, explanation_prompt="Because")
    scored, _ = add_illustrated(project, tmp_path, ("Dam", {"a.mp4": film}), ("Road", {"b.mp4": film}))
    run_jobs("caption")
    suggest(scored, {"labels": ["informative"], "frames": [[0.9, 0.2]]})
    page = open_editor(visit, join(project, "reviewer", Role.REVIEWER))
    assert not blurred(page)
    expect(page.locator(".media-caption")).to_have_text("Model-written <b>Seen</b> 160 — Because 160")
    parts = page.locator(".media-strip button")
    expect(parts).to_have_text(["90%", "20%", "90%"])
    parts.nth(1).click()
    video = "document.querySelector('video')"
    page.wait_for_function(f"() => {video}.readyState > 1 && !{video}.seeking && {video}.currentTime === 1")
    press(page, "Shift+P")
    expect(parts.nth(2)).to_have_attribute("aria-current", "true")

    accept(page)
    wait_for_post(page, "Road")
    expect(parts).to_have_text(["0:00", "0:01", "0:02"])
    expect(page.locator(".media-caption")).not_to_contain_text("Because")

    configure_media(OPERATOR, project, distressing=True)
    page.goto(page.url.replace("label/", f"review/{scored.pk}/"))
    expect(parts).to_have_text(["90%", "20%", "90%"])
    assert blurred(page)
    press(page, "Shift+V")
    assert not blurred(page)
