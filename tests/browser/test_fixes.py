from playwright.sync_api import expect

from annotate.models import Role
from tests.linking import link_next, links_project
from tests.scenes import add_posts, answer_next, join, make_project, marks, run_jobs


def test_a_reviewer_takes_a_fix_from_linking_with_one_key(visit):
    project, text = make_project(), "Quolmwick is cut off from Zel"
    links = links_project(feed=project)
    (post,) = add_posts(project, text)
    answer_next(join(project, "ana"), "Quolmwick")
    run_jobs("feed")
    link_next(join(links, "ben"), added=marks(text, "Zel")["spans"])
    page = visit(join(project, "rev", Role.REVIEWER), f"/projects/floods/review/{post.pk}/?queue=fixes")
    expect(page.locator(".proposal mark.differs")).to_have_text("Zel")
    page.keyboard.press("t")
    expect(page.get_by_text("No fixes.")).to_be_visible()
    post.refresh_from_db()
    assert post.decision.answer == marks(text, "Quolmwick", "Zel")
