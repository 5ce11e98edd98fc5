from datetime import UTC, datetime

import pytest

from tests.files import read


def times(folder, *written, **options):
    posts, faults = read(folder, "text;date\n" + "".join(f"Flood;{each}\n" for each in written), **options)
    return [post.posted_at for post in posts], faults


@pytest.mark.parametrize(
    "written",
    [
        "Fri Aug 17 10:30:00 +0000 2018",
        "2018-08-17T10:30:00Z",
        "2018-08-17 16:00+05:30",
        "2018/8/17 10:30",
        "17.08.2018 10:30",
        "8/17/18 10:30 AM",
        "17 Aug 2018 13:30 GMT+3",
        "Fri, 17 Aug 2018 10:30:00 GMT",
        "2018年8月17日 10:30",
        "1534501800",
        "1534501800000",
        "43329,4375",
    ],
)
def test_spellings_of_one_time(tmp_path, written):
    assert times(tmp_path, written) == ([datetime(2018, 8, 17, 10, 30, tzinfo=UTC)], {})


@pytest.mark.parametrize(("later", "month"), [("25/02/2024", 2), ("02/25/2024", 1)])
def test_another_date_in_the_file_shows_the_order(tmp_path, later, month):
    assert times(tmp_path, "01/02/2024", later)[0][0].month == month


def test_day_and_month_are_never_guessed(tmp_path):
    _, faults = times(tmp_path, "2024-03-04", "01/02/2024")
    assert "“01/02/2024”" in faults[3]
    assert "--date-order" in faults[3]
    assert list(times(tmp_path, "01/02/2024", "25/02/2024", "02/25/2024")[1]) == [2]


def test_the_chosen_order_is_held_to(tmp_path):
    read_times, faults = times(tmp_path, "01/02/2024", "2024/01/02", "02/25/2024", date_order="dmy")
    assert [time.month for time in read_times] == [2, 1]
    assert list(faults) == [4]


@pytest.mark.parametrize("written", ["yesterday", "17 Aug", "10:30", "2018-08-17 10:30 IST", "31/02/2018", "9" * 30])
def test_what_is_not_a_whole_time_is_noted_and_not_completed(tmp_path, written):
    (post,), _ = read(tmp_path, f"text;date\nFlood;{written}\n")
    assert (post.posted_at, post.extra, len(post.notes)) == (None, {"date": written}, 1)


def test_a_date_and_a_time_in_two_columns_are_read_in_the_given_zone(tmp_path):
    (post,), _ = read(tmp_path, "text,Date,Time\nFlood,2018-08-17,16:00\n", time_zone="Asia/Kolkata")
    assert post.posted_at == datetime(2018, 8, 17, 10, 30, tzinfo=UTC)
