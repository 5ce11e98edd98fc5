import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.privacy import mask, mask_id


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("RT @relief_desk: Derna", "RT @00000000000: Derna"),
        ("Thanks @desk.Kochi is dry", "Thanks @0000.Kochi is dry"),
        ("@<span>desk</span> Derna", "@<span>0000</span> Derna"),
        ("Kerala.@desk", "Kerala.@0000"),
        ("＠救援队 郑州", "＠000 郑州"),
        ("@فريق_الإنقاذ بيروت", "@000000000000 بيروت"),
        ("ask @desk@example.social now", "ask @0000@0000000.000000 now"),
        ("ask @desk.bsky.social.", "ask @0000.0000.000000."),
        ("ask u/desk", "ask u/0000"),
        ("mail aid.desk+1@example.org.", "mail 000.0000+0@0000000.000."),
        ("请联系desk@example.cn谢谢", "请联系0000@0000000.00谢谢"),
        ("desk [at] example [dot] org", "0000 [00] 0000000 [000] 000"),
        ("desk @ gmail.com", "0000 @ 00000.000"),
        ("https://twitter.com/desk/status/1290747020844695552", "https://twitter.com/0000/status/1290747020844695552"),
        ("www.facebook.com/aid.desk", "www.facebook.com/000.0000"),
        ("https://facebook.com/profile.php?id=1234", "https://facebook.com/profile.php?id=0000"),
        ("https://example.social/@desk/1", "https://example.social/@0000/1"),
        ("https://example.social/users/desk/statuses/1", "https://example.social/users/0000/statuses/1"),
        ("https://bsky.app/profile/desk.example/post/3k", "https://bsky.app/profile/0000.0000000/post/3k"),
        ("https://wa.me/15555550123", "https://wa.me/00000000000"),
        ("https://example.org/send?phone=15555550123", "https://example.org/send?phone=00000000000"),
        ("+1 (555) 555-0123", "+0 (000) 000-0000"),
        ("(555) 555-0123 or 555.555.0123", "(000) 000-0000 or 000.000.0000"),
        ("1-800-555-0100", "0-000-000-0000"),
        ("call 555-0123", "call 000-0000"),
        ("9555550123/9555550124,9555550125", "0000000000/0000000000,0000000000"),
        ("95555 50123", "00000 00000"),
        ("1.9555550123", "0.0000000000"),
        ("06.12.34.56.78, 03/123456, 70 123 456", "00.00.00.00.00, 00/000000, 00 000 000"),
        ("اتصل ٠٣١٢٣٤٥٦ أو ۰۹۱۲۳۴۵۶۷۸۹", "اتصل 00000000 أو 00000000000"),
        ("电话１３８５５５５０１２３找我", "电话00000000000找我"),
        ("फ़ोन ९५५५५५०१२३", "फ़ोन 0000000000"),
        ("Call 9555550123 50 trapped", "Call 0000000000 50 trapped"),
        ("0484 555 0123 17.08.2018", "0000 000 0000 17.08.2018"),
        ("SOS 9.981634, 76.299872", "SOS 9.980000, 76.290000"),
        ("https://maps.example/?q=33.9012,-35.5187", "https://maps.example/?q=33.9000,-35.5100"),
        ("""33°54'04.3"N 35°31'08"E""", """33°54'00.0"N 35°31'00"E"""),
    ],
)
def test_contacts_and_exact_positions_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "2018-08-17 10:30:15, 17.08.2018 1250 campers, 08/17/2018, 17-08-18 10:30-11:45",
        "١٤-١١-٢٠١٨ و ٢٨-١٠-١٤٤١هـ و ١٢٥٠٠٠٠ و ٣٣.٥ ١٢٠٠",
        "the floods of 2017-2018 and 1924 1961 2018",
        "1,250,000 homes, 12,50,000 meals, 1 250 300 cups, 2.500.000 tents, 3000000 trees, 1234567 people",
        "$12345678, Rs. 2512345, ₹1234567.50, 1234567元",
        "5000-10000 displaced, 500-1000 hurt, 1,200-1,500 missing",
        "I-10, US 101, NH 544 1200 cars, Highways 6 10 45 59 99",
        "magnitude 7.8 10.5 km deep, level 2403.25 ft, 169.00 168.95",
        "meet @5pm or @10:30 @ the school, call 911 or 1077",
        "https://t.co/12345678 https://example.org/2018/12345678 pic.twitter.com/abc https://twitter.com/i/web",
        "https://netflix.com/title and/or menu/list",
    ],
)
def test_dates_counts_money_and_roads_are_left(text):
    assert mask(text) == text


@given(st.lists(st.text() | st.sampled_from(["@", ".", " ", "555", "٥٥٥٥", "x.com/", "+", "°1'2", "9.1234,"])))
def test_masking_moves_nothing_and_writes_only_zeros(parts):
    text = "".join(parts)
    assert all(new == old or (new == "0" and not old.isspace()) for old, new in zip(text, mask(text), strict=True))


@pytest.mark.parametrize("unit", ["a", "a.", "a@", "@a.", "1", "1 ", "1.", "1,11", "$1", "x.com/", "http://", "a(at)"])
def test_masking_takes_linear_time(unit):
    text = f"@a /1234567 {unit * (200_000 // len(unit))}"
    start = time.process_time()
    assert len(mask(text)) == len(text)
    assert time.process_time() - start < 3


@pytest.mark.parametrize(
    ("given_id", "shown"),
    [
        ("at://did:plc:abc12/app.bsky.feed.post/3k", "at://000:000:00000/app.bsky.feed.post/3k"),
        ("https://twitter.com/some_one/status/123456789012", "https://twitter.com/00000000/status/123456789012"),
        ("123456789012", "123456789012"),
    ],
)
def test_an_id_loses_only_the_account_in_it(given_id, shown):
    assert mask_id(given_id) == shown
