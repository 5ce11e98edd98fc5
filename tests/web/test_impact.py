from playwright.sync_api import expect

from annotate.actions.impact import store_sentiments
from annotate.models import Post, Role
from annotate.queries.impact.settings import sentiment_model
from tests.earthquakes import two_earthquakes
from tests.scenes import join


def test_two_events_stand_side_by_side(visit, tmp_path):
    project = two_earthquakes(tmp_path, posts=150)
    store_sentiments(sentiment_model(project), {post.pk: post.pk % 3 / 2 for post in Post.objects.all()})
    page = visit(join(project, "lead", Role.LEAD), "/projects/quakes/impact/")
    page.get_by_label("Compare with").select_option(label="Severe")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("img", name="share over time")).to_have_count(2)
    mild, severe = (panel.bounding_box() for panel in page.locator(".impact").all())
    assert mild["y"] == severe["y"]
    assert mild["x"] < severe["x"]
    expect(page.locator(".impact mark", has_text="Slight cracks").first).to_be_visible()
