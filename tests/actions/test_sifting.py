import pytest
from django.core.management import call_command

from annotate.actions.adjudication import adjudicate
from annotate.actions.handing import next_items
from annotate.actions.labels import set_labels
from annotate.actions.sifting import set_sieve
from annotate.errors import NotFound, Refused
from annotate.models import Project, Role
from annotate.queries.access import OPERATOR
from annotate.queries.review import stamp
from annotate.queries.sifting import passing
from tests.categories import LOSS, RESCUE, UNRELATED, categories_project, labels, load_labelled, suggest
from tests.files import exported, jsonl, load, row
from tests.linking import links_project
from tests.scenes import add_posts, answer_next, client_of, join, run_jobs


@pytest.fixture
def quake(db):
    yield categories_project()
    for project in Project.objects.all():
        assert project.item_count == project.items.count()


def texts(project):
    run_jobs("sift", "feed", "take_event")
    return sorted(project.items.values_list("post__text", flat=True))


def decide(item, code):
    item.refresh_from_db()
    adjudicate(OPERATOR, item, labels(code), stamp(item))


def test_decisions_and_scores_let_posts_through_and_a_decision_overrules_the_model(quake, project):
    decided, likely, split, overruled, unlikely, _ = add_posts(quake, *"abcdef")
    decide(decided, RESCUE)
    suggest(quake, [likely, overruled])
    suggest(quake, [split], **{LOSS: 0.3, RESCUE: 0.3, UNRELATED: 0.4})
    suggest(quake, [unlikely], **{LOSS: 0.2, UNRELATED: 0.8})
    decide(overruled, UNRELATED)
    set_sieve(OPERATOR, project, quake, [LOSS, "Rescue"])
    assert (texts(project), project.events.get()) == (["a", "b", "c"], quake.events.get())
    set_sieve(OPERATOR, project, quake, [LOSS, RESCUE], 0.9)
    assert texts(project) == ["a", "b"]
    set_sieve(OPERATOR, project, quake, [LOSS, RESCUE], by_model=False)
    assert texts(project) == ["a"]


def test_later_posts_scores_and_decisions_are_followed(quake, project):
    set_sieve(OPERATOR, project, quake, [LOSS])
    first, second = add_posts(quake, "a", "b")
    assert texts(project) == []
    suggest(quake, [first, second])
    assert texts(project) == ["a", "b"]
    suggest(quake, [first], **{UNRELATED: 0.9})
    decide(second, UNRELATED)
    assert texts(project) == []
    decide(first, LOSS)
    assert texts(project) == ["a"]


def test_work_stays_and_is_exported_when_its_post_stops_passing(quake, project):
    items = add_posts(quake, "Aluva", "Derna", "Tyre")
    suggest(quake, items)
    set_sieve(OPERATOR, project, quake, [LOSS])
    texts(project)
    answered = answer_next(join(project, "ana")).item.post.text
    held = next_items(join(project, "ben")).holds[0].item.post.text
    for item in items:
        decide(item, UNRELATED)
    assert texts(project) == sorted([answered, held])
    assert [line["text"] for line in exported(project)] == [answered]


def test_a_projects_own_posts_are_sifted_too_and_come_back_when_it_stops(quake, project, tmp_path):
    rows = [("wall fell", UNRELATED), ("RT wall fell", LOSS)]
    load_labelled(quake, tmp_path, rows, event_name="Quake")
    call_command("sift", project.slug, "--by", quake.slug, "--label", LOSS)
    load_labelled(project, tmp_path, [*rows, ("unknown there", "")], event_name="Quake")
    assert texts(project) == ["RT wall fell", "unknown there"]
    call_command("sift", project.slug, "--stop")
    assert project.items.count() == 3


def test_a_copy_becomes_the_original_when_that_leaves(quake, project):
    original, copy = add_posts(quake, "wall fell", "RT wall fell")
    suggest(quake, [original, copy])
    set_sieve(OPERATOR, project, quake, [LOSS])
    texts(project)
    decide(original, UNRELATED)
    assert (texts(project), project.items.get().repeat) == (["RT wall fell"], False)


def test_a_links_project_gets_only_the_mentions_of_posts_that_pass(quake, project, tmp_path):
    posts = jsonl(row(1, "Aluva fell", "Aluva") | {"label": LOSS}, row(2, "Derna sale", "Derna") | {"label": UNRELATED})
    load(quake, tmp_path, posts, event_name="Quake")
    links = links_project(feed=project)
    set_sieve(OPERATOR, links, quake, [LOSS])
    load(project, tmp_path, posts, event_name="Quake")
    assert texts(links) == ["Aluva fell"]
    for item, code in zip(quake.items.order_by("pk"), (UNRELATED, LOSS), strict=True):
        decide(item, code)
    assert texts(links) == ["Derna sale"]
    set_sieve(OPERATOR, links, None)
    assert texts(links) == ["Aluva fell", "Derna sale"]


def test_sieves_can_be_chained(quake, project):
    topical = categories_project("topical", "on-topic")
    (item,) = add_posts(topical, "a")
    set_sieve(OPERATOR, quake, topical, ["on topic"])
    set_sieve(OPERATOR, project, quake, [LOSS])
    decide(item, "on-topic")
    texts(quake)
    suggest(quake, quake.items.all())
    assert texts(project) == ["a"]
    decide(item, "off-topic")
    assert (texts(project), passing(project, [item.post_id])) == ([], set())
    with pytest.raises(Refused, match="its own posts"):
        set_sieve(OPERATOR, topical, quake, [LOSS])


def test_a_sieve_that_cannot_work_is_refused(quake, project):
    for arguments, reason in [
        ((project, quake), "Choose the labels"),
        ((project, quake, ["flood"]), "Unknown label “flood”"),
        ((project, quake, [LOSS], float("nan")), "from 0 to 1"),
        ((quake, project), "is not"),
        ((links_project(), quake, [LOSS]), "First choose a mentions project"),
    ]:
        with pytest.raises(Refused, match=reason):
            set_sieve(OPERATOR, *arguments)
    with pytest.raises(NotFound):
        set_sieve(join(project, "lead", Role.LEAD).user, project, quake, [LOSS])
    set_sieve(OPERATOR, project, quake, [LOSS])
    with pytest.raises(Refused, match="sifted by loss_description"):
        set_labels(OPERATOR, quake, quake.labels[1:])


def test_a_lead_counts_then_saves_then_stops_on_the_page(quake, project):
    suggest(quake, add_posts(quake, "a", "b", "c")[:2])
    join(quake, "lead", Role.LEAD)
    client, address = client_of(join(project, "lead", Role.LEAD)), "/projects/floods/settings/sifting/?source=quake"
    assert client.get(address).context["form"].initial["codes"] == [LOSS]
    chosen = {"codes": LOSS, "threshold": "60", "by_model": "on"}
    assert client.post(address, chosen | {"count": ""}).context["counts"] == (0, 2, 1, 3, False)
    assert texts(project) == []
    assert "sifted by" in client.post(address, chosen, follow=True).text
    assert texts(project) == ["a", "b"]
    client.post(address, {"stop": ""})
    assert texts(project) == ["a", "b", "c"]
