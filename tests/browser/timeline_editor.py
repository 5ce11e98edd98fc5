"""Drives the evacuation screen."""

from playwright.sync_api import expect

from tests.browser.editor import PATIENCE

expect.set_options(timeout=PATIENCE)


def open_timeline(visit, member, **options):
    """The member's labelling page, once it shows an author's posts."""
    page = visit(member, f"/projects/{member.project.slug}/label/", **options)
    expect(selected(page)).to_be_visible()
    return page


def selected(page):
    return page.locator("#editor .views:not(.waiting) .post[aria-selected='true']")


def picture(page, canvas):
    """What a canvas shows, once a frame has been drawn."""
    return page.locator(f"#editor {canvas}").evaluate(
        "(canvas) => new Promise((done) => requestAnimationFrame(() => done(canvas.toDataURL())))"
    )
