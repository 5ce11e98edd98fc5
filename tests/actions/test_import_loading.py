import csv
import io
import json

import pytest
from django.core.files.base import ContentFile
from django.db import connection

from annotate.actions import import_loading
from annotate.actions.handing import next_items
from annotate.actions.importing import JOB, Choices, cancel, confirm, import_file, receive
from annotate.errors import Refused
from annotate.models import Annotation, Import, Job, Post
from annotate.queries.access import OPERATOR
from annotate.queries.imports import rejected_rows
from tests.files import jsonl, load, saved
from tests.media import zipped
from tests.scenes import answer_next, client_of, join, run_jobs

JOINS_BATCHES = connection.vendor == "sqlite"
SIX = "id,text\n" + "".join(f"{number},Flood {number}\n" for number in range(6))


@pytest.fixture
def between_batches(monkeypatch):
    """Runs a function before each batch of two but the first, while the project's lock is free."""

    def install(interruption):
        def store_places(project, arrivals):
            if project.items.exists():
                interruption()

        monkeypatch.setattr(import_loading, "_BATCH", 2)
        monkeypatch.setattr(import_loading, "store_places", store_places)

    return install


def downloaded(report):
    return list(csv.DictReader(io.StringIO(b"".join(rejected_rows(report)).decode("utf-8-sig"), newline="")))


def test_a_cancelled_upload_stores_no_further_batch_and_is_deleted(project, between_batches):
    upload = receive(OPERATOR, project, ContentFile(SIX.encode(), "posts.csv"), Choices())
    stored = upload.file.name
    confirm(OPERATOR, upload)
    between_batches(lambda: cancel(OPERATOR, Import.objects.get()))
    run_jobs(JOB)
    upload.refresh_from_db()
    assert (upload.state, upload.added, Post.objects.count(), Job.objects.get(name=JOB).error) == (
        "cancelled",
        2,
        2,
        "",
    )
    assert not upload.file.storage.exists(stored)
    with pytest.raises(Refused, match="not running"):
        cancel(OPERATOR, upload)


def test_a_command_can_be_cancelled_from_elsewhere(project, tmp_path, between_batches):
    between_batches(lambda: cancel(OPERATOR, Import.objects.get()))
    with pytest.raises(Refused, match="cancelled"):
        load(project, tmp_path, SIX)
    assert list(Import.objects.values_list("state", "added")) == [("cancelled", 2)]


@pytest.mark.parametrize("left", [Import.State.FAILED, Import.State.RUNNING], ids=["interrupted", "killed"])
def test_a_command_that_was_cut_short_goes_on_in_the_same_report(project, tmp_path, between_batches, left):
    path = saved(tmp_path, SIX)
    between_batches(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        import_file(OPERATOR, project, path, Choices())
    Import.objects.update(state=left)
    between_batches(lambda: None)
    import_file(OPERATOR, project, path, Choices())
    assert list(Import.objects.values_list("state", "rows", "added", "error")) == [("done", 6, 6, "")]


def test_people_label_between_an_imports_batches(project, tmp_path, between_batches):
    member = join(project, "ann")
    between_batches(lambda: answer_next(member))
    assert load(project, tmp_path, SIX).added == 6
    project.refresh_from_db()
    assert (project.item_count, project.decided_count, Annotation.objects.count()) == (6, 2, 2)


def test_odd_rows_cost_at_most_themselves_in_the_database(project, tmp_path):
    kept = [
        {"n": float("nan")},
        {"n": 10**400},
        {"n": 1e308},
        {"created_at": "0001-01-01T00:00+05:00"},
        {"lat": 10**400},
    ]
    rejected = [{"text": "\0"}, {"\0": 1}, {"user": "\ud83d"}, {"id": "\0"}, {"id": 10**400}, {"media": ["\0.jpg"]}]
    rows = [{"text": f"Flood {number}"} | odd for number, odd in enumerate(kept + rejected)]
    broken = [
        '{"text": "a", "n": 1e999}',
        f'{{"n": {"9" * 5000}}}',
        "\0",
        '{"text": "a", "n": ' + "[" * 500 + "]" * 500 + "}",
    ]
    report = load(project, tmp_path, jsonl(*rows, *broken, {"text": "Last"}))
    assert (report.state, report.added, report.rejected) == ("done", len(kept) + 1, len(rejected + broken))
    assert Post.objects.get(text="Flood 1").extra == {"n": 10**400}
    assert len(downloaded(report)) == report.rejected


def test_rejected_rows_come_back_with_reasons_as_text_and_can_be_corrected_and_imported(project, tmp_path):
    content = 'id,text,date\n1,Flood,\n1290747020844695553,"=1+1, ""x""\n@y",01/02/2024\n3,@a,b,c\n'
    report = load(project, tmp_path, zipped({"=log.csv": content.encode()}))
    dated, ragged = downloaded(report)
    assert (dated["rejected_file"], dated["rejected_line"], dated["id"]) == ("'=log.csv", "3", "'1290747020844695553")
    assert (dated["text"], "day or the month" in dated["rejected_because"]) == ('\'=1+1, "x"\n@y', True)
    assert (ragged["row_as_written"], "this row has 4" in ragged["rejected_because"]) == ("3,@a,b,c", True)
    load(project, tmp_path, b"".join(rejected_rows(report)), date_order="dmy")
    assert Post.objects.get(external_id="1290747020844695553").text == '=1+1, "x"\n@y'


def test_a_place_is_stored_as_a_box(project, tmp_path):
    load(project, tmp_path, json.dumps([{"text": "Flood", "bbox": [22, 32, 23, 33]}]))
    assert Post.objects.get().box == [22, 32, 23, 33]


@pytest.mark.parametrize(("labelling", "turns"), [(False, 1 if JOINS_BATCHES else 3), (True, 3)])
def test_batches_share_a_transaction_only_while_nobody_labels(
    project, tmp_path, monkeypatch, between_batches, labelling, turns
):
    load(project, tmp_path, "text\nFire\nStorm\n")
    if labelling:
        next_items(join(project, "ann"))
    taken = []
    between_batches(lambda: taken.append(1))
    monkeypatch.setattr(import_loading, "_ITEMS_PER_SPARE_BATCH", 1)
    monkeypatch.setattr(import_loading, "_LONGEST_TURN", 600)
    assert (load(project, tmp_path, SIX).added, project.items.count(), len(taken)) == (6, 8, turns)


def test_a_request_that_writes_ends_an_imports_long_transaction(project, tmp_path, monkeypatch, between_batches):
    load(project, tmp_path, "text\nFire\nStorm\n")
    client, taken, store = client_of(join(project, "ann")), [], import_loading.store_batch

    def store_as_a_request_comes(locked, upload, *batch):
        (client.post if upload.rows == 2 else client.get)("/health/")
        store(locked, upload, *batch)

    between_batches(lambda: taken.append(Post.objects.count()))
    monkeypatch.setattr(import_loading, "store_batch", store_as_a_request_comes)
    monkeypatch.setattr(import_loading, "_ITEMS_PER_SPARE_BATCH", 1)
    monkeypatch.setattr(import_loading, "_LONGEST_TURN", 600)
    load(project, tmp_path, SIX)
    assert taken == ([2, 6] if JOINS_BATCHES else [2, 4, 6])
