import pytest
from playwright.sync_api import expect

from annotate.actions.handing import next_items
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import configure
from annotate.actions.trust import draw_gold
from annotate.jobs.running import run_job
from annotate.models import Annotation, Reason, Role
from annotate.queries.access import OPERATOR
from tests.browser.editor import open_editor, post_on, press, press_to_leave, wait_for_post, wait_until_saved
from tests.categories import LOSS, RESCUE, UNRELATED, categories_project, decisions, labels, load_labelled, suggest
from tests.scenes import add_posts, join, send
from tests.teams import team

PRESSED = "#editor .choices [aria-pressed='true']"


@pytest.fixture
def quake(site):
    return categories_project()


def test_weibo_posts_are_labelled_with_the_earthquake_preset_and_a_real_models_suggestions(site, visit, shared_data):
    project = categories_project(language="zh")
    import_file(OPERATOR, project, shared_data / "formats" / "weibo-search.csv", Choices())
    job = project.jobs.get(name="refresh")
    while project.items.filter(version__isnull=False).count() < 10:
        assert run_job(job.pk)
    page = open_editor(visit, join(project, "ana"))
    expect(page.locator("#editor .choices button")).to_have_count(6)
    suggested = page.locator("#editor .choices .suggested").get_attribute("value")
    for count, key in enumerate(["Enter", "6", "1"], 1):
        expect(page.locator("#editor .choices .suggested")).to_have_count(1)
        press(page, key)
        expect(page.locator("#mine")).to_contain_text(f"{count} answer")
    answers = Annotation.objects.order_by("pk")
    assert [each.answer for each in answers] == [labels(suggested), labels(UNRELATED), labels(LOSS)]
    assert all(each.suggestion and each.item.decision.answer == each.answer for each in answers)
    assert run_job(job.pk)
    assert project.versions.latest().examples > 0


def test_one_key_answers_and_back_corrects(quake, visit):
    add_posts(quake, "<b>wall</b> fell", "teams arrive", "shoes on sale")
    page = open_editor(visit, join(quake, "ana"))
    press(page, "Enter")
    expect(page.locator("#editor .hint")).to_have_text("Choose a label first.")
    assert post_on(page) == "<b>wall</b> fell"
    page.keyboard.down("4")
    wait_for_post(page, "teams arrive")
    page.keyboard.down("4")  # Still held down, so it repeats.
    page.keyboard.up("4")
    expect(page.locator("#editor .hint")).to_contain_text("Your last answer: Rescue")
    press(page, "b")
    expect(page.locator(PRESSED)).to_contain_text("Rescue")
    press(page, "1")
    wait_for_post(page, "teams arrive")
    page.get_by_role("button", name="Rescue").click()
    wait_for_post(page, "shoes on sale")
    wait_until_saved(page)
    assert decisions(quake) == {"<b>wall</b> fell": [LOSS], "teams arrive": [RESCUE]}


def test_several_labels_are_switched_on_and_off_and_none_is_an_answer(quake, visit):
    configure(OPERATOR, quake, multiple=True)
    suggest(quake, add_posts(quake, "first", "second"))
    page = open_editor(visit, join(quake, "ana"))
    press(page, "2", "4", "1")
    expect(page.locator(PRESSED)).to_have_count(2)
    press(page, "Enter")
    wait_for_post(page, "second")
    press(page, "-")
    expect(page.locator("#mine")).to_contain_text("2 answers")
    assert decisions(quake) == {"first": ["education", RESCUE], "second": []}


def test_the_quiz_shows_the_key_with_its_description(quake, visit, tmp_path):
    load_labelled(quake, tmp_path, [("teams arrive", RESCUE)])
    draw_gold(OPERATOR, quake, 1)
    configure(OPERATOR, quake, quiz_length=1)
    page = open_editor(visit, join(quake, "ana"))
    press(page, "1")
    expect(page.locator("#differences")).to_contain_text("The key has “Rescue”. Rescue teams")
    expect(page.locator("#feedback .chip")).to_have_text(["Loss description", "Rescue"])


def test_a_reviewer_takes_a_side_or_gives_a_third_label(quake, visit):
    configure(OPERATOR, quake, overlap=2)
    for item in add_posts(quake, "first", "second"):
        for person, code in zip(team(quake, 2), (LOSS, RESCUE), strict=True):
            next_items(person)
            send(person, item, labels(code))
    page = visit(join(quake, "reviewer", Role.REVIEWER), "/projects/quake/review/")
    press_to_leave(page, "Enter")
    expect(page.locator(".side .chip.differs")).to_have_text(["Loss description", "Rescue"])
    press_to_leave(page, "2")
    press(page, "e")
    expect(page.locator(PRESSED)).to_contain_text("Loss description")
    press(page, "6")
    press_to_leave(page, "Enter")
    assert decisions(quake) == {"first": [RESCUE], "second": [UNRELATED]}


def test_the_grid_changes_one_sets_one_aside_and_survives_a_lost_reply(quake, visit):
    suggest(quake, add_posts(quake, "a", "b", "c", "d"))
    page = visit(join(quake, "ana"), "/projects/quake/grid/")
    expect(page.locator("#confirm")).to_be_enabled()
    press(page, "ArrowRight", "4", "ArrowRight", "x")
    expect(page.locator("#verb")).to_have_text("Confirm 3 of 4")
    page.route("**/api/v1/projects/quake/grid/", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Enter")
    expect(page.locator("#saving")).to_contain_text("Not saved")
    expect(page.locator("#why")).to_contain_text("not 80% sure")
    assert decisions(quake) == {"a": [LOSS], "b": [RESCUE], "d": [LOSS]}
    assert list(Annotation.objects.values_list("reason", "revision")) == [(Reason.GRID, 1)] * 3
    page.get_by_role("link", name="Label one at a time").click()
    assert post_on(page) == "c"
