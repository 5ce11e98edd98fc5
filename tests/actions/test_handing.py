from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotate.actions.handing import MAX_HOLDS, next_items
from annotate.actions.projects import configure
from annotate.models import Annotation, Decision, Hold, Item, Member, Reason
from annotate.queries.access import OPERATOR
from tests.scenes import add_posts, answer_next, client_of, join, make_project, marks, send


def ids(member, count=1, exclude=()):
    return [hold.item_id for hold in next_items(member, count, exclude).holds]


def walk_away(member):
    member.holds.update(expires_at=timezone.now() - timedelta(seconds=1))


@pytest.mark.race
def test_eight_people_asking_at_once_get_eight_items(transactional_db):
    project = make_project()
    add_posts(project, *(f"Flood in ward {number}" for number in range(12)))
    members = [join(project, f"person{number}").pk for number in range(8)]

    def ask(member_id):
        try:
            return ids(Member.objects.get(pk=member_id))[0]
        finally:
            connection.close()

    with ThreadPoolExecutor(16) as pool:
        handed = list(pool.map(ask, members * 2))

    assert len(set(handed)) == 8
    assert handed[:8] == handed[8:], "a second tab gets that person's item"


def test_an_abandoned_item_goes_to_someone_else_and_the_late_answer_is_an_extra_opinion(project):
    (item,) = add_posts(project, "Flood in Derna")
    first, second = join(project, "a"), join(project, "b")
    assert ids(first) == [item.pk]
    assert next_items(second).waiting.startswith("1 held by someone else")

    walk_away(first)
    answer_next(second, "Derna")
    late = send(first, item, {"spans": []})

    assert late.extra
    assert Annotation.objects.count() == 2
    assert Decision.objects.get().answer == marks("Flood in Derna", "Derna")


def test_with_overlap_two_a_person_counts_once_and_a_third_is_not_served(db):
    project = make_project(overlap=2)
    (item,) = add_posts(project, "Flood in Derna")
    first, second, third = (join(project, name) for name in "abc")
    answer_next(first, "Derna", flag="only the first person wrote this")
    send(first, item, marks("Flood in Derna", ("Derna", "DIST")))
    assert not Decision.objects.exists()
    assert ids(first) == []

    client = client_of(second)
    replies = [
        client.post("/api/projects/floods/next/", {}, format="json"),
        client.get("/api/projects/floods/answers/"),
        client.get("/projects/floods/"),
    ]
    assert [served["id"] for served in replies[0].json()["items"]] == [item.pk]
    assert not any(word in reply.content for reply in replies for word in (b"DIST", b"only the first"))
    assert ids(third) == []

    send(second, item, marks("Flood in Derna", ("Derna", "DIST")))
    assert ids(third) == []
    assert Decision.objects.get().method == "agreed"


def test_overlap_can_cover_a_share_of_items(db):
    project = make_project(overlap=2, overlap_share=0.3)
    add_posts(project, *(f"Post {number}" for number in range(100)))
    member = join(project, "a")
    for _ in range(100):
        answer_next(member)
    waiting = list(project.items.filter(vacancies=1).order_by("draw"))
    assert 15 < len(waiting) < 45
    assert waiting[-1].draw - waiting[0].draw > 0.6, "the share is spread over the queue"


def test_the_prefetched_item_stays_held_while_an_unsent_answer_is_left_out(project):
    one, two, three = (item.pk for item in add_posts(project, "one", "two", "three"))
    member = join(project, "a")
    assert ids(member, 2) == [one, two]
    assert ids(member, 2, exclude=[one]) == [two, three]
    assert ids(join(project, "b")) == []


def test_nobody_can_hoard_the_queue(project):
    add_posts(project, *(f"Post {number}" for number in range(MAX_HOLDS + 10)))
    member, held = join(project, "a"), []
    for _ in range(10):
        held += ids(member, 5, held)
    assert len(held) == MAX_HOLDS


def test_retweets_and_copies_come_after_every_other_post(project):
    text = "Bridge at Aluva is under water"
    items = add_posts(project, text, f"RT @relief_desk: {text} https://example.org/1", text.upper(), "Boats needed")
    member = join(project, "a")
    assert [answer_next(member).item_id for _ in items] == [items[index].pk for index in (0, 3, 1, 2)]


def test_ranked_items_come_first_and_a_skipped_one_goes_only_to_others(project):
    unranked, ranked = add_posts(project, "one", "two")
    Item.objects.filter(pk=ranked.pk).update(rank=0)
    first, second = join(project, "a"), join(project, "b")
    assert ids(first) == [ranked.pk]
    send(first, ranked, None)
    assert ids(first) == [unranked.pk]
    assert ids(second) == [ranked.pk]


def test_a_share_of_items_is_drawn_at_random_and_shown_blind_to_everyone(project):
    configure(OPERATOR, project, audit_share=0.25, overlap=2)
    add_posts(project, *(f"Post {number}" for number in range(300)))
    project.items.update(suggestion={"spans": []})
    first, second = join(project, "a"), join(project, "b")
    answers = [answer_next(first) for _ in range(100)]
    blind = {answer.item_id for answer in answers if answer.suggestion is None}

    assert 12 < len(blind) < 40
    assert blind == {answer.item_id for answer in answers if answer.reason == Reason.AUDIT}
    assert project.items.filter(pk__in=blind, draw__gt=0.5).count() > 3
    assert blind == {answer.item_id for answer in (answer_next(second) for _ in answers) if answer.suggestion is None}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It reads SQLite's query plans.")
@pytest.mark.parametrize("audit_share", [0, 1])
def test_handing_out_reads_only_indexes(project, audit_share, django_assert_max_num_queries):
    configure(OPERATOR, project, audit_share=audit_share, gold_share=0.5)
    add_posts(project, *(f"Post {number}" for number in range(20)))
    member = join(project, "a")
    with django_assert_max_num_queries(60) as asked:
        next_items(member, 3)
    with connection.cursor() as cursor:
        plans = [
            row[-1]
            for query in asked.captured_queries
            if query["sql"].startswith(('SELECT "annotate_item"', 'SELECT 1 AS "a" FROM "annotate_item"'))
            for row in cursor.execute("EXPLAIN QUERY PLAN " + query["sql"]).fetchall()
            if "annotate_item " in row[-1] or "B-TREE" in row[-1]
        ]
    assert Hold.objects.count() == 3
    assert plans
    assert [plan for plan in plans if "INDEX item" not in plan] == []
