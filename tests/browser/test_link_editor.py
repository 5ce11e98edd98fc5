"""Linking one mention: each action by key and by mouse."""

import pytest
from playwright.sync_api import expect

from annotate.models import Annotation, Decision
from tests.browser.editor import accept, drag, press, wait_for_post
from tests.browser.link_editor import (
    FRANCE,
    TENNESSEE,
    TEXAS,
    add_post,
    answer_to,
    button,
    links_project,
    open_links,
    options_on,
    verdict,
    wait_for_context,
)
from tests.nominatim import replying, stand_in
from tests.places import place
from tests.scenes import join


@pytest.fixture
def project(site):
    return links_project(judge_features=False)


@pytest.fixture
def ann(project):
    return join(project, "ann")


def go_on(page, text):
    accept(page)
    wait_for_post(page, text)
    wait_for_context(page)


def test_enter_takes_the_top_place_and_a_digit_an_arrow_or_a_click_another(project, ann, visit):
    items = [add_post(project, f"Floods in [{name}]")[0] for name in "ABCDE"]
    page = open_links(visit, ann)
    expect(verdict(page)).to_have_attribute("data-state", "suggested")
    expect(page.locator("#editor .flagged")).to_have_count(3)
    expect(page.locator(".usefulness")).to_be_hidden()
    go_on(page, "Floods in B")
    press(page, "2", "q", "t")
    expect(verdict(page)).to_have_attribute("data-state", "chosen")
    go_on(page, "Floods in C")
    press(page, "ArrowDown", "ArrowDown", "1", "z", "z", "Shift+Z")
    go_on(page, "Floods in D")
    options_on(page).nth(1).click()
    button(page, "2 Likely").click()
    go_on(page, "Floods in E")
    page.locator("#editor .flagged > span", has_text="3").click()
    accept(page)

    answers = [answer_to(item) for item in items]
    assert [answer["place"] for answer in answers] == [TEXAS, FRANCE, TENNESSEE, FRANCE, TENNESSEE]
    assert [answer["confidence"] for answer in answers] == [3, 1, 3, 2, 3]
    assert not any(answer["features"] for answer in answers)


def test_with_nothing_preselected_enter_says_what_is_needed_and_a_reason_will_do(project, ann, visit):
    (abstained,) = add_post(project, "Help from [Paris] Hilton", abstains=True)
    (blind,) = add_post(project, "Boats in [Benghazi]", options=None)
    page = open_links(visit, ann)
    press(page, "Enter")
    expect(verdict(page)).to_contain_text("Pick a place")
    press(page, "1", "x", "Enter")
    expect(verdict(page)).to_contain_text("Give the reason")
    assert not Annotation.objects.exists()
    press(page, "2")
    go_on(page, "Boats in Benghazi")

    expect(options_on(page).first).to_contain_text("Libya")
    expect(page.locator("#editor .places [aria-pressed=true]")).to_have_count(0)
    button(page, "Unlinkable").click()
    button(page, "Not on the map").click()
    accept(page)
    assert [(answer_to(item)["place"], answer_to(item)["reason"]) for item in (abstained, blind)] == [
        (None, "PER"),
        (None, "MISSING"),
    ]


def test_typing_a_search_fires_no_shortcut_and_enter_waits_for_its_results(project, ann, visit):
    (item,) = add_post(project, "Floods in [Paris]")
    page = open_links(visit, ann)
    expect(button(page, "Online")).to_have_count(0)
    press(page, "/")
    page.keyboard.type("sfbg2xp?")
    press(page, "Escape")
    expect(options_on(page)).to_have_count(3)
    expect(verdict(page)).to_have_attribute("data-state", "suggested")

    page.get_by_role("searchbox").click()
    page.keyboard.type("benghazi")
    press(page, "Enter")
    expect(verdict(page)).to_contain_text("Libya")
    assert not Annotation.objects.exists()
    accept(page)
    assert (answer_to(item)["place"]["country_code"], answer_to(item)["keyword"]) == ("ly", "benghazi")


def test_nominatim_is_asked_only_on_purpose_and_its_failure_is_explained(project, ann, visit, settings, monkeypatch):
    (item,) = add_post(project, "Fire at the [institute]")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("annotate.actions.online_search.INTERVAL", 0.01)
    with stand_in() as server:
        settings.NOMINATIM_URL, settings.NOMINATIM_CONTACT = server.url, "desk@example.org"
        working, server.reply = server.reply, replying(b"broken", 500)
        page = open_links(visit, ann)
        with page.expect_response("**/places/?q=*"):
            press(page, "/")
        assert not server.asked
        press(page, "Control+Enter")
        expect(page.locator(".places .news")).to_contain_text("The search online failed.")
        server.reply = working
        press(page, "Escape", "i")
        expect(options_on(page)).to_contain_text(["معهد الأورام"])
        press(page, "1")
        accept(page)
    assert (answer_to(item)["place"]["osm_id"], len(server.asked)) == (42, 2)


def test_a_pin_is_dropped_by_keys_by_a_click_or_by_its_position(project, ann, visit):
    items = [add_post(project, f"Go to [{name}]", abstains=name == "hall")[0] for name in ("camp", "hall", "quay")]
    page = open_links(visit, ann)
    press(page, "p", "ArrowUp", "Shift+ArrowRight")
    page.keyboard.type("Shelter 2 bags")
    press(page, "Enter")
    go_on(page, "Go to hall")

    button(page, "Pin").click()
    press(page, "Enter")
    expect(verdict(page)).to_contain_text("Put the pin on the map")
    page.locator("#editor .chart").click()
    button(page, "Drop the pin").click()
    go_on(page, "Go to quay")

    press(page, "p")
    page.get_by_label("Latitude, longitude").fill("91, 0")
    press(page, "Enter")
    expect(verdict(page)).to_contain_text("Put the pin on the map")
    page.get_by_label("Latitude, longitude").fill("16.8 S, 179.9 W")
    press(page, "Enter")
    accept(page)

    keyed, clicked, typed = (answer_to(item)["place"] for item in items)
    assert (keyed["name"], keyed["source"]) == ("Shelter 2 bags", "pin")
    assert 0 < keyed["lat"] - TEXAS["lat"] < 0.1 and 0 < keyed["lon"] - TEXAS["lon"] < 0.5
    assert clicked["name"] == "hall" and TEXAS["lon"] < clicked["lon"] < FRANCE["lon"]
    assert (typed["lat"], typed["lon"]) == (-16.8, -179.9)


def test_only_judgements_that_were_made_or_prefilled_are_recorded(visit):
    project = links_project(judge_features=True)
    add_post(project, "Which roads are open?")
    (item,) = add_post(project, "Not the one to [Paris] #flood", reply_to="0")
    page = open_links(visit, join(project, "ann"))
    expect(page.locator(".thread li")).to_have_text(["Which roads are open?", "This post"])
    press(page, "h", "r", "r", "t", "t", "t", "t")
    button(page, "Entities").click()
    accept(page)
    judged = {"hashtags": "Yes", "replies": "No", "entities": "Yes"}
    assert answer_to(item)["features"] == {**judged, "urls": "None", "other_lms": "None"}


def test_the_span_is_fixed_and_a_mention_added_in_the_span_editor_and_a_reload_keeps_them(project, ann, visit):
    (item,) = add_post(project, "🌊 New [York] and Albany")
    page = open_links(visit, ann)
    press(page, "m", "x", "Enter")
    expect(verdict(page)).to_contain_text("The mention needs a mark")
    press(page, "z", "[", "2", "s", "Enter")
    expect(options_on(page).first).to_contain_text("New York")
    expect(page.locator(".share")).not_to_be_checked()
    press(page, "1")

    button(page, "Add missed").click()
    passage = page.locator(".fixing .passage")
    box = passage.evaluate(
        "(p) => { const r = new Range(); r.selectNodeContents(p); return r.getBoundingClientRect() }"
    )
    middle = box["y"] + box["height"] / 2
    drag(page, (box["right"] - 40, middle), (box["right"] - 5, middle))
    press(page, "3")
    button(page, "Done").click()
    page.reload()
    expect(page.locator("#editor .post .mark")).to_have_count(2)
    accept(page)

    answer = answer_to(item)
    assert answer["mention"] == {"start": 2, "end": 10, "text": "New York", "type": "STAT"}
    assert answer["added"] == [{"start": 15, "end": 21, "text": "Albany", "type": "CITY"}]
    assert "New York" in answer["place"]["name"]


def test_a_link_is_shared_but_for_exceptions_and_going_back_undoes_it(project, ann, visit):
    first, *others = (add_post(project, f"Post {number} from [Paris]")[0] for number in range(5))
    page = open_links(visit, ann)
    expect(page.locator(".share")).to_contain_text("Also links 4 other mentions of this name")
    press(page, "v", "1", "2", "2", "ArrowDown", "Space", "Space")
    options_on(page).filter(has_text="Post 4").click()
    expect(page.locator(".share")).to_contain_text("Also links 2 other")
    left_out = options_on(page).filter(has_text="Left out").all_inner_texts()
    accept(page)
    shared = Decision.objects.filter(method="propagated")
    kept = {item.pk for item in others if not any(item.post.text in row for row in left_out)}
    assert len(kept) == 2 and set(shared.values_list("item", flat=True)) == kept

    press(page, "b")
    wait_for_post(page, first.post.text)
    expect(page.locator(".share")).to_contain_text("Also links 2 other")
    expect(page.locator("#verb")).to_have_text("Keep")
    press(page, "l")
    accept(page)
    assert not shared.exists()


def test_a_mention_shown_as_asked_apart_is_not_linked_whatever_is_picked(project, ann, visit):
    add_post(project, "Floods in [Paris]")
    add_post(project, "The Seine at [Paris]", [FRANCE, TEXAS])
    page = open_links(visit, ann)
    button(page, "View").click()
    expect(options_on(page)).to_contain_text(["Asked apart"])
    press(page, "Escape", "2")
    accept(page)
    assert Decision.objects.count() == 1


def test_the_next_context_is_in_hand_and_a_failed_one_is_explained_and_fetched_again(project, ann, visit):
    items = [add_post(project, f"Floods in [{name}]")[0] for name in "ABC"]
    page = open_links(visit, ann)
    page.wait_for_function(
        "(id) => performance.getEntriesByType('resource').some(({name}) => name.endsWith(`/${id}/context/`))",
        arg=items[1].pk,
    )
    page.route("**/context/", lambda route: route.fulfill(status=500))
    go_on(page, "Floods in B")
    expect(options_on(page)).to_have_count(3)
    accept(page)
    expect(page.locator(".places .news")).to_contain_text("could not be fetched. The server has a fault (500).")
    expect(options_on(page)).to_have_count(1)
    page.unroute("**/context/")
    expect(options_on(page)).to_have_count(3)


def test_markup_stays_text_and_arabic_runs_right_to_left_at_tablet_width(visit):
    project = links_project("ar")
    markup = "<img src=x><b>بيروت</b>"
    add_post(project, f"سؤال {markup}")
    add_post(project, f"RT وصلنا [بيروت] و [{markup}]", [place(markup, 33.9, 35.5)], reply_to="0")
    add_post(project, f"{markup} في [بيروت]")
    page = open_links(visit, join(project, "ann"), viewport={"width": 768, "height": 1024}, color_scheme="dark")
    for shown in (".places .name", ".flagged bdi", ".spot.other", ".verdict", ".thread"):
        expect(page.locator(f"#editor {shown}")).to_contain_text(markup)
    press(page, "v")
    expect(options_on(page)).to_contain_text([markup])
    expect(page.locator("#desk img, #desk b:not(.usefulness b)")).to_have_count(0)
    expect(page.locator(".post .passage")).to_have_attribute("dir", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_undoing_a_fix_brings_the_mentions_own_candidates_back(project, ann, visit):
    add_post(project, "🌊 New [York] and Albany")
    page = open_links(visit, ann)
    wait_for_context(page)
    own = options_on(page).first.text_content()
    press(page, "m", "[", "Enter")
    expect(options_on(page).first).to_contain_text("New York")
    press(page, "z")
    expect(options_on(page).first).to_have_text(own)
