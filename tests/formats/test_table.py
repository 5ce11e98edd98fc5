import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.errors import Refused
from tests.files import read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_every_unicode_encoding_gives_the_same_post(tmp_path, encoding):
    (post,), faults = read(tmp_path, "id,text\n1,郑州暴雨\n".encode(encoding))
    assert (post.external_id, post.text, faults) == ("1", "郑州暴雨", {})


def test_a_legacy_encoding_is_reported_until_it_is_named(tmp_path):
    content = "id,text\n1,郑州暴雨\n2,Flood\n".encode("gbk")
    posts, faults = read(tmp_path, content)
    assert [post.text for post in posts] == ["Flood"]
    assert "--encoding" in faults[2]
    assert read(tmp_path, content, encoding="gbk")[0][0].text == "郑州暴雨"


def test_semicolons_and_a_decimal_comma(tmp_path):
    (post,), _ = read(tmp_path, 'id;text;lat\n7;"Bridge down; go north, fast";33,89\n')
    assert (post.external_id, post.text, post.lat, post.extra) == ("7", "Bridge down; go north, fast", 33.89, {})


@pytest.mark.parametrize("damaged", ["1.5E+18", '"1,29075E+18"', "1290747020844695552.0"])
def test_an_id_damaged_by_a_spreadsheet_is_reported_with_its_row(tmp_path, damaged):
    posts, faults = read(tmp_path, f"id,text\n1290747020844695553,Flood\n{damaged},Fire\n")
    assert [post.external_id for post in posts] == ["1290747020844695553"]
    assert "damaged by a spreadsheet" in faults[3]


@pytest.mark.parametrize(
    "content",
    [
        'Messages from the hotline\n\nTweet ID,Tweet Text\n,\n7,"Flood, Derna"\n\n',
        'Message,,\r\nID,TEXT,\r\n7,"Flood, Derna",\r\nID,TEXT,\r\n',
        "sep=;\rid;text\r7;Flood, Derna",
        "text\tid\nFlood, Derna\t7.0\n",
        "tweet id, tweet\n'7', \"Flood, Derna\"\n",
        'id|content\n="7"|Flood, Derna\n',
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_post(tmp_path, content):
    (post,), faults = read(tmp_path, content)
    assert (post.external_id, post.text, post.extra, faults) == ("7", "Flood, Derna", {}, {})


def test_without_an_id_column_the_id_comes_from_the_content(tmp_path):
    one, _ = read(tmp_path, "text\nFlood, Derna\nFire\n")
    other, _ = read(tmp_path, "Text;Note\nFire;x\nFlood, Derna;y\n")
    assert one[0].text == "Flood, Derna"
    assert one[0].external_id == other[1].external_id != one[1].external_id == other[0].external_id


def test_a_bad_row_costs_only_itself_and_is_placed_by_line(tmp_path):
    rows = ['1,"Two\nlines"', '2,"Never closed', "3,Good", "4,One,too many", "5,N\0L", "6,", f"7,{'x' * 200_000}"]
    posts, faults = read(tmp_path, "\n".join(["id,text", *rows, '8,"Last"']))
    assert [(post.line, post.text) for post in posts] == [(2, "Two\nlines"), (5, "Good"), (10, "Last")]
    causes = {4: "quotation marks", 6: "this row has 3", 7: "NUL", 8: "empty", 9: "longer than"}
    assert faults.keys() == causes.keys()
    assert all(causes[line] in cause for line, cause in faults.items())


def test_a_tsv_may_leave_its_quotation_marks_unescaped(tmp_path):
    posts, _ = read(tmp_path, 'id\ttext\n1\t"Go" they said\n2\tFire\n')
    assert [post.text for post in posts] == ['"Go" they said', "Fire"]


def test_columns_with_one_name_are_all_kept(tmp_path):
    (post,), _ = read(tmp_path, "text,note,note\nFlood,a,b\n")
    assert post.extra == {"note": "a", "note (column 3)": "b"}


@pytest.mark.parametrize(("written", "degrees"), [("33.89 S", -33.89), ("−3.5°", -3.5), ("3.3E+01", 33), ("n/a", None)])
def test_positions_in_usual_spellings(tmp_path, written, degrees):
    (post,), _ = read(tmp_path, f"text,Latitude\nFlood,{written}\n")
    assert (post.lat, post.notes) == (degrees, [])


def test_an_impossible_position_is_noted_and_kept_as_a_field(tmp_path):
    (post,), _ = read(tmp_path, "text,lat\nFlood,133.9\n")
    assert (post.lat, post.extra) == (None, {"lat": "133.9"})
    assert "133.9" in post.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"id,text\n", "no posts"),
        (b"id,words\n1,Flood", "text column"),
        (b"PK\x03\x04", "damaged"),
        (b"\xd0\xcf\x11\xe0", "Excel"),
        (b"caption,type\nFlood,post\nFire,reply", "text column"),
    ],
)
def test_a_file_with_nothing_usable_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(Refused, match=cause):
        read(tmp_path, content)


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")).filter(str.strip), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_any_text_comes_back_from_a_table(tmp_path_factory, texts, delimiter, encoding):
    table = io.StringIO(newline="")
    csv.writer(table, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    posts, _ = read(tmp_path_factory.getbasetemp(), table.getvalue().encode(encoding))
    assert [post.text for post in posts] == texts


def test_a_tsv_that_quotes_nothing_keeps_every_quotation_mark(tmp_path):
    texts = ['Say "go"', '"Opens', 'closes"', '"All of it"', "Last"]
    posts, _ = read(tmp_path, "id\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts)))
    assert [post.text for post in posts] == texts


@pytest.mark.parametrize(
    ("ids", "rejected"),
    [
        (["1701234567890120000", "1701234567891340000", "1701234567892560000"], [2, 3, 4]),
        (["1701234567890120000", "1701234567891340000", "1701234567892560001"], []),
        (["1701234567890120000"], []),
        (["1694421000123000000", "1694421000456000000", "1694421000789000000"], []),
    ],
)
def test_ids_that_a_spreadsheet_rounded_and_wrote_in_full_are_rejected(tmp_path, ids, rejected):
    _, faults = read(tmp_path, "id,text\n" + "".join(f"{each},Flood\n" for each in [*ids, 7]))
    assert [line for line, cause in faults.items() if "damaged by a spreadsheet" in cause] == rejected
