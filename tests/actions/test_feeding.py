import json

import pytest
from django.core.management import call_command

from annotate.actions.adjudication import adjudicate
from annotate.actions.handing import next_items
from annotate.actions.labels import set_labels
from annotate.actions.people import set_excluded
from annotate.actions.projects import configure, create_project
from annotate.errors import Refused
from annotate.models import Project, Role
from annotate.queries.access import OPERATOR
from annotate.queries.review import queued, stamp
from tests.linking import QUOLM, SHARED, VARDANY, add_named, decided, link, link_next, links_project
from tests.scenes import add_posts, client_of, join, make_project, marks, run_jobs, send

TEXT = "Quolmwick in Upper Vardany is cut off from Zel"


@pytest.fixture
def links(project):
    links = links_project(feed=project)
    yield links
    links.refresh_from_db()
    assert (links.item_count, links.decided_count) == (links.items.count(), links.items.filter(state="decided").count())


def decide(post, *names):
    post.refresh_from_db()
    adjudicate(OPERATOR, post, marks(post.post.text, *names), stamp(post))
    run_jobs("feed", "spread")


def subjects(links):
    return [(item.subject["text"], item.subject["type"], item.withdrawn) for item in links.items.order_by("pk")]


def span(name, type="CITY"):
    return marks(TEXT, name, type=type)["spans"][0]


def press(reviewer, post, action):
    client, address = client_of(reviewer), f"/projects/floods/review/{post.pk}/"
    page = client.get(address).context
    return client.post(address, {"do": f"{action} {page['proposals'][0][0].first.pk}", "seen": page["seen"]})


def test_earlier_imported_and_later_decisions_all_arrive(project, tmp_path):
    earlier, later, _ = add_posts(project, TEXT, "Zel is dry", "Nobody has decided Brath")
    decide(earlier, "Quolmwick")
    call_command("create_project", "links", kind="links", feed="floods")
    links = Project.objects.get(slug="links")
    assert subjects(links) == [("Quolmwick", "CITY", False)]
    mention = {"text": "Peru", "type": "CTRY", "start_offset": 0, "end_offset": 4}
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"tweet_id": "9", "text": "Peru helps", "location_mentions": [mention]})
    )
    call_command("import_posts", "floods", tmp_path / "a.jsonl", event="Another")
    assert subjects(links)[1:] == [("Peru", "CTRY", False)]
    set_labels(OPERATOR, project, [*project.labels, {"code": "CAMP", "name": "Camp", "key": ""}])
    decide(later, ("Zel", "CAMP"))
    links.refresh_from_db()
    assert (subjects(links)[2:], links.codes[-1], links.events.count()) == ([("Zel", "CAMP", False)], "CAMP", 2)


def test_only_a_mentions_project_that_the_actor_leads_can_be_the_feed(project):
    lead = join(make_project("own"), "lead", Role.LEAD)
    join(project, "lead", Role.REVIEWER)
    with pytest.raises(Refused, match="Only a lead"):
        create_project(lead.user, "links", "links", feed=project)
    with pytest.raises(Refused, match="takes posts"):
        create_project(OPERATOR, "links", "mentions", feed=project)
    with pytest.raises(Refused, match="is fed by a mentions project"):
        create_project(OPERATOR, "links", "links", feed=links_project("other"))
    form = {"name": "Links", "kind": "links", "language": "en"}
    assert "valid choice" in client_of(lead).post("/new/project/", {**form, "feed": project.pk}).text
    assert not Project.objects.filter(slug="links").exists()
    client_of(lead).post("/new/project/", {**form, "feed": lead.project_id})
    assert Project.objects.get(slug="links").feed == lead.project


def test_a_feed_can_be_chosen_later_in_settings(project):
    decide(*add_posts(project, TEXT), "Zel")
    links = links_project()
    join(project, "lead", Role.LEAD)
    form = {"name": "Links", "language": "en", "audit_share": 0, "feed": project.pk}
    client_of(join(links, "lead", Role.LEAD)).post("/projects/links/settings/", form)
    run_jobs("feed")
    assert subjects(links) == [("Zel", "CITY", False)]


def test_a_withdrawn_mention_goes_unless_someone_has_worked_on_it(project, links):
    (post,) = add_posts(project, TEXT)
    decide(post, "Quolmwick", "Vardany", "Zel")
    ana, ben = join(links, "ana"), join(links, "ben")
    answered = link_next(ana)
    held = next_items(ana).holds[0].item
    decide(post)
    assert set(links.items.filter(withdrawn=True)) == set(links.items.all()) == {answered, held}
    assert not next_items(ben).holds
    send(ana, held, link(held))
    decide(post, answered.subject["text"])
    assert list(links.items.filter(withdrawn=False)) == [answered]
    assert decided([answered, held]) == [("single", QUOLM["id"])] * 2


def test_a_propagated_link_gives_way_to_a_change_upstream(project, links):
    first, retyped, dropped = add_posts(project, "Quolmwick 1", "Quolmwick 2", "Quolmwick 3")
    decide(first, "Quolmwick")
    link_next(join(links, "ana"), share=SHARED)
    decide(retyped, "Quolmwick")
    decide(dropped, "Quolmwick")
    assert [method for method, _ in decided(links.items.order_by("pk"))] == ["single", "propagated", "propagated"]
    decide(retyped, ("Quolmwick", "STAT"))
    decide(dropped)
    assert subjects(links) == [("Quolmwick", "CITY", False), ("Quolmwick", "STAT", False)]
    assert decided(links.items.order_by("pk")) == [("single", QUOLM["id"]), None]


def test_a_reviewer_takes_a_fix_and_the_link_stays_with_the_mention(project, links):
    configure(OPERATOR, links, overlap=2)
    (post,) = add_posts(project, TEXT)
    decide(post, "Vardany")
    for name in ("ana", "ben"):
        item = link_next(join(links, name), VARDANY, mention=span("Upper Vardany", "STAT"), added=[span("Zel")])
    assert list(queued(project, "fixes")) == [post]
    reviewer = join(project, "rev", Role.REVIEWER)
    press(reviewer, post, "take")
    press(reviewer, post, "take")
    run_jobs("feed")
    assert not queued(project, "fixes")
    assert subjects(links) == [("Upper Vardany", "STAT", False), ("Zel", "CITY", False)]
    assert decided(links.items.order_by("pk")) == [("agreed", VARDANY["id"]), None]
    assert links.items.order_by("pk")[0] == item


def test_a_fix_leaves_review_when_it_is_retracted_declined_or_its_author_is_excluded(project, links):
    (post,) = add_posts(project, TEXT)
    decide(post, "Quolmwick")
    ana = join(links, "ana")
    item = link_next(ana, added=[span("Zel")])
    send(ana, item, link(item))
    assert not queued(project, "fixes")
    send(ana, item, link(item, added=[span("Zel")]))
    set_excluded(OPERATOR, ana, True)
    assert not queued(project, "fixes")
    set_excluded(OPERATOR, ana, False)
    press(join(project, "rev", Role.REVIEWER), post, "decline")
    send(ana, item, link(item, added=[span("Zel")], confidence=2))
    run_jobs("feed")
    assert not queued(project, "fixes")
    assert subjects(links) == [("Quolmwick", "CITY", False)]


def test_with_no_feed_a_missed_mention_becomes_an_item_once_decided(db):
    links = links_project()
    add_named(links, TEXT)
    ana = join(links, "ana")
    link_next(ana, added=[span("Zel")])
    assert next_items(ana).holds[0].item.subject == span("Zel")
