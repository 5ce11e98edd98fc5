import json

import pytest

from annotate.actions.projects import configure
from annotate.models import Decision, Item, Role
from annotate.queries.access import OPERATOR
from annotate.queries.review import stamp
from annotate.web import review
from tests.scenes import add_posts, client_of, join, make_project, marks, send
from tests.teams import decided, team, voted

TEXT = "@relief_desk <b>Boats</b> reach Aluva"
QUEUE = "/projects/floods/review/"


@pytest.fixture
def project(db):
    return make_project(overlap=2)


@pytest.fixture
def people(project):
    return team(project, 2)


@pytest.fixture
def lead(project):
    return client_of(join(project, "lead", Role.LEAD))


def act(client, item, **fields):
    return client.post(f"{QUEUE}{item.pk}/", {"seen": stamp(Item.objects.get(pk=item.pk)), **fields})


def test_annotators_see_nothing_of_review_and_another_project_s_item_is_not_found(project, people, lead):
    item = voted(project, people, TEXT, ["Aluva"], [])
    annotator = client_of(people[0])
    replies = [annotator.get(QUEUE), annotator.get(f"{QUEUE}{item.pk}/"), act(annotator, item, answer='{"spans":[]}')]
    assert [reply.status_code for reply in replies] == [403] * 3
    (foreign,) = add_posts(make_project("fires"), "Smoke")
    assert [lead.get(f"{QUEUE}{pk}/").status_code for pk in (foreign.pk, 10**30)] == [404, 404]


def test_each_queue_lists_its_own_in_pages(project, people, lead, monkeypatch):
    assert b"No disputes" in lead.get(QUEUE).content
    monkeypatch.setattr(review, "PAGE", 2)
    *disputed, escalated = [voted(project, people, TEXT, ["Aluva"], []) for _ in range(4)]
    act(lead, escalated, do="escalate")
    flagged = voted(project, people, TEXT, [], [])
    send(people[0], flagged, {"spans": []}, flag="Which Aluva?")
    waiting = voted(project, people, TEXT, ["Aluva"])

    def listed(query):
        return [item for item, *_ in lead.get(f"{QUEUE}?{query}").context["rows"]]

    assert [listed(""), listed("page=2"), listed("page=x")] == [disputed[:2], disputed[2:], disputed[:2]]
    assert [listed(f"queue={name}") for name in ("escalated", "flagged", "waiting")] == [
        [escalated],
        [flagged],
        [waiting],
    ]


def test_the_page_says_why_and_shows_history_with_handles_masked_and_text_as_text(project, people, lead):
    configure(OPERATOR, project, show_handles=True)
    item = voted(project, people, TEXT, ["@relief_desk"], ["@relief_desk"])
    configure(OPERATOR, project, show_handles=False)
    send(people[1], item, marks(project.shown(TEXT), "Aluva"), flag="<i>odd</i>")
    act(lead, item, do="comment", text="<script>x</script>")
    page = lead.get(f"{QUEUE}{item.pk}/").content.decode()
    assert all(words in page for words in ("in doubt: 1 of 2", "Revision 2", "1 past decision", "&lt;script&gt;"))
    assert not any(words in page for words in ("relief_desk", "<b>", "<i>", "<script>x"))

    _, taken = lead.get(f"{QUEUE}{item.pk}/").context["sides"][0]
    act(lead, item, answer=taken)
    assert decided(item) == [("@relief_desk", "CITY")]


def test_a_side_names_what_it_lacks_but_not_other_forms_of_what_it_marks(project, people, lead):
    item = voted(project, people, "Aluva and New York City", ["New York"], ["Aluva", "New York City"])
    shown = [side for side, _ in lead.get(f"{QUEUE}{item.pk}/").context["sides"]]
    assert [(len(side.differing), side.lacking) for side in shown] == [(1, ["Aluva"]), (2, [])]


def test_an_item_that_nobody_has_answered_can_be_decided_and_made_a_gold_question(project, lead):
    (item,) = add_posts(project, "Flood in Derna")
    assert b"Nobody has answered" in lead.get(f"{QUEUE}{item.pk}/").content
    act(lead, item, answer=json.dumps(marks("Flood in Derna", "Derna")))
    assert act(client_of(join(project, "reviewer", Role.REVIEWER)), item, do="gold").status_code == 403
    act(lead, item, do="gold")
    assert project.items.get().gold


@pytest.mark.parametrize(
    "fields", [{"answer": "{"}, {"answer": "null"}, {"do": "comment"}, {"do": "reopen"}, {"do": "return"}, {"do": "?"}]
)
def test_a_bad_request_is_refused_on_the_page(project, people, lead, fields):
    reply = act(lead, voted(project, people, TEXT, ["Aluva"], []), **fields)
    assert (reply.status_code, bool(reply.context["refusal"]), Decision.objects.count()) == (400, True, 0)


def test_a_lead_previews_makes_and_undoes_a_ruling(project, people, lead):
    item = voted(project, people, TEXT, ["Aluva"], [("Aluva", "DIST")])
    address = f"{QUEUE}name/?event={item.post.event_id}&name=aluva"
    assert client_of(join(project, "reviewer", Role.REVIEWER)).get(address).status_code == 403
    assert lead.get(f"{QUEUE}name/?event=0&name=aluva").status_code == 404
    assert b'id="settled">1<' in lead.get(f"{address}&label=DIST").content

    assert b"Undo the ruling" in lead.post(address, {"label": "DIST"}, follow=True).content
    assert b"is District throughout the event" in lead.get(f"{QUEUE}{item.pk}/").content
    assert b"Earlier rulings" in lead.post(address, {"withdraw": project.rulings.get().pk}, follow=True).content
    assert decided(item) is None
