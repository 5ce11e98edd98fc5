"""What people wait for does not grow with the project. Work is counted in SQLite's own steps, which never vary."""

from contextlib import contextmanager
from functools import partial

import pytest
from django.db import connection, transaction

from annotate.actions import projects
from annotate.actions.bulk import insert_rows
from annotate.actions.handing import next_items, release
from annotate.actions.importing import Choices, import_file
from annotate.actions.locking import Turns, writing
from annotate.models import Annotation, Decision, Item, Post, Reason, Role, Suspect
from annotate.queries import surveys
from annotate.queries.access import OPERATOR
from annotate.queries.asking.excerpt import fresh_counts
from tests import timelines
from tests.categories import LOSS, categories_project, labels
from tests.grading import relevance_project
from tests.scenes import add_posts, answer_next, client_of, join, make_project, marks, send
from tests.teams import answered

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts SQLite's steps."),
]
MANY = 1000  # Reading a row takes at least three steps.
TEXT = "Flood in Derna"


@contextmanager
def counting():
    steps = []
    connection.ensure_connection()
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    try:
        yield steps
    finally:
        connection.connection.set_progress_handler(None, 1)


def steps_of(work):
    with transaction.atomic(), counting() as steps:
        work()
        transaction.set_rollback(True)
    return len(steps)


def grow(project, count=MANY, **fields):
    """Returns the new items' ids."""
    event, first = project.events.get(), Post.objects.count() + 1
    names = [f"more-{first + number}" for number in range(count)]
    insert_rows(Post, {"external_id": names}, event=event.pk, text="More", folded="more")
    posts = list(Post.objects.filter(external_id__in=names).values_list("pk", flat=True))
    columns = {"post": posts, "fingerprint": posts, "draw": [0.5 + post / 1e6 for post in posts]}
    with writing(project) as locked:
        insert_rows(Item, columns, project=project.pk, **fields)
        locked.item_count += count
    return list(project.items.filter(post__in=posts).order_by("pk").values_list("pk", flat=True))


def growing(requests, enlarge):
    """The requests whose work rises with what `enlarge` adds. Each is a client, a method, an address and a body."""

    def send_one(client, method, address, sent):
        reply = getattr(client, method)(address, sent, **{"format": "json"} if method == "post" else {})
        assert reply.status_code < 400, (address, reply.text[:300])

    before = [steps_of(partial(send_one, *request)) for request in requests]
    enlarge()
    after = [steps_of(partial(send_one, *request)) for request in requests]
    return [request[2] for request, few, many in zip(requests, before, after, strict=True) if many > few + MANY]


def test_no_page_of_a_team_reads_the_pool():
    project = make_project(overlap=2, max_overlap=2)
    lead, other = join(project, "lead", Role.LEAD), join(project, "other")
    agreed = [answered(project, f"{TEXT} {number}", {lead: ["Derna"], other: ["Derna"]}) for number in range(20)]
    disputed = answered(project, TEXT, {lead: ["Derna"], other: [("Derna", "DIST")]})
    Suspect.objects.create(item=agreed[0], answer=marks(TEXT, "Derna"), strength=1, reasons=[])
    grow(project, 10)
    client, page, api = client_of(lead), "/projects/floods/", "/api/v1/projects/floods/"
    ruling = {"event": disputed.post.event_id, "name": "derna", "label": "CITY"}
    queues = ["disputed", "escalated", "flagged", "waiting", "doubted"]
    pages = ["", "label/", "media/", "evaluation/", "agreement/", f"review/{disputed.pk}/?queue=doubted"]
    pages += [f"review/?queue={name}" for name in queues] + [
        f"posts/?view={name}" for name in ("audit", "escalated", "gold")
    ]
    written = {
        "gold/": {"count": 1},
        "rulings/": ruling,
        "wrong-labels/": {},
        "releases/": {"name": "v1"},
        "stopping/audit/": {"count": 5},
    }
    requests = [
        (client, "get", "/", {}),
        *((client, "get", page + address, None) for address in pages),
        *((client, "get", api + address, {}) for address in ("review/", "review/disputed/", "wrong-labels/")),
        (client, "get", f"{api}rulings/preview/", ruling),
        *((client, "post", api + address, sent) for address, sent in written.items()),
    ]
    assert growing(requests, partial(grow, project)) == []


def test_a_sieve_and_scores_are_judged_by_a_sample(monkeypatch):
    monkeypatch.setattr(surveys, "SAMPLE", 50)
    project, target = relevance_project(), make_project()
    add_posts(project, TEXT)
    grow(project, 60, suggestion={"grade": "relevant", "score": 0.9})
    join(target, "lead", Role.LEAD)
    client = client_of(join(project, "lead", Role.LEAD))
    requests = [
        (client, "get", f"/projects/{project.slug}/scores/", {}),
        (client, "post", "/api/v1/projects/floods/sieve/preview/", {"source": project.slug}),
    ]
    assert growing(requests, partial(grow, project)) == []
    assert "estimated from a random sample" in client.get(requests[0][2]).text


def test_a_survey_finds_every_one_of_few_decisions_and_the_shares_of_the_rest(monkeypatch):
    monkeypatch.setattr(surveys, "SAMPLE", 400)
    project, neighbour = categories_project(), make_project()
    add_posts(project, TEXT)
    add_posts(neighbour, TEXT)
    grow(project, 299, suggestion=labels(LOSS))
    grow(neighbour, 500)
    grow(project, 700)
    decided = grow(project, 3, state="decided")
    insert_rows(Decision, {"item": decided}, answer=labels(LOSS), method="imported")
    project.decided_count = 3
    rows, estimated = surveys.survey(project, "decision__answer", "suggestion")
    assert estimated
    assert sum(weight for weight, *_ in rows) == pytest.approx(1003)
    assert [weight for weight, answer, _ in rows if answer] == [1, 1, 1]
    assert sum(weight for weight, _, suggestion in rows if suggestion) == pytest.approx(299, abs=80)


def test_someone_who_runs_ahead_does_not_pass_over_their_answers_again_and_misses_no_vacancy():
    project = make_project(overlap=2, max_overlap=2)
    runner, other = join(project, "runner"), join(project, "other")
    shared, *_ = add_posts(project, *(f"{TEXT} {number}" for number in range(5)))
    answer_next(join(project, "third"), "Derna")
    (hold,) = next_items(other).holds
    assert hold.item == shared
    few = steps_of(partial(next_items, runner))

    ahead = grow(project, state="started", vacancies=1, opened=project.clock)
    insert_rows(Annotation, {"item": ahead}, member=runner.pk, answer={"spans": []}, reason=Reason.UNRANKED)
    with writing(project) as locked:
        locked.clock += MANY
    answer_next(runner, "Derna")
    assert steps_of(partial(next_items, runner)) < few + MANY

    with writing(project) as locked:
        release(locked, list(other.holds.all()))
    (hold,) = next_items(runner).holds
    assert (hold.item, hold.reason) == (shared, Reason.OVERLAP)
    send(runner, shared, marks(shared.post.text, "Derna"))
    assert next_items(other).holds[0].item_id == ahead[0]


def test_a_batch_of_an_events_posts_costs_the_same_however_many_follow(monkeypatch):
    monkeypatch.setattr(projects, "_BATCH", 5)
    source, project = make_project("source"), make_project()
    event = add_posts(source, *map(str, range(5)))[0].post.event_id
    take = partial(projects.take_posts, Turns(project), event, 0)
    few = steps_of(take)
    grow(source)
    assert steps_of(take) < few + MANY


def test_a_batch_of_timelines_costs_the_same_however_many_posts_came_before(tmp_path):
    project = timelines.evacuation_project()
    path = timelines.write_posts(tmp_path / "posts.csv", [timelines.post("resident", hour) for hour in range(100)])
    load = partial(import_file, OPERATOR, project, path, Choices())
    few = steps_of(load)
    names = [f"more-{number}" for number in range(MANY)]
    insert_rows(Post, {"external_id": names}, event=project.events.get().pk, author="other", posted_at=timelines.ONSET)
    assert steps_of(load) < few + MANY


def test_a_copy_is_known_without_reading_every_other_copy():
    project = make_project()
    (original,) = add_posts(project, TEXT)

    def add_copies():
        ids = grow(project, 2 * MANY)
        Item.objects.filter(pk__range=(ids[0], ids[-1])).update(fingerprint=original.fingerprint, repeat=True)

    add_copies()
    few = steps_of(partial(add_posts, project, TEXT))
    add_copies()
    # The helper counts the event's posts, at three steps each.
    assert steps_of(partial(add_posts, project, TEXT)) < few + 4 * 2 * MANY
    assert [item.repeat for item in add_posts(project, TEXT, "Calm in Tyre")] == [True, False]


def test_after_an_answer_only_its_name_is_counted_again():
    project = make_project()
    add_posts(project, TEXT)
    first, second, *_, last = grow(project, subject={})
    mark = Item.objects.get(pk=first).fingerprint
    Item.objects.filter(pk=second).update(fingerprint=mark)
    Item.objects.filter(pk=first).update(state="decided", changed=1)
    assert fresh_counts(project, (0, last)) == {mark: 1}
    assert steps_of(partial(fresh_counts, project, (0, last))) < MANY
    Item.objects.filter(pk=second).update(state="decided", changed=2)
    assert fresh_counts(project, (1, last)) == {mark: 0}
