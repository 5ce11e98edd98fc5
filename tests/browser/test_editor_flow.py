"""Going from post to post: accepting, skipping, flagging, going back, waiting, and the quiz."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from annotate.actions.projects import configure
from annotate.api.routes import labelling
from annotate.models import Annotation, Decision, Hold, Item, Revision
from annotate.queries.access import OPERATOR
from tests.browser.editor import (
    accept,
    drag_over,
    names_on,
    open_editor,
    post_on,
    press,
    stored,
    suggest,
    wait_for_post,
    wait_until_saved,
)
from tests.scenes import add_posts, answer_next, client_of, join, make_project, marks

POSTS = ["Flood in Derna", "Fire in Tyre", "Storm over Beira", "Quake near Izmir"]


@pytest.fixture
def items(site, project):
    return add_posts(project, *POSTS)


@pytest.fixture
def ann(site, project):
    return join(project, "ann")


@pytest.fixture
def clocked(visit, site, items, ann):
    """The editor, in a browser whose clock can be wound on."""
    page = visit(ann, "/")
    page.clock.install()
    page.goto(f"{site}/projects/floods/label/")
    wait_for_post(page, POSTS[0])
    return page


def test_enter_shows_the_one_prefetched_post_without_waiting_or_moving_anything(visit, items, ann):
    suggest(items[0], marks(POSTS[0], "Derna"))
    page = open_editor(visit, ann)
    assert Hold.objects.count() == 2
    fixed = [page.locator(selector) for selector in (".palette", ".stage", "#accept", "#back")]
    places = [part.bounding_box() for part in fixed]
    held = []
    page.route("**/answers/", lambda route: held.append(route))
    with page.expect_request("**/answers/"):
        press(page, "Enter")
    assert post_on(page) == POSTS[1]
    expect(page.locator("#saving")).to_have_text("1 answer not saved")
    assert [part.bounding_box() for part in fixed] == places
    held[0].continue_()
    wait_until_saved(page)
    assert [part.bounding_box() for part in fixed] == places
    assert stored(items[0]) == [(9, 14, "CITY")]
    assert Hold.objects.count() == 2


def test_a_held_key_or_a_double_click_answers_one_post(visit, items, ann):
    page = open_editor(visit, ann)
    for _ in range(4):
        page.keyboard.down("Enter")
        wait_until_saved(page)
    page.keyboard.up("Enter")
    page.locator("#accept").dblclick()
    wait_until_saved(page)
    assert post_on(page) == POSTS[2]
    assert Annotation.objects.count() == 2


def test_the_page_tells_no_suggestion_from_no_place_and_says_that_no_worker_runs(visit, items, ann):
    suggest(items[1], {"spans": []})
    page = open_editor(visit, ann)
    expect(page.locator("#about")).to_contain_text("Nothing was pre-marked")
    expect(page.locator("#model")).to_contain_text("No worker is running")
    accept(page)
    expect(page.locator("#about")).to_have_text("The model found no place.")


def test_back_revises_an_answer_and_forward_returns_to_the_edits_left_behind(visit, items, ann):
    page = open_editor(visit, ann)
    accept(page)
    accept(page)
    drag_over(page, "Beira")
    for text in (POSTS[1], POSTS[0]):
        press(page, "b")
        wait_for_post(page, text)
    press(page, "b")
    expect(page.locator("#about")).to_have_text("You have no earlier answer.")
    press(page, "Shift+B", "End", "3")
    expect(page.locator("#accept")).to_contain_text("Save change")
    accept(page)
    assert names_on(page) == [("Beira", "CTRY")]
    assert stored(items[1]) == [(8, 12, "CITY")]

    press(page, "b")
    wait_for_post(page, POSTS[1])
    accept(page)
    assert sorted(Revision.objects.values_list("number", flat=True)) == [1, 1, 2]


def test_back_pages_through_the_answers_of_earlier_days(visit, items, ann, monkeypatch):
    monkeypatch.setattr(labelling, "HISTORY_PAGE", 2)
    for name in ("Derna", "Tyre", "Beira"):
        answer_next(ann, name)
    page = open_editor(visit, ann)
    for text in reversed(POSTS[:3]):
        press(page, "b")
        wait_for_post(page, text)
    press(page, "1")
    accept(page)
    assert stored(items[0]) == [(9, 14, "CTRY")]


def test_skipping_and_flagging(visit, items, ann):
    page = open_editor(visit, ann)
    press(page, "s")
    wait_until_saved(page)
    press(page, "End", "3", "f", "Enter")
    page.keyboard.type("six flags?")
    accept(page)
    press(page, "f")
    page.keyboard.type("garbled")
    press(page, "Control+Enter")
    wait_until_saved(page)
    assert list(Annotation.objects.order_by("pk").values_list("answer", "flag")) == [
        (None, ""),
        (marks(POSTS[1], "Tyre"), "six flags?"),
        (None, "garbled"),
    ]
    press(page, "b")
    expect(page.locator("#about")).to_have_text("You skipped this post.")
    expect(page.locator("#flagged")).to_have_text("Flagged: garbled")


def test_the_key_sheet_takes_the_keys_and_the_guideline_does_not(visit, items, ann):
    page = open_editor(visit, ann)
    press(page, "?", "s")
    expect(page.locator("#key-sheet")).to_contain_text("Remove the mark")
    press(page, "Escape", "g")
    expect(page.locator("#guideline")).to_contain_text("name of a place")
    accept(page)
    assert Annotation.objects.get().answer == {"spans": []}


def test_an_empty_queue_says_why_and_fills_when_posts_arrive(visit, project, ann):
    page = visit(ann, "/projects/floods/label/")
    expect(page.locator("#why")).to_contain_text("no posts yet")
    add_posts(project, POSTS[0])
    wait_for_post(page, POSTS[0])
    accept(page)
    expect(page.locator("#why")).to_contain_text("You have done all")


def test_new_labels_arrive_without_losing_edits(visit, project, items, ann):
    page = open_editor(visit, ann)
    press(page, "End", "3")
    configure(OPERATOR, project, labels=[*project.labels, {"code": "CAMP", "name": "Camp", "key": "k"}])
    expect(page.locator(".palette")).to_contain_text("Camp")
    press(page, "k")
    assert names_on(page) == [("Derna", "CAMP")]


def test_idleness_is_not_timed_and_renews_no_hold(clocked):
    page = clocked
    soon = timezone.now() + timedelta(minutes=1)
    Hold.objects.update(expires_at=soon)
    with page.expect_response("**/api/v1/projects/floods/"):
        page.clock.fast_forward("20:00")
    assert {hold.expires_at for hold in Hold.objects.all()} == {soon}
    with page.expect_response("**/next/"):
        press(page, "ArrowRight")
    assert all(hold.expires_at > soon for hold in Hold.objects.all())
    accept(page)
    assert 30 <= Annotation.objects.get().seconds < 90


def test_a_hidden_tab_is_not_timed(clocked):
    set_hidden = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    for hidden in (True, False):
        clocked.evaluate(set_hidden, hidden)
        clocked.clock.fast_forward("00:25")
    accept(clocked)
    assert 25 <= Annotation.objects.get().seconds < 50


def test_a_quiz_shows_the_key_what_differed_and_the_standing(visit):
    project = make_project(quiz_length=2, min_trust=0.5, gold_share=0)
    text = "Floods in New York City, Newark and Albany today"
    *questions, _ = add_posts(project, text, text, POSTS[0])
    for item in questions:
        Decision.objects.create(item=item, answer=marks(text, "New York City", "Newark", "Albany"), method="imported")
        Item.objects.filter(pk=item.pk).update(gold=True, state=Item.State.DECIDED)
    page = open_editor(visit, join(project, "ann"))
    expect(page.locator("#occasion")).to_have_text("Quiz")
    for name, key in [("New York", "3"), ("Newark", "2"), ("today", "3")]:
        drag_over(page, name)
        press(page, key)
    accept(page)
    sentences = [
        text.translate({0x2068: None, 0x2069: None}) for text in page.locator("#differences li").all_inner_texts()
    ]
    assert sentences == [
        "The key marks “New York City” (City/town), where you marked “New York”.",
        "“Newark” is City/town, not State.",
        "You missed “Albany” (City/town).",
        "The key does not mark “today”.",
    ]
    expect(page.locator("#right .mark.differs")).to_have_count(3)
    expect(page.locator("#verdict")).to_contain_text("The quiz goes on.")

    press(page, "Enter")
    for name in ("New York City", "Newark", "Albany"):
        drag_over(page, name)
        press(page, "3")
    accept(page)
    expect(page.locator("#verdict")).to_have_text("Right. You have passed the quiz.")
    press(page, "Enter")
    wait_for_post(page, POSTS[0])
    expect(page.locator("#occasion")).to_be_hidden()


def test_only_members_open_the_page(project, ann):
    stranger = client_of(join(make_project("fires"), "bob"))
    for path in ("/projects/floods/label/", "/projects/floods/label/setup/"):
        assert client_of(ann).get(path).status_code == 200
        assert stranger.get(path).status_code == 404
