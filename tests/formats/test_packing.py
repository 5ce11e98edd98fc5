import gzip
import io
import zipfile

import pytest

from annotate.errors import Refused
from annotate.formats import packing
from tests.files import jsonl, read
from tests.media import zipped
from tests.sheets import reading, workbook

ROWS = jsonl(*({"id": number, "text": f"Flood {number**7}"} for number in range(9000))).encode()


def test_a_gzipped_file_gives_the_same_posts(tmp_path):
    content = "id,text\n1,郑州暴雨\n".encode("utf-16")
    assert read(tmp_path, gzip.compress(content)) == read(tmp_path, content)


def test_a_gzip_file_that_was_cut_short_gives_what_it_has_and_says_so(tmp_path):
    posts, faults = read(tmp_path, gzip.compress(ROWS)[:-2000])
    assert 8000 < len(posts) < 9000
    assert list(faults) == [len(posts) + 1]
    assert "cut short" in faults[len(posts) + 1]


def test_a_zip_gives_every_file_of_posts_and_names_those_that_it_passed_over(tmp_path):
    files = {
        "a/notes.txt": b"Collected on Monday",
        "b.csv": b"text\nFlood",
        "c.jsonl.gz": gzip.compress(b'{"text": "Fire"}'),
        "d.xlsx": workbook(log=[["text"], ["Storm"]]),
        "e.zip": zipped({"f.csv": b"text\nDeep"}),
        "g.jpg": b"\xff\xd8\xff",
        "README.md": b"About",
        "__MACOSX/._b.csv": b"\0",
    }
    posts, faults, whole = reading(tmp_path, zipped(files))
    assert ([post.text for post in posts], faults, whole.has_media) == (["Flood", "Fire", "Storm"], {}, True)
    assert [file for file, _ in whole.passed_over] == ["e.zip", "a/notes.txt"]
    assert whole.done == whole.size


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.jpg": b""}), "only media"),
        (zipped({"a.csv": b"id,words\n1,Flood"}), "a.csv: The file has no text column"),
        (zipped({"a.csv": b"text\nFlood"})[:-30], "damaged"),
        (zipped({"a.csv": b"text\nFlood"}).replace(b"a.csv", b"b.csv", 1), "damaged"),
        (gzip.compress(gzip.compress(b"text\nFlood")), "gzip archive"),
        (gzip.compress(b"a.csv".ljust(257, b"\0") + b"ustar"), "tar archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_with_nothing_usable_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(Refused, match=cause):
        read(tmp_path, content)


def deflated(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
        if name.startswith("xl/"):
            archive.writestr("[Content_Types].xml", "")
    return file.getvalue()


@pytest.mark.parametrize("name", ["", "a.csv", "xl/workbook.xml"])
def test_a_bomb_is_refused_before_any_row_is_read(tmp_path, name):
    content = b"text\nFlood\n" + b"\n" * 40_000_000
    with pytest.raises(Refused, match="250 times its size"):
        read(tmp_path, deflated(name, content) if name else gzip.compress(content))


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "MAX_MEMBERS", 1)
    with pytest.raises(Refused, match="more than 1 files"):
        read(tmp_path, zipped({"a.csv": b"text\nFlood", "b.csv": b"text\nFire"}))
