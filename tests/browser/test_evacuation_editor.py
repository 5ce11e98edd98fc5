"""The evacuation screen, in a real browser."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from annotate.actions.events import add_file
from annotate.actions.handing import next_items
from annotate.actions.trust import draw_gold
from annotate.models import Annotation, Role
from annotate.queries.access import OPERATOR
from tests.browser.editor import accept, drag, press, press_to_leave, suggest
from tests.browser.timeline_editor import open_timeline, picture, selected
from tests.scenes import join, send
from tests.timelines import INLAND, UPTOWN, author_of, bring, evacuation_project, evacuee, post, stayer, verdict


def test_an_author_in_new_yorks_zone_a_is_labelled_by_keyboard_alone(visit, shared_data, tmp_path):
    project = evacuation_project(zoned=False, vulnerable_only=True)
    add_file(OPERATOR, project.events.get(), "zones", shared_data / "zones" / "nyc-zone-a.geojson")
    bring(project, tmp_path, [*evacuee("coney_island"), *stayer("upper_east_side", UPTOWN)])
    author = project.items.get().author
    assert author.handle == "coney_island"

    page = open_timeline(visit, join(project, "annotator"))
    expect(page.locator("#editor .who")).to_contain_text(f"Author {author.pseudonym}11 posts, 4 relevant; home in")
    expect(page.locator("#editor .ground path.zone")).to_have_attribute("d", re.compile("L"))
    expect(selected(page)).to_contain_text("Tue 30 Oct00:00RelevantSafe inland")
    press(page, "Enter")
    expect(page.locator("#editor .lack")).to_have_text("Choose a label first.")
    press(page, "ArrowUp", "l", "v", "d")
    expect(selected(page)).to_contain_text("Back at lastHome0 m")
    expect(page.locator("#editor .routine")).to_contain_text("Home: 7 posts, 6 on week nights")
    press(page, "r", "v", "Enter")
    expect(page.locator("#editor .lack")).to_contain_text("Say how sure you are")
    press(page, "e")
    accept(page)
    times = {"left": "2012-10-29T10:00:00+00:00", "returned": "2012-11-02T04:00:00+00:00"}
    evidence = [author.track.posts[6], author.track.posts[10]]
    assert author.item.decision.answer == verdict("evacuated", 3, evidence=evidence, **times)
    assert "coney_island" not in page.content()


def test_the_three_views_follow_one_another(visit, tmp_path):
    project = evacuation_project()
    faulty = [post("shore", 80, (0, 0), "<b>Lost</b>"), post("shore", 81, INLAND[::-1], "Mirrored")]
    (pictures := tmp_path / "pictures").mkdir()
    Image.new("RGB", (64, 48), "navy").save(pictures / "street.png")
    bring(project, tmp_path, [*evacuee("shore"), faulty[0], faulty[1] | {"media": "street.png"}], media=[pictures])
    page = open_timeline(visit, join(project, "annotator"))
    rows, span = page.locator("#editor .post"), page.locator("#editor .span")
    expect(page.locator("#editor .faults")).to_have_text("Not mapped. At (0, 0): 1 · Swapped: 1")
    expect(rows.filter(has_text="<b>Lost</b>")).to_contain_text("At (0, 0)")

    canvases = {name: picture(page, name) for name in (".strip", ".points")}
    rows.filter(has_text="Back at last").hover()
    assert all(picture(page, name) != before for name, before in canvases.items())

    press(page, "0", "0")  # The map centres on the home.
    page.locator("#editor .ground").hover()
    expect(page.locator("#editor .post.hovered")).to_contain_text("Back at last")
    page.locator("#editor .ground").click()
    expect(selected(page)).to_contain_text("Back at last")
    box = page.locator("#editor .strip").bounding_box()
    at = lambda share: (box["x"] + share * box["width"], box["y"] + 50)  # noqa: E731
    page.mouse.click(*at(0.06))
    expect(selected(page)).to_contain_text("Mon 15 Oct22:00")

    drag(page, at(0.7), at(0.99))
    expect(span).to_contain_text(re.compile("Oct .* to Fri 2 Nov"))
    press(page, "o")
    before = span.text_content()
    drag(page, at(0.8), at(0.5))
    expect(span).not_to_have_text(before)
    press(page, "i")
    expect(rows).to_have_count(4)
    press(page, "i", "i", "i", "/")
    page.keyboard.type("LAST")
    expect(rows).to_have_count(1)
    press(page, "Escape", "o", ",", "Space")
    expect(selected(page)).to_contain_text("Mirrored")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(selected(page).locator("img")).to_have_js_property("naturalWidth", 64)
    press(page, "m")
    expect(page.locator("dialog[open] img")).to_be_visible()
    assert not Annotation.objects.exists()


def test_a_suggestion_has_its_reason_and_a_home_can_be_corrected(visit, tmp_path):
    project = evacuation_project()
    bring(project, tmp_path, evacuee("shore"))
    author = author_of(project, "shore")
    suggest(author.item, author.track.suggestions["evacuated"])
    page = open_timeline(visit, join(project, "annotator"))
    expect(page.locator("#about")).to_contain_text("41 km from home from 14 hours before onset until day 3")
    expect(page.locator("#editor .particulars .left.suggested")).to_contain_text("Mon 29 Oct 06:00")
    press(page, "3", "z")
    expect(page.locator("#editor .choices .suggested")).to_have_count(2)
    press(page, "h")
    expect(selected(page)).to_contain_text("No cluster0 m")
    press(page, "2", "q")
    accept(page)
    assert Annotation.objects.get().answer == verdict("sheltered", 1, home=list(INLAND))


def test_thousands_of_posts_across_the_180th_meridian_make_few_rows_and_one_map(visit, tmp_path):
    project = evacuation_project(zoned=False)
    sides = [(-16.8, 179.9), (-16.8, -179.9)]
    rows = [post("fiji", step / 10 - 200, sides[step >= 2000], f"Number {step}") for step in range(3000)]
    bring(project, tmp_path, rows)
    page = open_timeline(visit, join(project, "annotator"))
    expect(page.locator("#editor .leaflet-control-scale-line")).to_have_text(re.compile(r"^(5|10) km$"))
    press(page, "End")
    expect(selected(page)).to_contain_text("Number 2999Place B21 km")
    expect(selected(page)).to_be_in_viewport()
    assert page.locator("#editor .post").count() < 20


def test_a_reviewer_reads_the_timeline_and_gives_their_own_answer(visit, tmp_path):
    project = evacuation_project(overlap=2)
    bring(project, tmp_path, evacuee("shore"))
    item = project.items.get()
    for name, label in {"first": "unclear", "second": "sheltered"}.items():
        next_items(member := join(project, name))
        send(member, item, verdict(label, evidence=item.author.track.posts[-1:]))
    page = visit(join(project, "reviewer", Role.REVIEWER), f"/projects/{project.slug}/review/{item.pk}/")
    chosen = page.locator("#overview .post[aria-selected='true']")
    expect(chosen).to_contain_text("EvidenceBack at last")
    press(page, "ArrowUp")
    expect(chosen).to_contain_text("Safe inland")
    press(page, "e")
    expect(selected(page)).to_be_visible()
    press(page, "1", "x")
    press_to_leave(page, "Enter")
    assert project.items.get().decision.answer == verdict("evacuated")


def test_a_quiz_shows_its_key_and_a_failed_fetch_is_never_answered(visit, tmp_path):
    project = evacuation_project(quiz_length=1)
    bring(project, tmp_path, evacuee("shore", label="evacuated"))
    draw_gold(OPERATOR, project, 1)
    page = visit(join(project, "annotator"), "/")
    page.route("**/timeline/", lambda route: route.abort())
    page.goto(f"{page.url.split('/projects/')[0].rstrip('/')}/projects/{project.slug}/label/")
    expect(page.locator("#editor .trouble")).to_contain_text("The server cannot be reached.")
    press(page, "2", "e", "Enter")
    expect(page.locator("#editor .lack")).to_have_text("The posts have not come yet.")
    page.unroute("**/timeline/")
    press(page, "Space")
    expect(selected(page)).to_be_visible()
    press(page, "Enter")
    expect(page.locator("#differences")).to_have_text("You answered Sheltered in place. The key is Evacuated.")
    expect(page.locator("#right .post").first).to_be_visible()
    assert Annotation.objects.get().score == pytest.approx(0)


def test_the_cohorts_size_follows_the_form_before_it_is_saved(visit, tmp_path):
    project = evacuation_project()
    bring(project, tmp_path, [*evacuee("shore"), *stayer("uptown", UPTOWN), post("silent", 1)])
    page = visit(join(project, "lead", Role.LEAD), f"/projects/{project.slug}/cohort/")
    with page.expect_request("**/cohort/?*") as asked:
        page.get_by_label("Fewest posts").fill("5")
    expect(page.locator("#cohort-size")).to_have_text("2")
    page.get_by_label("Vulnerable authors only").check()
    expect(page.locator("#cohort-size")).to_have_text("1")
    assert "csrf" not in asked.value.url
    project.refresh_from_db()
    assert project.settings["min_posts"] == 1
