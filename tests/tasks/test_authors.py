"""Preparing authors, and keeping them and the cohort up with posts, zones, onset, settings and the sieve."""

import pytest

from annotate.actions.adjudication import adjudicate
from annotate.actions.events import add_shape, change_event, clear_layer
from annotate.actions.handing import next_items
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import configure, create_project, take_event
from annotate.actions.sifting import set_sieve
from annotate.errors import Refused
from annotate.models import Annotation, Item
from annotate.queries.access import OPERATOR
from annotate.queries.asking import questions_of
from annotate.queries.authors import pseudonym_of
from annotate.queries.cohort import cautions, census
from annotate.queries.review import stamp
from annotate.tasks import authors as job
from tests.scenes import join, send
from tests.timelines import (
    EVENT,
    ONSET,
    SHORE,
    UPTOWN,
    author_of,
    bring,
    evacuation_project,
    evacuee,
    post,
    prepare,
    queued,
    resident,
    square,
    stayer,
    verdict,
    write_posts,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def three(tmp_path):
    project = evacuation_project()
    bring(project, tmp_path, [*evacuee("shore"), *stayer("uptown", UPTOWN), post("silent", 3), post("silent", 5)])
    return project


@pytest.fixture
def traced(monkeypatch):
    """The handles of the authors whose movements are worked out from here on."""
    handles, track_of = [], job.track_of
    monkeypatch.setattr(job, "track_of", lambda author, *rest: handles.append(author.handle) or track_of(author, *rest))
    return handles


def test_each_author_is_one_item_with_a_home_and_a_zone(three):
    shore, uptown, silent = (author_of(three, handle) for handle in ("shore", "uptown", "silent"))
    assert (shore.home, shore.zone, shore.post_count) == (pytest.approx(SHORE), "Shore", 11)
    assert (uptown.home, uptown.zone) == (pytest.approx(UPTOWN), "")
    assert (silent.home, silent.cluster_count, silent.no_point) == (None, 0, 2)
    assert three.item_count == three.items.filter(key="author").count() == 3
    assert shore.time_zone == "America/New_York"


def test_faulty_positions_are_counted_and_make_no_home(tmp_path):
    project = evacuation_project()
    rows = [*resident("zero", (0, 0)), *resident("swapped", SHORE[::-1]), *resident("nowhere", None)]
    rows += [*resident("box", None, bbox="-74.0,40.5,-73.9,40.6"), *resident("impossible", (140.7, 35.6))]
    bring(project, tmp_path, rows)
    found = census(project)
    assert (found["authors"], found["unclustered"], found["homed"]) == (5, 5, 0)
    assert [count for _, count in found["positions"]] == [0, 6, 6, 6, 12]
    assert len(queued(project)) == 5


def test_new_posts_renew_only_their_author_and_reach_the_model(three, tmp_path, traced):
    item = author_of(three, "silent").item
    bring(three, tmp_path, resident("silent"))
    assert traced == ["silent"]
    assert (author_of(three, "silent").zone, author_of(three, "silent").item) == ("Shore", item)
    assert len(questions_of(three, [item.pk])[item.pk].entries) == 8


def test_authors_follow_zones_onset_and_settings(three):
    event = three.events.get()
    clear_layer(OPERATOR, event, "zones")
    add_shape(OPERATOR, event, "zones", square(UPTOWN), {"name": "Hill"})
    prepare(three)
    assert dict(three.authors.values_list("handle", "zone")) == {"shore": "", "uptown": "Hill", "silent": ""}

    configure(OPERATOR, three, cluster_posts=8)
    prepare(three)
    assert (author_of(three, "shore").home, author_of(three, "uptown").zone) == (None, "Hill")

    change_event(OPERATOR, event, type=event.type, onset=None, time_zone=event.time_zone)
    prepare(three)
    assert census(three)["homed"] == 0
    assert "has no onset" in cautions(three)[0]


def test_an_event_with_no_onset_takes_the_one_in_the_file(tmp_path):
    project = evacuation_project(onset=None)
    report = bring(project, tmp_path, evacuee("shore", onset="2012-10-29 20:00"))
    assert project.events.get().onset == ONSET
    assert "takes this file's" in report.problems.get().cause
    assert author_of(project, "shore").zone == "Shore"


def test_the_cohort_changes_without_clustering_again(three, traced):
    for settings, handles in [
        ({"vulnerable_only": True}, {"shore"}),
        ({"vulnerable_only": False, "unclustered": False}, {"shore", "uptown"}),
        ({"unclustered": True, "min_posts": 10}, {"shore"}),
        ({"min_posts": 2}, {"shore", "uptown", "silent"}),
    ]:
        configure(OPERATOR, three, **settings)
        prepare(three)
        assert queued(three) == handles
        assert three.item_count == three.items.count() == len(handles)
    assert not traced


def test_leaving_the_cohort_loses_no_work_and_asks_for_no_more(three):
    configure(OPERATOR, three, overlap=2)
    first, second = join(three, "first"), join(three, "second")
    answered, *held = (hold.item for hold in next_items(first, 3).holds)
    send(first, answered, verdict("unclear"))
    configure(OPERATOR, three, min_posts=100)
    prepare(three)
    assert (queued(three), next_items(second).holds) == (set(), [])
    send(first, held[0], verdict("sheltered"))

    configure(OPERATOR, three, min_posts=1)
    prepare(three)
    assert Annotation.objects.count() == 2
    assert {hold.item for hold in next_items(second, 3).holds} == {answered, *held}


def test_a_label_on_any_row_decides_the_author_once(tmp_path):
    project = evacuation_project(vulnerable_only=True)
    rows = [*evacuee("every", label="Evacuated"), *stayer("last", UPTOWN), *stayer("torn", label="sheltered")]
    rows += [
        post("last", 30, label="shelter in place"),
        post("torn", 30, label="unclear"),
        post("odd", 1, label="fled"),
    ]
    report = bring(project, tmp_path, rows)
    decided = project.authors.filter(item__decision__isnull=False)
    assert dict(decided.values_list("handle", "item__decision__answer__label")) == {
        "every": "evacuated",
        "last": "sheltered",
        "torn": "sheltered",
    }
    assert (report.decisions, report.parts, project.decided_count) == (3, 4, 3)
    notes = " ".join(report.problems.values_list("cause", flat=True))
    assert "The author is already decided otherwise" in notes
    assert "Unknown label" in notes
    assert queued(project) == {"every", "torn"}


def test_posts_with_no_author_or_time_get_a_plain_message(tmp_path):
    project = evacuation_project()
    report = bring(project, tmp_path, [*resident("whole"), post("", 1), post("timeless", 1, created_at="")])
    first, second = report.problems.filter(rejected=True).order_by("line").values_list("cause", flat=True)
    assert "no author" in first
    assert "time" in second
    assert queued(project) == {"whole"}
    with pytest.raises(Refused, match="no author"):
        import_file(OPERATOR, project, write_posts(tmp_path / "bare.csv", [{"text": "Flood"}]), Choices())


def test_an_event_of_another_project_brings_its_authors_and_counts_its_strays(three, tmp_path):
    mentions = create_project(OPERATOR, "places", "mentions")
    rows = [*resident("late"), post("", 1)]
    import_file(OPERATOR, mentions, write_posts(tmp_path / "more.csv", rows), Choices(event_name=EVENT))
    second = create_project(OPERATOR, "second", "evacuation")
    take_event(OPERATOR, second, three.events.get())
    prepare(second)
    assert queued(second) == queued(three) == {"shore", "uptown", "silent", "late"}
    assert cautions(second) == [f"Posts of “{EVENT}” with no author or no time, and so in no timeline: 1."]
    assert author_of(second, "shore").pseudonym != author_of(three, "shore").pseudonym


def test_a_pseudonym_cannot_be_made_without_the_servers_secret(three, settings):
    stored = author_of(three, "shore").pseudonym
    assert pseudonym_of(three, EVENT, "shore") == stored
    settings.SECRET_KEY = "another installation's"
    assert pseudonym_of(three, EVENT, "shore") != stored


def test_a_sieve_picks_the_relevant_posts_and_the_authors(three):
    assert author_of(three, "uptown").relevant_count == 3
    source = create_project(OPERATOR, "topics", "categories")
    take_event(OPERATOR, source, three.events.get())
    prepare(source)
    wanted = source.codes[0]
    set_sieve(OPERATOR, three, source, [wanted])
    prepare(three)
    assert queued(three) == set()

    chosen = Item.objects.get(project=source, post__text="Back at last")
    adjudicate(OPERATOR, chosen, {"labels": [wanted]}, stamp(chosen))
    prepare(three)
    assert queued(three) == {"shore"}
    assert author_of(three, "shore").track.relevant == [0] * 10 + [1]

    set_sieve(OPERATOR, three, None)
    prepare(three)
    assert (len(queued(three)), author_of(three, "shore").relevant_count) == (3, 4)
