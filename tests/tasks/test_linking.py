import socket
from itertools import count

import pytest

from annotate.actions.handing import next_items
from annotate.actions.people import set_excluded
from annotate.actions.projects import configure
from annotate.kinds.links.answers import make_answer
from annotate.queries.access import OPERATOR
from annotate.queries.areas import area_of
from annotate.queries.models import serving_version
from annotate.tasks import fine_tune, refresh
from learning.links.place import in_box
from tests.linked_files import links_project, run, town, write_posts
from tests.scenes import join, run_jobs, send

PIN = {"name": "Hill camp", "type": "CITY", "lat": 30.1, "lon": -95.2, "source": "pin"}
TEXAS = ["[Houston] is flooded", "[Katy] needs boats", "Roads shut in [Beaumont]", "[Galveston] has no power"]


@pytest.fixture(autouse=True)
def _new_worker(monkeypatch):
    monkeypatch.setattr(refresh, "_trainers", {})


@pytest.fixture
def project(db):
    return links_project()


@pytest.fixture
def add(project, tmp_path):
    """Imports posts, lets the model work, and returns the new items."""
    files = (tmp_path / f"file{number}-.jsonl" for number in count())

    def add_posts(*posts, event="storm"):
        before = list(project.items.values_list("pk", flat=True))
        run("import_posts", project.slug, write_posts(next(files), *posts), "--event", event)
        run_jobs("spread", "refresh")
        return list(project.items.exclude(pk__in=before).order_by("pk"))

    return add_posts


def suggested(item):
    item.refresh_from_db()
    return item.suggestion["place"]


def queue(project):
    return [item.subject["text"] for item in project.items.filter(rank__isnull=False).order_by("rank")]


def answer_next(member, place=None, **fields):
    (hold,) = next_items(member).holds
    send(member, hold.item, make_answer(hold.item.subject, place, **fields))
    run_jobs("spread", "refresh")
    return hold.item


def test_suggestions_and_candidates_need_no_network_and_no_label(add, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it went online"))
    monkeypatch.setattr("annotate.tasks.learners.Encoder", lambda *_: pytest.fail("it opened an encoder"))
    paris, nowhere = add("Aid leaves [Paris]", "Boats reach [Qlmbrtkpsn]")
    assert (suggested(paris)["country_code"], paris.suggestion["mention"]) == ("fr", paris.subject)
    assert paris.options[0] == suggested(paris)
    assert 1 < len(paris.options) <= 9
    assert (suggested(nowhere), nowhere.suggestion["reason"], nowhere.options) == (None, None, [])


def test_each_event_gets_an_area_that_tells_namesakes_apart(project, add):
    *_, american = add(*TEXAS, "[Pasadena] is under water")
    *_, other = add("[Los Angeles] burns", "Smoke over [Glendale] and [Burbank]", "[Pasadena] is safe", event="fire")
    assert (suggested(american)["region"], suggested(other)["region"]) == ("US-TX", "US-CA")
    box, centres = area_of(project, american.post.event_id)
    assert in_box(box, (29.76, -95.37))
    assert in_box(box, centres[0])
    assert not in_box(box, (34.05, -118.24))


def test_the_queue_weighs_doubt_by_mentions_and_takes_each_name_once(project, add):
    add(
        "Boats at [Qlmbrtkpsn]",
        *(f"{n} wait at [Zptkmlbrdg]" for n in range(3)),
        *(f"{n} left [Tokyo]" for n in range(4)),
    )
    assert queue(project)[:3] == ["Zptkmlbrdg", "Qlmbrtkpsn", "Tokyo"]


def test_an_answer_informs_the_name_until_its_author_is_excluded(project, add):
    ann = join(project, "ann")
    add("Boats at [Qlmbrtkpsn]")
    answered = answer_next(ann, PIN)
    (later,) = add("Food at [Qlmbrtkpsn]")
    assert (suggested(later)["name"], suggested(answered)) == ("Hill camp", None)
    set_excluded(OPERATOR, ann, True)
    run_jobs("resettle", "refresh")
    assert (suggested(later), serving_version(project).examples) == (None, 0)


def test_an_audit_answer_informs_no_suggestion_even_when_it_is_shared(project, add):
    configure(OPERATOR, project, audit_share=1)
    first, *others = add(*(f"{n} left [Paris]" for n in range(3)))
    texan = next(place for place in first.options if place["region"] == "US-TX")
    assert answer_next(join(project, "ann"), texan, share={"except": [others[1].pk]}).audit
    assert project.items.filter(decision__method="propagated").count() == 1
    assert (suggested(others[1])["country_code"], serving_version(project).examples) == ("fr", 0)


def test_propagated_links_are_no_examples(project, add):
    add(*(f"{n} wait at [Qlmbrtkpsn]" for n in range(4)))
    answer_next(join(project, "ann"), PIN, share={"except": []})
    assert (project.items.filter(state="decided").count(), serving_version(project).examples) == (4, 1)


def test_suggestions_follow_places_as_they_are_loaded_and_removed(project, add, tmp_path, monkeypatch):
    monkeypatch.setattr("annotate.tasks.trainer.RANKED", 1)
    items = add("Boats at [Qlmbrtkpsn]", "Food at [Zptkmlbrdg]")
    (places := tmp_path / "camps.csv").write_text(
        "name,lat,lon,type\nQlmbrtkpsn,30,-95,CITY\nZptkmlbrdg,30.1,-95,CITY\n"
    )
    run("load_places", project.slug, places)
    run_jobs("refresh")
    assert [suggested(item)["lat"] for item in items] == [30, 30.1]
    run("load_places", project.slug, "--remove", places.name)
    run_jobs("refresh")
    assert [suggested(item) for item in items] == [None, None]


def test_a_restart_remembers_links_older_than_its_examples(project, add, monkeypatch):
    add(("Aid leaves [Paris]", town("Paris", 33.66, -95.55)), ("[Katy] needs boats", town("Katy", 29.78, -95.82, 2)))
    refresh._trainers.clear()
    monkeypatch.setattr("annotate.tasks.trainer.clock_before_last", lambda project, count: project.clock)
    (item,) = add("Rain in [Paris]")
    assert suggested(item)["osm_id"] == 1


def test_the_reranker_is_fine_tuned_by_train_and_has_a_say(project, add, monkeypatch):
    monkeypatch.setattr(fine_tune, "FEWEST_LINKS", 1)
    *_, item = add(("Aid leaves [Paris]", town("Paris", 33.66, -95.55)), "Rain in [Springfield]")
    alone = item.confidence
    assert not project.jobs.filter(name="fine_tune").exists()
    configure(OPERATOR, project, encoder="cross-encoder/ms-marco-MiniLM-L6-v2")
    run("train", project.slug)
    run_jobs("refresh")
    item.refresh_from_db()
    assert fine_tune.latest(project).is_dir()
    assert item.confidence != pytest.approx(alone)


def test_the_ranker_serves_alone_when_the_reranker_is_unavailable(project, add, monkeypatch, tmp_path):
    monkeypatch.setattr(fine_tune, "FEWEST_LINKS", 1)
    configure(OPERATOR, project, encoder=str(tmp_path))
    add(("Aid leaves [Paris]", town("Paris", 33.66, -95.55)))
    run_jobs("fine_tune")
    (item,) = add("Rain in [Paris]")
    job = project.jobs.get(name="fine_tune")
    assert (job.state, suggested(item)["osm_id"]) == ("failed", 1)
    assert f"The model {tmp_path} is unavailable" in job.error


def test_a_pin_is_found_under_a_like_name(project, add):
    _, alike, _ = add("Boats at [Qlmbrtkpsn]", "Food at [Hill camps]", "Aid leaves [Tokyo]")
    project.items.exclude(subject__text="Qlmbrtkpsn").update(rank=None)
    answer_next(join(project, "ann"), PIN)
    alike.refresh_from_db()
    assert "pin" in [place["source"] for place in alike.options]
