"""The posts here are synthetic, in the shapes that each platform documents."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.errors import Refused
from annotate.formats.fields import check_storable
from tests.files import jsonl, read
from tests.sheets import reading

NOON = datetime(2023, 9, 11, 12, tzinfo=UTC)
VIDEO = [
    {"content_type": "application/x-mpegURL", "url": "https://v.example/list.m3u8"},
    {"content_type": "video/mp4", "bitrate": 900, "url": "https://v.example/large.mp4"},
    {"content_type": "video/mp4", "bitrate": 100, "url": "https://v.example/small.mp4"},
]
V1 = {
    "id": 1.7e18,
    "id_str": "1701000000000000001",
    "created_at": "Mon Sep 11 12:00:00 +0000 2023",
    "text": "Roads &amp; bri…",
    "user": {"id_str": "7", "screen_name": "desk"},
    "in_reply_to_status_id_str": "5",
    "extended_tweet": {
        "full_text": "Roads &amp; bridges &amp;lt; shut &copy",
        "extended_entities": {
            "media": [{"media_url_https": "https://v.example/a.jpg", "video_info": {"variants": VIDEO}}]
        },
    },
    "geo": {"type": "Point", "coordinates": [32.76, 22.63]},
    "coordinates": {"type": "Point", "coordinates": [22.63, 32.76]},
    "place": {"bounding_box": {"type": "Polygon", "coordinates": [[[22, 32], [22, 33], [23, 33], [23, 32]]]}},
}
PAGE = {
    "data": [
        {
            "id": "1",
            "text": "RT @desk: Cut sh…",
            "author_id": "8",
            "referenced_tweets": [{"type": "retweeted", "id": "9"}],
        },
        {"id": "2", "text": "Lo…", "note_tweet": {"text": "Long"}, "geo": {"place_id": "p"}, "author_id": "8"},
        {"id": "3", "text": "See", "attachments": {"media_keys": ["m", "gone"]}, "created_at": "2023-09-11T12:00:00Z"},
    ],
    "includes": {
        "tweets": [{"id": "9", "text": "Cut short no more"}],
        "users": [{"id": "8", "username": "relay"}],
        "places": [{"id": "p", "full_name": "Derna", "geo": {"bbox": [22, 32, 23, 33]}}],
        "media": [{"media_key": "m", "url": "https://v.example/m.jpg"}],
    },
}
STATUS = {
    "id": "11",
    "created_at": "2023-09-11T12:00:00.000Z",
    "in_reply_to_id": "10",
    "spoiler_text": "Flood",
    "content": '<p>Roads &amp; <a href="/tags/Derna">#<span>Derna</span></a><br>shut</p><p>Stay in</p>',
    "account": {"id": "7", "acct": "desk@x.example"},
    "media_attachments": [{"url": "https://x.example/a.png"}],
}
SKY = "at://did:plc:abc/app.bsky.feed.post/3k"
RECORD = {"text": "Derna", "createdAt": "2023-09-11T12:00:00Z", "reply": {"parent": {"uri": "at://p"}}}
VIEW = {
    "uri": SKY,
    "author": {"did": "did:plc:abc"},
    "record": RECORD,
    "embed": {"images": [{"fullsize": "https://b/1"}]},
}
COMMIT = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k", "record": RECORD}
EVENT = {"did": "did:plc:abc", "time_us": 1, "kind": "commit", "commit": COMMIT}
SUBMISSION = {
    "id": "a1",
    "title": "Derna",
    "selftext": "Roads &gt; shut",
    "author": "desk",
    "created_utc": 1694433600.0,
}
COMMENT = {"id": "c1", "body": "Which?", "subreddit": "libya", "author": "[deleted]", "parent_id": "t3_a1"}
FEATURE = {
    "type": "Feature",
    "properties": {"text": "Derna"},
    "geometry": {"type": "Point", "coordinates": [22.6, 32.7]},
}


def test_a_v1_tweet_has_its_whole_text_exact_id_point_and_video(tmp_path):
    (post,), faults = read(tmp_path, jsonl({"delete": {"status": {}}}, V1))
    assert (post.external_id, post.text) == ("1701000000000000001", "Roads & bridges &lt; shut &copy")
    assert (post.posted_at, post.author, post.reply_to) == (NOON, "7", "5")
    assert (post.lat, post.lon, post.box, post.media) == (32.76, 22.63, None, ["https://v.example/large.mp4"])
    assert "“delete” notice" in faults[1]


def test_a_v1_retweet_has_the_originals_whole_text_and_a_place_gives_a_box(tmp_path):
    retweet = {"id_str": "2", "text": "RT @desk: Roa…", "user": {"id": 8}, "retweeted_status": V1, "place": V1["place"]}
    (post,), _ = read(tmp_path, json.dumps({"statuses": [retweet], "search_metadata": {}}))
    assert (post.text, post.author) == ("RT @desk: Roads & bridges &lt; shut &copy", "8")
    assert (post.lat, post.box) == (None, [22, 32, 23, 33])


def test_a_v2_page_is_joined_with_what_it_includes(tmp_path):
    empty, error = {"meta": {"result_count": 0}}, {"errors": [{"title": "operational-disconnect"}]}
    (retweet, placed, pictured), faults = read(tmp_path, jsonl(PAGE, empty, error))
    assert (retweet.text, retweet.author) == ("RT @desk: Cut short no more", "8")
    assert (placed.text, placed.box, placed.extra["geo"]["full_name"]) == ("Long", [22, 32, 23, 33], "Derna")
    assert (pictured.media, pictured.posted_at) == (["https://v.example/m.jpg"], NOON)
    assert (list(faults), "operational-disconnect" in faults[3]) == ([3], True)


def test_a_streamed_tweet_is_not_taken_for_a_label_studio_task(tmp_path):
    posts, _, whole = reading(tmp_path, jsonl({"data": PAGE["data"][1], "includes": PAGE["includes"]}))
    assert (whole.title, posts[0].text, posts[0].box) == ("Twitter v2", "Long", [22, 32, 23, 33])


def test_counts_of_tweets_are_refused_with_the_cause(tmp_path):
    with pytest.raises(Refused, match="counts of tweets"):
        read(tmp_path, jsonl({"data": [{"start": "2023", "tweet_count": 3}], "meta": {"total_tweet_count": 3}}))


def test_a_mastodon_status_and_its_boost_are_plain_text(tmp_path):
    boost = {"id": "12", "content": "", "account": {"id": "8", "acct": "relay"}, "reblog": STATUS}
    (post, boosted), _ = read(tmp_path, json.dumps([STATUS, boost]))
    assert post.text == boosted.text == "Flood\n\nRoads & #Derna\nshut\n\nStay in"
    assert (post.author, post.reply_to, post.posted_at, post.media) == ("7", "10", NOON, ["https://x.example/a.png"])


@pytest.mark.parametrize(
    "row", [VIEW, {"posts": [VIEW], "cursor": "1"}, {"feed": [{"post": VIEW}]}, {"uri": SKY, "value": RECORD}, EVENT]
)
def test_every_shape_of_a_bluesky_post_gives_the_same_post(tmp_path, row):
    posts, faults = read(tmp_path, jsonl(row, row))
    found = [(post.external_id, post.text, post.author, post.posted_at, post.reply_to) for post in posts]
    assert (found, faults) == ([(SKY, "Derna", "did:plc:abc", NOON, "at://p")] * 2, {})


def test_a_reddit_thread_gives_its_submission_and_nested_comments(tmp_path):
    def listing(*children):
        return {"kind": "Listing", "data": {"children": [{"kind": kind, "data": data} for kind, data in children]}}

    reply = COMMENT | {"id": "c2", "parent_id": "t1_c1", "replies": ""}
    comments = listing(("t1", COMMENT | {"replies": listing(("t1", reply), ("more", {}))}))
    posts, faults = read(tmp_path, json.dumps([listing(("t3", SUBMISSION)), comments]))
    assert [(post.external_id, post.reply_to, post.author) for post in posts] == [
        ("a1", "", "desk"),
        ("c1", "a1", ""),
        ("c2", "c1", ""),
    ]
    assert (posts[0].text, posts[0].posted_at, faults) == ("Derna\n\nRoads > shut", NOON, {})


def test_a_removed_reddit_body_is_no_text(tmp_path):
    (post,), faults = read(tmp_path, jsonl(SUBMISSION | {"selftext": "[removed]"}, COMMENT | {"body": "[deleted]"}))
    assert (post.text, "deleted" in faults[2]) == ("Derna", True)


def test_weibo_times_are_beijings_whatever_the_events_zone(tmp_path):
    content = (
        '\ufeffid,bid,微博正文,发布时间,微博图片url\n45\t,,地震,2023-09-11 20:00,"https://w/a.jpg,https://w/b.jpg"\n'
    )
    (post,), _ = read(tmp_path, content, time_zone="Europe/Rome")
    assert (post.external_id, post.posted_at, post.media) == ("45", NOON, ["https://w/a.jpg", "https://w/b.jpg"])


def places_in(value, path=()):
    yield path
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from places_in(inner, (*path, key))


TASK = {
    "id": 1,
    "data": {"text": "Derna"},
    "annotations": [{"completed_by": 1, "result": [{"type": "labels", "value": {}}]}],
}
ANSWER = {"text": "Derna", "id": 1, "label": [{"start": 0, "labels": ["CITY"]}], "annotator": 1, "annotation_id": 1}
DOCCANO = {"text": "Derna", "label": [[0, 5, "CITY"]]}
ODD = [None, True, -1, 10**400, float("nan"), "", "<![x", "\0", "\ud83d", [], [[]], [None], {}, {"text": {}}]


@pytest.mark.parametrize("good", [V1, PAGE, STATUS, VIEW, EVENT, SUBMISSION, FEATURE, TASK, ANSWER, DOCCANO])
@given(data=st.data())
def test_any_value_in_any_place_costs_at_most_its_row(tmp_path_factory, good, data):
    spoiled = inner = json.loads(json.dumps(good))
    *above, last = data.draw(st.sampled_from(list(places_in(good))[1:]))
    for key in above:
        inner = inner[key]
    inner[last] = data.draw(st.sampled_from(ODD))
    posts, _ = read(tmp_path_factory.getbasetemp(), jsonl(good | {"id": 3}, spoiled, good | {"id": 2}))
    assert (posts[0].line, posts[-1].line) == (1, 3)
    check_storable(
        [[post.external_id, post.text, post.author, post.reply_to, post.extra, post.notes] for post in posts]
    )


def test_a_bluesky_thread_gives_each_post_before_its_replies(tmp_path):
    def entry(text, **around):
        return {"post": {"uri": f"at://did:plc:a/app.bsky.feed.post/{text}", "record": {"text": text}}, **around}

    gone = {"uri": "at://did:plc:b/app.bsky.feed.post/1", "notFound": True}
    replies = [entry("first", replies=[entry("deeper")]), gone, entry("second")]
    thread = {"thread": entry("asked", parent=entry("parent", parent=gone), replies=replies)}
    posts, faults = read(tmp_path, json.dumps(thread, indent=2))
    assert ([post.text for post in posts], faults) == (["parent", "asked", "first", "deeper", "second"], {})


def test_an_accounts_own_archive_gives_its_tweets_and_its_other_scripts_are_refused(tmp_path):
    entries = [{"tweet": {"id_str": "5", "full_text": "Roads &amp; bridges", "entities": {}}}]
    (post,), faults = read(tmp_path, f"window.YTD.tweets.part0 = {json.dumps(entries, indent=2)}")
    assert (post.external_id, post.text, faults) == ("5", "Roads & bridges", {})
    with pytest.raises(Refused, match="holds no tweets"):
        read(tmp_path, 'window.YTD.like.part0 = [\n  {\n    "like" : {}\n  }\n]')
