import json
import re

import pytest
from playwright.sync_api import expect

from annotate.actions.crisis_map import watch
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_project
from annotate.models import Item, Role
from annotate.queries.access import OPERATOR
from annotate.queries.crisis_map.following import JOB
from tests.browser.editor import PATIENCE
from tests.linking import QUOLM, VARDANY
from tests.mapping import DAMAGE, Scene
from tests.scenes import join, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)
expect.set_options(timeout=PATIENCE)


def open_map(visit, member, event, query=""):
    watch(member.user, event.pk)
    run_jobs(JOB)
    return visit(member, f"/events/{event.pk}/map/{query}")


@pytest.mark.parametrize(
    ("name", "language", "centre", "area"),
    [("kerala_floods_2018", "en", (11, 77), "Kerala"), ("beirut_explosion_2020", "ar", (33.9, 35.5), "لبنان")],
)
def test_an_idrisi_event_is_on_the_map_with_no_outside_network(visit, shared_data, name, language, centre, area):
    path = shared_data / "idrisi" / "lmd" / language / name / "train.jsonl"
    for kind, preset in [("links", ""), ("categories", "humaid" if language == "en" else "idrisi-arabic")]:
        project = create_project(OPERATOR, kind, kind, preset=preset, language=language)
        import_file(OPERATOR, project, path, Choices(event_name=name))
        responder = join(project, "responder", Role.RESPONDER)
    page = open_map(visit, responder, project.events.get())
    expect(page.locator("#areas button").first).to_contain_text(area)
    expect(page.locator(".leaflet-outline-pane canvas").first).to_be_visible()
    expect(page).to_have_url(re.compile("at="))
    _, lat, lon = map(float, page.evaluate("new URLSearchParams(location.search).get('at')").split("/"))
    assert (lat, lon) == pytest.approx(centre, abs=8 if language == "en" else 1)

    page.locator(".cluster").first.dispatch_event("click")
    post = page.locator("#post-list > li").first
    expect(post.locator(".gold-tier").first).to_be_visible()
    starts = {json.loads(line)["text"].split()[-1][:3] for line in path.read_text().splitlines()}
    assert post.locator(".post-text").text_content().split()[-1][:3] in starts

    with page.expect_download() as download:
        page.keyboard.press("r")
    page.route("**", lambda route: pytest.fail(f"The report asked for {route.request.url}"))
    page.goto("about:blank")
    page.set_content(download.value.path().read_text())
    expect(page.locator(".sketch .bubble").first).to_be_visible()
    expect(page.get_by_role("cell", name=area).first).to_be_visible()


def test_a_responder_works_the_map_by_keyboard_and_the_address_keeps_the_view(visit):
    scene = Scene("categories", "links")
    early = scene.post("<img src=x id=injected> Boats needed in Quolmwick, Upper Vardany", hours=0)
    scene.categorise(early)
    linked = scene.link(early, QUOLM)
    scene.link(early, VARDANY)
    late = scene.categorise(scene.post("The bridge is down", 10.6, 76.9, hours=4), DAMAGE, gold=False)
    for project in scene.projects.values():
        responder = join(project, "responder", Role.RESPONDER)
    page = open_map(visit, responder, scene.event, "?at=8/10.3/76.6")
    counts, press = page.locator("#counts"), page.keyboard.press
    expect(counts).to_have_text("Here: 2 posts (1 gold, 1 model). 1 in areas.")
    expect(page.locator(".cluster.model")).to_have_count(1)

    scene.answer(late, {"labels": [DAMAGE]})
    expect(page.locator("#state")).to_contain_text("No worker is running")
    run_jobs(JOB)
    expect(counts).to_contain_text("2 posts (2 gold, 0 model)")

    press("[")
    expect(counts).to_contain_text("Here: 1 post ")
    press("p")
    expect(counts).to_contain_text("Here: 2 posts")
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")
    press("2")
    press("h")
    expect(page.locator("canvas.heat")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Needs 2")).to_have_attribute("aria-pressed", "true")
    expect(counts).to_contain_text("Here: 1 post ")
    press("h")

    page.locator(".cluster").focus()
    press("Enter")
    expect(page.locator("#post-list .post-text")).to_have_text(early.text)
    for key in ("Tab", "Tab", "Tab", "Enter"):
        press(key)
    expect(page.get_by_role("button", name="In review")).to_be_focused()
    assert [item.pk for item in Item.objects.filter(flagged=True)] == [linked.pk]
    press("Escape")
    expect(page.locator(".cluster")).to_be_focused()
    press("/")
    page.keyboard.type("bridge")
    expect(counts).to_contain_text("Here: 0 posts")
