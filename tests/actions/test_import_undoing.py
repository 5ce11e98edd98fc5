import json

import pytest
from django.contrib.auth.models import User

from annotate.actions import import_loading
from annotate.actions.feeding import catch_up, set_feed
from annotate.actions.handing import next_items
from annotate.actions.import_undoing import JOB, start_undoing, undo
from annotate.actions.projects import create_project
from annotate.errors import Forbidden, Refused
from annotate.models import Attachment, Author, Decision, Item, Medium, Post, Role, Tally
from annotate.queries.access import OPERATOR
from annotate.tasks.authors import prepare_now
from tests.files import exported, jsonl, link, linked_row, links_project, load, row, task
from tests.media import drawing, encoded, zipped
from tests.scenes import answer_next, join, make_project, run_jobs

DERNA = "Flood in Derna"


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(import_loading, "_BATCH", 2)


def take_back(report):
    project = report.project
    start_undoing(OPERATOR, report, in_background=False)
    undo(report)
    project.refresh_from_db()


def standing(project):
    """All that an import changes, with each total beside what it counts."""
    project.refresh_from_db()
    items = list(project.items.order_by("pk").values_list("pk", "state", "repeat", "decision__answer"))
    assert (project.item_count, project.decided_count) == (len(items), sum(each[1] == "decided" for each in items))
    tallies = dict(Tally.objects.filter(project=project).values_list("scope", "counts"))
    people = (project.answer_count, project.disputed_count, project.members.count(), User.objects.count())
    return items, tallies, people, Post.objects.count(), list(project.events.all())


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1,Flood in Derna\n2,Fire\n3,Storm\n4,Flood in Derna\n",
        jsonl(row(2, "Fire"), row(3, "Storm"), row(1, DERNA, "Derna"), row(1, "Other text")),
        json.dumps([task(1, DERNA, a=["Derna"], b=["Flood"]), task(2, "Fire", a=[], b=[], c=None)]),
    ],
    ids=["posts", "decisions", "annotations"],
)
@pytest.mark.parametrize("event", ["floods", "Wrong event"])
def test_undoing_leaves_the_project_as_it_was(project, tmp_path, content, event):
    load(project, tmp_path, json.dumps([task(9, "Quake in Tyre", a=["Tyre"])]))
    load(project, tmp_path, f"id,text\n1,{DERNA}\n")
    before = standing(project)
    report = load(project, tmp_path, content, event_name=event)
    assert standing(project) != before
    take_back(report)
    assert (standing(project), report.state, report.kept) == (before, "undone", 0)
    assert load(project, tmp_path, content, event_name=event).added == report.added


def test_the_model_is_told_to_forget_labels_that_were_undone(project, tmp_path):
    take_back(load(project, tmp_path, "text\nFlood\n"))
    assert project.removals == 0
    take_back(load(project, tmp_path, jsonl(row(1, DERNA, "Derna"))))
    assert project.removals == 1


def test_an_import_that_someone_has_labelled_stays_but_a_later_one_can_go(project, tmp_path):
    first = load(project, tmp_path, f"text\n{DERNA}\n")
    answer_next(member := join(project, "ann"), "Derna")
    second = load(project, tmp_path, "text\nFire\n")
    assert next_items(member).holds
    with pytest.raises(Refused, match="People have labelled"):
        start_undoing(OPERATOR, first)
    take_back(second)
    assert exported(project, unlabelled=True)[0]["text"] == Post.objects.get().text == DERNA


def test_an_answer_that_comes_while_it_is_undone_is_kept(project, tmp_path):
    report = load(project, tmp_path, "text\nFlood\nFire\nStorm\n")
    start_undoing(OPERATOR, report)
    answer = answer_next(join(project, "ann"))
    run_jobs(JOB)
    report.refresh_from_db()
    assert (report.state, report.kept, [each[0] for each in standing(project)[0]]) == ("undone", 1, [answer.item_id])


def test_a_later_imports_labels_and_another_projects_posts_stay(project, tmp_path):
    report = load(project, tmp_path, f"id,text\n1,{DERNA}\n2,Fire\n3,Storm\n4,Storm\n")
    load(project, tmp_path, jsonl(row(1, DERNA, "Derna"), {"id": 5, "text": "Storm"}))
    load(make_project("other"), tmp_path, "id,text\n2,Fire\n", event_name="floods")
    take_back(report)
    assert (report.kept, sorted(Post.objects.values_list("external_id", flat=True))) == (1, ["1", "2", "5"])
    assert list(project.items.values_list("repeat", flat=True)) == [False, False]


def test_a_fed_project_loses_the_mentions_that_came_from_it(project, tmp_path):
    set_feed(OPERATOR, fed := links_project(), project)
    report = load(project, tmp_path, jsonl(row(1, DERNA, "Derna")))
    catch_up(fed)
    assert fed.items.count() == 1
    take_back(report)
    assert (standing(fed)[0], Post.objects.count()) == ([], 0)


def test_links_and_their_mentions_go(db, tmp_path):
    before = standing(project := links_project())
    rows = [linked_row(1, DERNA, link(DERNA, "Derna")), row(2, "Derna is cut off", "Derna")]
    take_back(load(project, tmp_path, jsonl(*rows)))
    assert (standing(project), Decision.objects.count()) == (before, 0)


def test_media_go_with_their_posts(db, tmp_path):
    project = create_project(OPERATOR, "sorting", "categories")
    report = load(project, tmp_path, zipped({"a.csv": b"text,image\nSee,a.jpg\n", "a.jpg": encoded(drawing(1))}))
    assert Medium.objects.count() == 1
    take_back(report)
    assert (Medium.objects.count(), Attachment.objects.count()) == (0, 0)


def test_authors_go_unless_a_later_import_has_posts_of_theirs(db, tmp_path):
    project = create_project(OPERATOR, "leaving", "evacuation")
    report = load(project, tmp_path, "user,time,label\na,1351512000,\nb,1351512000,evacuated\na,1351512001,\n")
    load(project, tmp_path, "user,time\na,1351513000\n")
    prepare_now(project)
    take_back(report)
    prepare_now(project)
    assert list(Author.objects.values_list("handle", "post_count")) == [("a", 1)]
    assert (len(standing(project)[0]), project.decided_count) == (Item.objects.count(), 0)


def test_only_a_lead_undoes_and_only_once(project, tmp_path):
    report = load(project, tmp_path, "text\nFlood\n")
    with pytest.raises(Forbidden):
        start_undoing(join(project, "rev", Role.REVIEWER).user, report)
    take_back(report)
    with pytest.raises(Refused, match="nothing to undo"):
        start_undoing(OPERATOR, report)
