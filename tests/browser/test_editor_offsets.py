"""What is selected on the screen is what is stored, in code points."""

import random

import regex

from annotate.kinds.mentions.spans import validate
from annotate.models import Annotation
from tests.browser.editor import (
    accept,
    correct_to,
    drag,
    drag_over,
    open_editor,
    post_on,
    press,
    rects,
    spans_on,
    spot,
    stored,
    wait_for_post,
)
from tests.scenes import add_posts, join, make_project

NAMES = ["Derna", "Zu\u0308rich", "São", "𐐀𐐨𐐩", "बिहार", "İzmir", "ᄒ\u1161\u11ab글", "𠮷", "بَيْرُوت", "חיפה"]
CLUTTER = [
    "🌊",
    "👩‍👩‍👧",
    "🇱🇧",
    "👍🏽",
    "❤️",
    "\r\n",
    "\n\n",
    "\t",
    "\u00a0",
    "\u200f",
    "\u3000",
    "…",
    "&lt;",
    " \u0301",
]


def test_emoji_before_a_span_count_as_one_each(visit, project):
    (item,) = add_posts(project, "🌊🌊 Flood in Derna")
    page = open_editor(visit, join(project, "ann"))
    drag_over(page, "Derna")
    press(page, "3")
    accept(page)
    assert stored(item) == [(12, 17, "CITY")]
    page.reload()
    page.locator("#back").click()
    wait_for_post(page, item.post.text)
    assert spans_on(page) == [(12, 17, "CITY")]


def test_windows_line_ends_survive(visit, project):
    (item,) = add_posts(project, "Road shut\r\n\r\nnear Tyre")
    page = open_editor(visit, join(project, "ann"))
    assert post_on(page) == "Road shut\r\n\r\nnear Tyre"
    drag_over(page, "Tyre")
    press(page, "3")
    accept(page)
    assert stored(item) == [(18, 22, "CITY")]


def test_mixed_directions_keep_their_order_and_joins(visit):
    project = make_project(language="ar")
    text = "حريق قرب Gate 5 في بيروت الآن"
    (item,) = add_posts(project, text)
    page = open_editor(visit, join(project, "ann"))
    letters = [rects(page, offset, offset + 1) for offset in range(len(text))]
    drag_over(page, "Gate 5")
    press(page, "9")
    drag_over(page, "بيروت")
    press(page, "3")

    # An Arabic letter that lost its join would change its width.
    assert [rects(page, offset, offset + 1) for offset in range(len(text))] == letters
    right_to_left = sorted(text.split(), key=lambda word: -spot(page, text.index(word))[0])
    assert right_to_left == ["حريق", "قرب", "5", "Gate", "في", "بيروت", "الآن"]
    accept(page)
    assert stored(item) == [(9, 15, "HPOI"), (19, 24, "CITY")]


def test_white_space_is_trimmed_and_alone_makes_no_span(visit, project):
    (item,) = add_posts(project, "Help\n\n\nOld Mill ")
    page = open_editor(visit, join(project, "ann"))
    (left, top), (right, bottom) = spot(page, 3, across=1), spot(page, 15, across=1)
    drag(page, (left + 10, top), (left + 60, top + (bottom - top) * 2 / 3))
    press(page, "9")
    assert spans_on(page) == []
    drag(page, (left + 10, top), (right + 10, bottom))
    press(page, "9")
    accept(page)
    assert stored(item) == [(7, 15, "HPOI")]


def test_any_marks_can_be_made_with_exact_drags(visit, project):
    text = "Shelter at Tulsa County Jail, #prayforjenks. " * 3
    (item,) = add_posts(project, text)
    page = open_editor(visit, join(project, "ann"))
    spans = [(11, 28, "HPOI"), (11, 23, "CNTY"), (38, 43, "CITY"), (56, 118, "OTHR")]
    correct_to(page, spans)
    accept(page)
    assert stored(item) == spans


def test_dragged_names_are_stored_exactly_among_awkward_characters(visit, project):
    dice = random.Random(1)
    posts = []
    for _ in range(8):
        names = dice.sample(NAMES, 3)
        posts.append(("".join(f"{''.join(dice.choices(CLUTTER, k=2))} {name} " for name in names), names))
    items = add_posts(project, *(text for text, _ in posts))
    page = open_editor(visit, join(project, "ann"), viewport={"width": 1280, "height": 1000})
    for item, (text, names) in zip(items, posts, strict=True):
        wait_for_post(page, text)
        for name in names:
            drag_over(page, name)
            press(page, "Escape")
        accept(page)
        spans = Annotation.objects.get(item=item).answer["spans"]
        assert [(span["start"], span["text"]) for span in spans] == [(text.index(name), name) for name in names]


def test_no_run_of_keys_makes_a_span_that_the_server_would_change_or_refuse(visit, project):
    add_posts(project, "Calm")
    page = open_editor(visit, join(project, "ann"))
    dice = random.Random(2)
    keys = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "End", "Space", "Escape", "KeyZ", "Digit1", "Digit2"]
    keys += ["BracketLeft", "BracketRight", "Comma", "Period"]
    runs = [
        {
            "text": "".join(dice.choices([*NAMES, *CLUTTER, " ", "#", "_", "\x1c", "\x85"], k=14)),
            "presses": [{"code": dice.choice(keys), "shiftKey": dice.random() < 0.3} for _ in range(40)],
        }
        for _ in range(60)
    ]
    answers = page.evaluate(
        """async (runs) => {
            const setup = JSON.parse(document.querySelector("#setup").textContent);
            const root = document.body.appendChild(document.createElement("div"));
            const editor = (await import(setup.editor)).mount(root, setup);
            return runs.map(({ text, presses }) => {
                editor.show({ text, answer: null });
                for (const press of presses) editor.key(new KeyboardEvent("keydown", press));
                return editor.answer();
            });
        }""",
        runs,
    )
    assert sum(len(answer["spans"]) for answer in answers) > len(runs)
    for run, answer in zip(runs, answers, strict=True):
        assert validate(answer, run["text"], project.codes) == answer
        inside_letters = {
            offset
            for letter in regex.finditer(r"(?=\S)\X", run["text"])
            for offset in range(letter.start() + 1, letter.end())
        }
        assert not inside_letters & {span[edge] for span in answer["spans"] for edge in ("start", "end")}
