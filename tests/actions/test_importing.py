import json
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from annotate.actions import import_loading, import_posts, importing
from annotate.actions.accounts import ensure_user
from annotate.actions.decisions import settle
from annotate.actions.handing import next_items
from annotate.actions.importing import Choices, confirm, receive
from annotate.actions.locking import writing
from annotate.actions.projects import create_event, retry_jobs
from annotate.actions.rulings import rule
from annotate.errors import Forbidden, Refused
from annotate.models import Annotation, Decision, Event, Import, Post, Revision, Role
from annotate.queries.access import OPERATOR
from tests.files import exported, jsonl, load, row, task
from tests.scenes import answer_next, join, make_project, marks, run_jobs, send

DERNA = "Flood in Derna"


def problems(report):
    return list(report.problems.order_by("line").values_list("line", "rejected"))


def test_importing_twice_adds_nothing(project, tmp_path):
    content = jsonl(row(1, DERNA, "Derna"), {"text": "No id"}, row(1, DERNA, "Derna"))
    first = load(project, tmp_path, content)
    clock = project.clock
    second = load(project, tmp_path, content)
    assert (first.added, first.known, first.decisions) == (2, 1, 1)
    assert (second.added, second.known, second.decisions, problems(second)) == (0, 3, 0, [])
    assert (Post.objects.count(), project.item_count, project.decided_count, project.clock) == (2, 2, 1, clock)


def test_good_rows_load_around_a_bad_one(project, tmp_path):
    report = load(project, tmp_path, jsonl(row(1, DERNA), "{oops", row(2, "Fire")))
    assert (report.added, report.rejected, problems(report), report.state) == (2, 1, [(2, True)], "done")


def test_a_file_with_nothing_usable_leaves_no_trace(project, tmp_path):
    with pytest.raises(Refused, match="Line 2"):
        load(project, tmp_path, "id,text\n1.5E+18,Flood\n", event_name="New")
    assert (Event.objects.count(), Import.objects.count()) == (0, 0)


def test_the_same_id_with_other_text_is_a_reported_variant_with_its_own_labels(project, tmp_path):
    rows = [row(1, DERNA, "Derna"), row(1, f"RT {DERNA}", "Derna")]
    load(project, tmp_path, jsonl(rows[0]))
    report = load(project, tmp_path, jsonl(rows[1]))
    assert (report.variants, problems(report)) == (1, [(1, False)])
    assert load(project, tmp_path, jsonl(*rows)).added == 0
    assert exported(project) == rows


def test_a_column_of_one_value_cannot_pass_for_ids(project, tmp_path, monkeypatch):
    monkeypatch.setattr(import_posts, "MAX_VARIANTS", 2)
    report = load(project, tmp_path, "id,text\n0,a\n0,b\n0,c\n")
    assert (report.added, report.rejected, report.known) == (2, 1, 0)


def test_bulk_decisions_leave_items_and_totals_as_settle_would(project, tmp_path):
    load(project, tmp_path, jsonl(row(1, DERNA), row(2, "Fire")), posts_only=True)
    project.items.update(rank=1)
    assert project.decided_count == 0
    load(project, tmp_path, jsonl(row(1, DERNA, "Derna"), row(2, "Fire"), row(3, "Storm")))
    items = project.items.order_by("pk")
    assert list(items.values_list("changed", flat=True)) == [1, 2, 3]
    assert (project.clock, project.decided_count) == (3, 3)
    before = list(items.values_list("state", "rank", "vacancies", "decision__method"))
    with writing(project) as locked:
        for item in items:
            settle(locked, item)
    assert list(items.values_list("state", "rank", "vacancies", "decision__method")) == before
    assert (before[0], project.decided_count) == (("decided", None, 0, "imported"), 3)


@pytest.mark.parametrize("overlap", [1, 2])
def test_an_import_never_overwrites_a_persons_work(db, tmp_path, overlap):
    project = make_project(overlap=overlap)
    load(project, tmp_path, jsonl(row(1, DERNA)), posts_only=True)
    answer_next(join(project, "ann"), "Derna")
    report = load(project, tmp_path, jsonl(row(1, DERNA, "Flood")))
    assert (report.decisions, problems(report)) == (0, [(1, False)])
    assert [each.answer for each in Decision.objects.all()] == [marks(DERNA, "Derna")] * (overlap == 1)


def test_an_item_that_is_only_held_is_labelled_and_its_answer_still_taken(project, tmp_path):
    load(project, tmp_path, jsonl(row(1, DERNA)), posts_only=True)
    member = join(project, "ann")
    (hold,) = next_items(member).holds
    load(project, tmp_path, jsonl(row(1, DERNA, "Derna")))
    assert send(member, hold.item, {"spans": []}).extra
    project.refresh_from_db()
    assert (project.decided_count, Decision.objects.get().answer) == (1, marks(DERNA, "Derna"))


def test_a_ruling_in_force_reaches_imported_labels_and_a_second_import_is_quiet(project, tmp_path):
    report = load(project, tmp_path, jsonl(row(1, DERNA, "Derna")))
    (unit,) = project.kind.units(marks(DERNA, "Derna"))
    rule(join(project, "lead", Role.LEAD).user, project, report.event, unit.name, "DIST")
    content = jsonl(row(2, "Derna is cut off", "Derna"))
    assert [problems(load(project, tmp_path, content)) for _ in range(2)] == [[], []]
    assert [post["location_mentions"][0]["type"] for post in exported(project)] == ["District", "District"]


def test_two_projects_share_an_events_posts_but_not_its_labels(project, tmp_path):
    other = make_project("other")
    load(project, tmp_path, jsonl(row(1, DERNA, "Derna")), event_name="Daniel")
    assert load(other, tmp_path, jsonl(row(1, DERNA)), event_name="Daniel").added == 1
    assert Post.objects.count() == 1
    assert (exported(project), exported(other)) == ([row(1, DERNA, "Derna")], [row(1, DERNA)])


def test_times_with_no_zone_are_in_the_events(project, tmp_path):
    create_event(OPERATOR, "Kerala", time_zone="Asia/Kolkata")
    load(project, tmp_path, "text,date\nFlood,2018-08-17 16:00\n", event_name="Kerala")
    assert Post.objects.get().posted_at == datetime(2018, 8, 17, 10, 30, tzinfo=UTC)


def test_named_annotators_become_members_who_cannot_sign_in(project, tmp_path):
    real = join(project, "ann")
    content = json.dumps([task(1, DERNA, ann=["Derna"], bo=["Derna"], cy=None)])
    assert [load(project, tmp_path, content).annotations for _ in range(2)] == [3, 0]
    stand_ins = project.members.exclude(pk=real.pk).order_by("pk")
    assert [(str(each), each.answer_count) for each in stand_ins] == [("ann", 1), ("bo", 1), ("cy", 0)]
    assert not any(each.active or each.user.is_active or each.user.has_usable_password() for each in stand_ins)
    assert (real.annotations.count(), Revision.objects.count(), project.answer_count) == (0, 3, 2)
    assert Decision.objects.get().method == "agreed"
    with pytest.raises(Refused):
        ensure_user(f"imported:{project.pk}:another")


def test_later_annotators_do_not_change_what_is_there(project, tmp_path):
    load(project, tmp_path, json.dumps([task(1, DERNA, ann=["Derna"])]))
    report = load(project, tmp_path, json.dumps([task(1, DERNA, ann=[], bo=[], cy=[])]))
    assert (report.annotations, problems(report)) == (2, [(1, False)])
    assert Decision.objects.get().answer == marks(DERNA, "Derna")


def test_the_crowd_file_gives_875_annotations_by_39_people_once(project, tmp_path, shared_data):
    content = (shared_data / "agreement/mh17-crowd.labelstudio.json").read_bytes()
    assert [load(project, tmp_path, content).annotations for _ in range(2)] == [875, 0]
    assert (Annotation.objects.filter(reason="imported").count(), User.objects.count()) == (875, 39)


def test_an_upload_goes_on_after_a_crash_and_is_then_deleted(project, monkeypatch):
    lead = join(project, "lead", Role.LEAD).user
    content = jsonl(row(1, DERNA), "{", row(2, "Fire"), row(3, "Storm"))
    upload = receive(lead, project, ContentFile(content.encode(), "posts.jsonl"), Choices())
    stored = upload.file.name
    confirm(lead, upload)
    store = import_loading.store_decisions

    def fail_in_second_batch(project, report, arrivals):
        assert not report.rows
        store(project, report, arrivals)

    monkeypatch.setattr(import_loading, "_BATCH", 2)
    with monkeypatch.context() as crashing:
        crashing.setattr(import_loading, "store_decisions", fail_in_second_batch)
        run_jobs(importing.JOB)
    assert project.items.count() == 1
    retry_jobs(lead, project)
    run_jobs(importing.JOB)
    upload.refresh_from_db()
    assert (upload.state, upload.added, upload.known, problems(upload)) == ("done", 3, 0, [(2, True)])
    assert not upload.file.storage.exists(stored)


def test_only_a_lead_imports(project):
    with pytest.raises(Forbidden):
        receive(join(project, "rev", Role.REVIEWER).user, project, ContentFile(b"text\nFlood", "a.csv"), Choices())


def test_a_pseudonymised_export_comes_back_as_the_same_posts(project, tmp_path):
    rows = [row(1, "Ask @Derna about Tyre", "Derna", "Tyre")]
    load(project, tmp_path, jsonl(*rows))
    other = make_project("other")
    report = load(other, tmp_path, jsonl(*exported(project)), event_name="floods")
    assert (report.variants, Post.objects.count()) == (0, 1)
    assert exported(other, identified=True) == rows


def test_a_renamed_type_keeps_its_published_name_in_files(project, tmp_path):
    project.labels = [label | {"name": "Town"} if label["code"] == "CITY" else label for label in project.labels]
    project.save()
    rows = [row(1, "Flood in Derna", "Derna")]
    load(project, tmp_path, jsonl(*rows))
    assert exported(project) == rows
