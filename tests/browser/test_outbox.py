"""No answer is lost, stored twice, or stored in another's name, whatever the network and the browser do."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from annotate.actions.answers import Submission, submit
from annotate.models import Annotation, Hold, Project, Revision
from tests.browser.editor import (
    accept,
    names_on,
    open_editor,
    post_on,
    press,
    stored,
    suggest,
    wait_for_post,
    wait_until_saved,
)
from tests.scenes import add_posts, client_of, join, marks

POSTS = ["Flood in Derna", "Fire in Tyre", "Storm over Beira", "Quake near Izmir"]
API = "**/api/**"


@pytest.fixture
def items(site, project):
    items = add_posts(project, *POSTS)
    suggest(items[0], marks(POSTS[0], "Derna"))
    return items


@pytest.fixture
def ann(site, project):
    return join(project, "ann")


@pytest.fixture
def page(visit, items, ann):
    return open_editor(visit, ann)


def disconnect(page):
    page.context.route(API, lambda route: route.abort())


def reconnect(page):
    page.context.unroute(API)
    page.evaluate("dispatchEvent(new Event('online'))")


def sign_in(page, site, member):
    """Signing in replaces both the session and the CSRF cookie."""
    session = client_of(member).cookies[settings.SESSION_COOKIE_NAME]
    page.context.clear_cookies()
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": site}])


def test_a_lost_reply_shows_as_not_saved_and_the_retry_stores_nothing_twice(page, items):
    def lose_reply(route):
        route.fetch()
        route.abort()

    page.context.route(API, lose_reply)
    press(page, "Enter")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    expect(page.locator("#saving")).to_have_text("1 answer not saved")
    assert Annotation.objects.count() == 1
    page.context.unroute_all(behavior="wait")
    wait_until_saved(page)
    assert Revision.objects.count() == 1
    assert stored(items[0]) == [(9, 14, "CITY")]


def test_answers_outlive_a_reload_while_offline_and_arrive_in_order(page, items):
    disconnect(page)
    press(page, "Enter", "End", "3", "Enter")
    page.reload()
    expect(page.locator("#saving")).to_have_text("2 answers not saved")
    for text in (POSTS[1], POSTS[0]):
        press(page, "b")
        wait_for_post(page, text)
    press(page, "1", "Enter")
    assert not Annotation.objects.exists()

    reconnect(page)
    wait_until_saved(page)
    wait_for_post(page, POSTS[2])
    sent = Revision.objects.order_by("pk").values_list("annotation__item", "number")
    assert list(sent) == [(items[0].pk, 1), (items[1].pk, 1), (items[0].pk, 2)]
    assert stored(items[0]) == [(9, 14, "CTRY")]


@pytest.mark.parametrize("status", [500, 429, 200], ids=["fault", "throttled", "captive portal"])
def test_a_reply_that_is_no_receipt_drops_nothing(page, items, status):
    page.context.route(API, lambda route: route.fulfill(status=status, body="<p>Sorry</p>"))
    press(page, "Enter")
    expect(page.locator("#trouble")).to_contain_text("kept in this browser")
    reconnect(page)
    wait_until_saved(page)
    assert stored(items[0]) == [(9, 14, "CITY")]


def test_an_answer_waits_for_its_own_author_to_sign_in_again(page, site, project, ann):
    page.context.clear_cookies()
    press(page, "Enter")
    expect(page.locator("#trouble")).to_contain_text("You are signed out")
    expect(page.locator("#sign-in")).to_be_visible()

    sign_in(page, site, join(project, "bob"))
    expect(page.locator("#trouble")).to_contain_text("Someone else has signed in")
    bobs = page.context.new_page()
    bobs.goto(page.url)
    wait_for_post(bobs, POSTS[2])
    wait_until_saved(bobs)
    bobs.close()
    assert not Annotation.objects.exists()

    sign_in(page, site, ann)
    reconnect(page)
    wait_until_saved(page)
    assert Annotation.objects.get().member == ann


def test_a_refused_answer_comes_back_with_the_reason_and_blocks_no_other(page, project, items):
    disconnect(page)
    press(page, "Enter", "Enter")
    Project.objects.update(labels=[label for label in project.labels if label["code"] != "CITY"])
    reconnect(page)
    expect(page.locator("#reason")).to_contain_text("Unknown label 'CITY'")
    expect(page.locator("#mine")).to_have_text("1 answer by you")
    page.reload()
    expect(page.locator("#saving")).to_have_text("1 answer not saved")
    assert names_on(page) == [("Derna", "CITY")]
    press(page, "2")
    accept(page)
    assert stored(items[0]) == [(9, 14, "STAT")]
    wait_for_post(page, POSTS[2])


def test_an_answer_that_can_never_be_stored_can_be_discarded(page, items):
    Hold.objects.filter(item=items[0]).delete()
    press(page, "Enter")
    expect(page.locator("#reason")).to_contain_text("comes back next")
    assert post_on(page) == POSTS[1]
    press(page, "Enter")
    expect(page.locator("#reason")).to_contain_text("was not handed to you")
    press(page, "Shift+S")
    wait_until_saved(page)
    assert [annotation.item for annotation in Annotation.objects.all()] == [items[1]]


def test_a_revision_overtaken_from_another_browser_is_not_lost_in_silence(page, items, ann):
    accept(page)
    for key in "ab":
        submit(ann, Submission(key=key, item=items[0].pk, answer={"spans": []}))
    press(page, "b")
    wait_for_post(page, POSTS[0])
    press(page, "1", "Enter")
    expect(page.locator("#refusal")).to_be_visible()
    press(page, "Enter")
    expect(page.locator("#reason")).to_contain_text("another browser")
    accept(page)
    assert stored(items[0]) == [(9, 14, "CTRY")]


def test_edits_outlive_a_reload(page):
    press(page, "x", "Home", "1")
    page.reload()
    assert names_on(page) == [("Flood", "CTRY")]
    assert not Annotation.objects.exists()


def test_a_removed_suggestion_stays_removed_despite_an_old_draft_and_a_new_model(page, items):
    press(page, "2")
    draft = page.evaluate("({...localStorage})")
    press(page, "x")
    accept(page)
    page.evaluate("(draft) => Object.assign(localStorage, draft) && null", draft)
    suggest(items[0], marks(POSTS[0], "Flood", "Derna"))
    page.reload()
    wait_for_post(page, POSTS[1])
    press(page, "b")
    wait_for_post(page, POSTS[0])
    assert names_on(page) == []
    assert stored(items[0]) == []


def test_two_tabs_share_one_post_and_one_outbox(page, items):
    other = page.context.new_page()
    other.goto(page.url)
    wait_for_post(other, POSTS[0])
    disconnect(page)
    press(page, "Enter")
    wait_for_post(other, POSTS[1])
    press(other, "Enter")
    expect(page.locator("#saving")).to_have_text("2 answers not saved")
    for tab in (page, other):
        reconnect(tab)
    for tab in (page, other):
        wait_until_saved(tab)
        wait_for_post(tab, POSTS[2])
    assert list(Revision.objects.order_by("pk").values_list("annotation__item", flat=True)) == [i.pk for i in items[:2]]


def test_a_browser_that_stores_nothing_still_sends_and_says_to_stay(page, items):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('Full') } }")
    disconnect(page)
    press(page, "Enter")
    expect(page.locator("#trouble")).to_contain_text("Keep this page open")
    reconnect(page)
    wait_until_saved(page)
    assert stored(items[0]) == [(9, 14, "CITY")]
