"""A lead's whole job on synthetic posts, each step reached only by what the pages offer. No model runs."""

from playwright.sync_api import expect

from annotate.kinds.links.answers import make_answer
from annotate.models import Decision, Member, Project
from annotate.queries.gazetteer import builtin
from tests.browser import editor
from tests.browser.link_editor import options_on, wait_for_context
from tests.chains import NEWS, NOISE, administrator, follow, posts_file
from tests.places import place
from tests.scenes import run_jobs

DERNA = place("Derna", 32.77, 22.64)


def joined(new_page, link, name):
    page = new_page()
    page.goto(link)
    page.get_by_label("Username").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill("a long enough phrase")
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("heading", name="What to do next")).to_be_visible()
    return page


def take_first_task(page, site, action):
    page.goto(site)
    expect(page.locator(":focus")).to_contain_text(action)
    editor.press_to_leave(page, "Enter")


def go_onward(page, action):
    follow()
    expect(page.locator("#onward")).to_contain_text(action)
    editor.press_to_leave(page, "n")


def sift(page, key_for_news):
    for done in (1, 2):
        editor.press(page, key_for_news if editor.post_on(page) == NEWS else "0")
        expect(page.locator("#mine")).to_contain_text(f"{done} answer")
    editor.wait_until_saved(page)


def mark_the_town(page):
    editor.correct_to(page, [(*editor.offsets_of(page, "Derna"), "CITY")])
    editor.accept(page)


def test_from_a_file_of_raw_posts_to_a_release_and_the_map(site, visit, new_page, settings):
    builtin.prepare(settings.GAZETTEER_CACHE)
    lead = visit(Member(user=administrator()), "/")
    take_first_task(lead, site, "Start an event")
    lead.get_by_label("Name").fill("An invented storm")
    file = {"name": "posts.csv", "mimeType": "text/csv", "buffer": posts_file(NEWS, NOISE).read()}
    lead.get_by_label("File", exact=True).set_input_files(file)
    lead.get_by_label("Second opinions").select_option("On every item")
    lead.get_by_role("button", name="Start the event").click()
    expect(lead.locator(".chain")).to_contain_text("waiting to be imported")
    follow()
    expect(lead.locator(".chain")).to_contain_text("0 of 2 posts decided")
    expect(lead.locator(".chain")).to_contain_text("still untaught")
    annotators, reviewers = (lead.locator(f"#link-{role}").input_value() for role in ("annotator", "reviewer"))
    pair = [joined(new_page, annotators, name) for name in ("first", "second")]

    for page, key in zip(pair, "34", strict=True):
        take_first_task(page, site, "Label 2 posts")
        sift(page, key)
    reviewer = joined(new_page, reviewers, "reviewer")
    take_first_task(reviewer, site, "Settle 1 dispute")
    editor.press_to_leave(reviewer, "Enter")
    editor.press_to_leave(reviewer, "1")

    for page in pair:
        go_onward(page, "Label 1 post")
        mark_the_town(page)
    follow()
    links = Project.objects.get(kind_name="links")
    links.items.update(suggestion=make_answer(links.items.get().span, DERNA), options=[DERNA])
    for page in pair:
        go_onward(page, "Label 1 mention")
        wait_for_context(page)
        expect(options_on(page).first).to_contain_text("Derna")
        with page.expect_response("**/answers/"):
            editor.press(page, "Enter")
    assert Decision.objects.get(item__project=links).answer["place"]["name"] == "Derna"

    take_first_task(lead, site, "Cut a release")
    lead.get_by_role("button", name="Make the release").click()
    lead.wait_for_load_state()
    run_jobs("release")
    lead.goto(site)
    lead.get_by_role("link", name="An invented storm", exact=True).click()
    expect(lead.locator(".chain")).to_contain_text("The latest release")
    expect(lead.locator(".chain")).to_contain_text("has not let 1 post through")
    lead.get_by_role("link", name="Open the situation map").click()
    expect(lead.locator(".leaflet-container")).to_be_visible()
