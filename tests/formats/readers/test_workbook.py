import zipfile
from datetime import UTC, datetime, time
from io import BytesIO

import pytest

from annotate.errors import Refused
from tests.files import read
from tests.media import zipped
from tests.sheets import reading, workbook


def changed(book, old, new):
    with zipfile.ZipFile(BytesIO(book)) as archive:
        return zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})


def test_cells_are_read_as_the_clean_csv_gives_them(tmp_path):
    rows = [
        ["Hotline log"],
        [],
        [None, "ID", "Text", "Date", "Time", "Lat"],
        [None, 7.0, "Shut_x000D_\nnow", datetime(2024, 2, 1), time(8, 30), 33.89],
        [],
        [None, "1290747020844695553", 911, None, None, None, "beyond"],
    ]
    (first, second), faults = read(tmp_path, workbook(log=rows))
    assert (first.line, first.external_id, first.text, first.lat) == (4, "7", "Shut\r\nnow", 33.89)
    assert first.posted_at == datetime(2024, 2, 1, 8, 30, tzinfo=UTC)
    assert (second.external_id, second.text, second.extra["(column 7)"]) == ("1290747020844695553", "911", "beyond")
    assert faults == {}


@pytest.mark.parametrize("stored", [b"1.29074702084469E+18", b"1290747020844690000"])
def test_a_long_id_that_excel_held_as_a_number_is_rejected(tmp_path, stored):
    book = changed(workbook(log=[["id", "text"], [424242, "Flood"], [8, "Fire"], [9, "#NAME?"]]), b"424242", stored)
    (post,), faults = read(tmp_path, book)
    assert (post.text, "damaged by a spreadsheet" in faults[2], "formula" in faults[4]) == ("Fire", True, True)


def test_every_visible_sheet_of_posts_is_read_and_the_others_are_named(tmp_path):
    sheets = {"about": [["Made", "today"]], "monday": [["text"], ["Flood"]], "tuesday": [["message"], ["Fire"]]}
    posts, _, whole = reading(tmp_path, workbook(**sheets, hidden=[["text"], ["Old"]], empty=[]))
    assert ([post.text for post in posts], [file for file, _ in whole.passed_over]) == (["Flood", "Fire"], ["about"])


def test_rows_beyond_the_size_that_a_sheet_claims_are_read(tmp_path):
    book = changed(workbook(log=[["text"], ["Flood"], ["Fire"]]), b'ref="A1:A3"', b'ref="A1"')
    assert len(read(tmp_path, book)[0]) == 2


@pytest.mark.parametrize(
    ("old", "new"), [(b"</sheetData>", b""), (b"<worksheet", b'<!DOCTYPE a [<!ENTITY e "Flood">]><worksheet')]
)
def test_a_damaged_workbook_is_refused_with_the_cause(tmp_path, old, new):
    with pytest.raises(Refused, match="workbook is damaged"):
        read(tmp_path, changed(workbook(log=[["text"], ["Flood"]]), old, new))


def test_another_sort_of_document_is_refused(tmp_path):
    with pytest.raises(Refused, match="no Excel workbook"):
        read(tmp_path, zipped({"mimetype": b"spreadsheet", "content.xml": b"<a/>"}))
