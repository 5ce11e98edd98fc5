import json

import pytest
from django.core.management import call_command

from annotate.models import Role
from annotate.queries.posts import PAGE
from tests.scenes import add_posts, answer_next, client_of, join

POSTS = ["Flood in MÉXICO city", "郑州地震", "انفجار في بَيروت", "100% <b>wet</b> says @relief_desk"]


@pytest.fixture
def find(project):
    add_posts(project, *POSTS)
    client = client_of(join(project, "lead", Role.LEAD))
    return lambda **filters: client.get("/projects/floods/posts/", filters)


def texts(response):
    return [item.post.text for item in response.context["found"].items]


@pytest.mark.parametrize(("words", "index"), [("city mexico", 0), ("地震", 1), ("بيروت", 2), ("%", 3), ("3", 2)])
def test_search_ignores_case_and_accents_and_finds_short_words_and_ids(find, words, index):
    assert texts(find(words=words)) == [POSTS[index]]


def test_filters_by_state_label_and_event(project, find, capsys):
    answer_next(join(project, "a"), ("MÉXICO", "CTRY"), ("city", "OTHR"), flag="unsure")
    (other,) = add_posts(project, "Fire", event="second")
    assert texts(find(view="decided")) == texts(find(view="flagged")) == texts(find(label="CTRY")) == POSTS[:1]
    assert texts(find(label="CITY")) == []
    assert texts(find(event=other.post.event_id, view="undecided")) == ["Fire"]

    call_command("list_posts", "floods", "--label", "ctry", "--search", "flood")
    assert json.loads(capsys.readouterr().out)["decision"]["spans"][0]["text"] == "MÉXICO"


def test_markup_stays_text_and_handles_are_masked(find):
    page = find().text
    assert "&lt;b&gt;wet" in page
    assert "relief_desk" not in page


def test_paging_reaches_every_post_once_and_goes_back(project, find):
    add_posts(project, *(f"Post {number}" for number in range(2 * PAGE)))
    pages = [find().context["found"]]
    while pages[-1].has_later:
        pages.append(find(after=pages[-1].items[-1].pk).context["found"])
    assert [item for page in pages for item in page.items] == list(project.items.order_by("pk"))
    assert find(before=pages[1].items[0].pk).context["found"] == pages[0]
