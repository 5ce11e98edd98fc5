import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.formats.reading import Reading, read_posts
from annotate.formats.records import Part, Record
from annotate.formats.writing import get_writer, pseudonymised, save
from annotate.kinds.links import KIND
from annotate.kinds.links.answers import FEATURES, JUDGEMENTS, REASONS, make_answer
from annotate.kinds.links.places import check_place
from annotate.kinds.mentions.presets import IDRISI_TYPES
from learning.links.place import RUNGS, make_place
from tests.files import jsonl, link, linked_row, mention, read, saved, task
from tests.places import nominatim_result, place
from tests.scenes import marks

TEXT = "Fire near the Institute in Cairo"


def read_one(folder, *links, text=TEXT):
    (post,) = read_posts(saved(folder, jsonl(linked_row(1, text, *links))), "links", IDRISI_TYPES)
    return post


def written(post, format="idrisi-lmd"):
    return json.loads(b"".join(get_writer(format, "links").write([post], IDRISI_TYPES, Counter())))


def answered(text, name, found=None, reason=None, **given):
    (span,) = marks(text, name)["spans"]
    return Record(external_id="1", text=text, parts=[Part(span, make_answer(span, found, reason, **given))])


def test_judgements_are_read_in_any_case_and_come_back_as_they_were(tmp_path):
    features = {"event": "no", "hashtags": "LM", "urls": "NO", "replies": None, "other_lms": "yes", "entities": "None"}
    given = link(TEXT, "Institute", features=features, checked_by="desk 4")
    post = read_one(tmp_path, given)
    assert post.parts[0].answer["features"] == {"event": "No", "urls": "No", "other_lms": "Yes", "entities": "None"}
    assert post.notes == []
    assert given.items() <= written(post)["location_mentions"][0].items()


@pytest.mark.parametrize(
    ("fault", "linked", "cause"),
    [
        ({"start_offset": 15}, True, "moved to [14, 23)"),
        ({"type": "Planet"}, True, "unknown type 'Planet'"),
        ({"confidence": "high"}, True, "confidence"),
        ({"features": {"event": "maybe"}}, True, "judgement of event"),
        ({"osm_json": None}, False, "no osm_json"),
        ({"osm_json": nominatim_result(lat="91")}, False, "not a latitude"),
        ({"osm_json": [1]}, False, "not a JSON object"),
        ({"keyword": "a\0"}, False, "NUL"),
        ({"osm_json": None, "osm_url": None, "reason": "BORED"}, False, "BORED"),
    ],
)
def test_a_faulty_link_is_reported_and_costs_no_other(tmp_path, fault, linked, cause):
    post = read_one(tmp_path, link(TEXT, "Institute") | fault, link(TEXT, "Cairo"))
    assert [(part.subject["text"], bool(part.answer)) for part in post.parts] == [
        ("Institute", linked),
        ("Cairo", True),
    ]
    assert [cause in note for note in post.notes] == [True]


def test_a_mention_that_is_not_in_its_post_is_reported(tmp_path):
    post = read_one(tmp_path, link(TEXT, "Cairo") | {"text": "Luxor"})
    assert [part.placed for part in post.parts] == [False]
    assert "“Luxor” was left out" in post.notes[0]


def test_a_mention_that_was_masked_later_keeps_its_link(tmp_path):
    post = read_one(tmp_path, link("Ask @the_desk", "the_desk"), text="Ask @00000000")
    assert (post.parts[0].subject["text"], post.parts[0].answer["place"]["osm_id"]) == ("00000000", 42)
    assert "is masked in the post" in post.notes[0]


def test_mentions_with_no_link_are_read_from_idrisi_r_and_label_studio(tmp_path):
    for content in (jsonl(linked_row(1, TEXT, mention(TEXT, "Cairo"))), jsonl(task(1, TEXT, a=["Cairo"], b=["Cairo"]))):
        (post,) = Reading(saved(tmp_path, content), "links", IDRISI_TYPES)
        assert (post.parts, post.signed) == ([Part(marks(TEXT, "Cairo")["spans"][0])], ())


def test_a_geonames_place_has_every_field_of_idrisi_d_and_no_made_up_osm_object():
    cairo = place("Cairo", 30.06, 31.25, geonames_id=360630, country_code="eg", region="EG-C", parts={"city": "Cairo"})
    (fields,) = written(answered(TEXT, "Cairo", cairo, features={"event": "Yes"}))["location_mentions"]
    assert fields.keys() >= link(TEXT, "Cairo").keys()
    assert fields["osm_json"].keys() >= nominatim_result().keys()
    assert (fields["osm_url"], fields["osm_json"]["osm_id"], fields["osm_json"]["lat"]) == (None, None, "30.06")
    assert {"city": "Cairo", "country": "Egypt"}.items() <= fields["osm_json"]["address"].items()
    assert fields["place"] == {
        **{"name": "Cairo", "lat": 30.06, "lon": 31.25, "country_code": "eg"},
        **{"osm_type": None, "osm_id": None, "geonames_id": 360630},
    }
    assert "GeoNames" in fields["credit"]
    assert "OpenStreetMap" in fields["credit"]


def test_an_abstention_is_not_called_unlinkable():
    assert written(answered(TEXT, "Cairo"))["location_mentions"] == [mention(TEXT, "Cairo") | {"place": None}]


def test_geojson_has_longitude_first_and_no_point_for_an_unlinkable_mention():
    post = answered(TEXT, "Cairo", place("Cairo", 30.06, 31.25))
    post.parts = [post.parts[0]._replace(propagated=True), *answered(TEXT, "Institute", reason="ORG").parts]
    collection = written(post, "geojson")
    assert [
        (
            each["geometry"],
            each["properties"]["mention"],
            each["properties"]["reason"],
            each["properties"]["propagated"],
        )
        for each in collection["features"]
    ] == [({"type": "Point", "coordinates": [31.25, 30.06]}, "Cairo", None, True), (None, "Institute", "ORG", False)]
    assert "GeoNames" in collection["attribution"]
    assert "OpenStreetMap" in collection["attribution"]
    assert written(Record(external_id="1", text=TEXT), "geojson")["features"] == []


@pytest.mark.parametrize("format", ["idrisi-lmd", "geojson"])
def test_what_was_typed_and_where_a_pin_stands_need_an_identified_export(format):
    text = "@roof_watcher is stuck at the Blue House"
    pin = {"name": "Blue House 0555 123 987", "type": "HPOI", "lat": 30.123456, "lon": 31.654321, "source": "pin"}
    post = answered(text, "Blue House", check_place(pin), keyword="Roof Watcher house", published={"phone": "secret"})
    hidden, shown = (json.dumps(written(each, format)) for each in (pseudonymised(post, KIND), post))
    for private in ("atcher", "123 987", "30.123", "31.654", post.parts[0].answer["place"]["id"]):
        assert (private in shown, private in hidden) == (True, False), private
    assert "secret" not in hidden
    for kept in ("30.12", "Blue House 0000", "0000 0000000 house", '"approximate": true'):
        assert kept in hidden


@pytest.mark.parametrize(
    ("field", "parent"),
    [
        ({"in_reply_to_status_id": 1.03e18, "in_reply_to_status_id_str": "1030736186938015744"}, "1030736186938015744"),
        ({"Reply To": "7.0"}, "7"),
        ({"in_reply_to_id": 7}, "7"),
        ({"referenced_tweets": [{"type": "quoted", "id": "6"}, {"type": "replied_to", "id": "7"}]}, "7"),
        ({"parent_id": "t1_abc"}, "abc"),
        ({"reply_to": "NaN"}, ""),
        ({"reply_to": "1.03E+18"}, ""),
        ({"in_reply_to_status_id": None, "in_reply_to_user_id": "9"}, ""),
    ],
)
def test_a_reply_names_its_parent_in_the_usual_ways(tmp_path, field, parent):
    (post,), _ = read(tmp_path, jsonl({"id": "8", "text": "Which one?", **field}))
    assert (post.reply_to, post.extra) == (parent, field)


words = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=8)
names = words.map(lambda word: f"a{word}z")
lats, lons = st.floats(-90, 90), st.floats(-180, 180)
places = st.builds(
    make_place,
    id=names,
    name=names,
    address=words,
    type=st.sampled_from(sorted(RUNGS)),
    lat=lats,
    lon=lons,
    bbox=st.none() | st.tuples(lons, st.floats(-90, 0), lons, st.floats(0, 90)).map(list),
    country_code=st.sampled_from(["", "lb", "xk"]),
    region=st.sampled_from(["", "LB-BA", "??"]),
    parts=st.dictionaries(st.sampled_from(["city", "poi"]), words),
    osm_type=st.just("node"),
    osm_id=st.none() | st.integers(1, 2**40),
    geonames_id=st.none() | st.integers(1, 2**31),
    source=st.sampled_from(["geonames", "osm", "imported", "own", "pin"]),
).map(check_place)


@st.composite
def posts(draw):
    text, parts = draw(words), []
    for name in draw(st.lists(names, min_size=1, max_size=4)):
        code = draw(st.sampled_from(sorted(RUNGS)))
        span = {"start": len(text), "end": len(text) + len(name), "text": name, "type": code}
        text += name + draw(words)
        found, reason = draw(st.tuples(places, st.none()) | st.tuples(st.none(), st.sampled_from([*REASONS, None])))
        features = draw(st.dictionaries(st.sampled_from(FEATURES), st.sampled_from(JUDGEMENTS)))
        said = {"confidence": draw(st.integers(1, 3)), "keyword": draw(words), "features": features}
        answer = make_answer(span, found, reason, **said) if found or reason else None
        parts.append(Part(span, answer, propagated=bool(answer) and draw(st.booleans())))
    return Record(external_id="1", text=text, parts=parts)


@given(post=posts())
def test_any_export_is_read_back_whole(tmp_path_factory, post):
    path = tmp_path_factory.getbasetemp() / "links.jsonl"
    save(get_writer("idrisi-lmd", "links").write([post], IDRISI_TYPES, Counter()), path)
    (back,) = read_posts(path, "links", IDRISI_TYPES)
    assert [(part.subject, part.answer and KIND.tidy(part.answer)) for part in back.parts] == [
        (part.subject, part.answer) for part in post.parts
    ]
    assert (back.notes, written(back)) == ([], written(post))
