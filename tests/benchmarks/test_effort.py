"""The scripted annotators, in the real editors, on cases whose counts can be worked out by hand."""

import json
from collections import Counter

from annotate.models import Decision
from benchmarks.counted_hand import Hand
from benchmarks.scripted_marker import Marker
from benchmarks.scripted_placer import Placer
from learning.links.place import distance_km, point_of
from tests.browser.editor import suggest
from tests.browser.link_editor import FRANCE, TEXAS, add_post, links_project
from tests.scenes import add_posts, join, make_project, marks


def write(path, posts):
    """IDRISI's lines, from each post's id, text and mentions."""
    rows = ({"tweet_id": id, "text": text, "location_mentions": mentions} for id, text, mentions in posts)
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def mention(span, **more):
    return {
        "text": span["text"],
        "type": span["type"],
        "start_offset": span["start"],
        "end_offset": span["end"],
        **more,
    }


def replay(annotator, visit, site, project):
    page = visit(join(project, "scripted"), "/")
    annotator.prepare(page)
    hand = Hand(page, f"{site}/projects/{project.slug}/label/")
    while hand.next_item():
        annotator.answer(hand, Counter())
    return hand.actions


def test_every_correction_of_a_span_is_counted_and_a_wrong_export_is_reported(visit, site, tmp_path):
    project, texts = make_project(), ["Kerala is wet", "Boats reach Aluva in Kerala", "Pray for kerala"]
    gold = [marks(texts[0], ("Kerala", "STAT")), marks(texts[1], "Aluva", ("Kerala", "STAT"))]
    gold.append(marks(texts[2], ("kerala", "STAT")))
    right, wrong, _ = items = add_posts(project, *texts)
    suggest(right, gold[0])
    suggest(wrong, marks(texts[1], "Boats", "Kerala"))
    posts = [(text[0], text, list(map(mention, answer["spans"]))) for text, answer in zip(texts, gold, strict=True)]
    marker = Marker(write(tmp_path / "gold.jsonl", posts))

    # The last post's name has been accepted before, so a drag gives it its type.
    assert replay(marker, visit, site, project) == {"accept": 3, "remove": 1, "retype": 2, "mark": 2}
    assert [Decision.objects.get(item=item).answer for item in items] == gold
    assert marker.differences(tmp_path / "gold.jsonl") == []
    assert len(marker.differences(write(tmp_path / "export.jsonl", [posts[0], (*posts[1][:2], [])]))) == 2


def test_a_place_is_accepted_picked_or_pinned_by_one_drag(visit, site, tmp_path):
    project = links_project()
    camp = TEXAS | {"name": "Camp", "lon": -95.2}
    places = {"Paris": TEXAS, "Pariis": FRANCE, "Camp": camp}
    items = [add_post(project, f"Go to [{name}]")[0] for name in places]
    fields = ("name", "lat", "lon", "country_code")
    posts = [
        (item.post.external_id, item.post.text, [mention(item.subject, place={name: place[name] for name in fields})])
        for item, place in zip(items, places.values(), strict=True)
    ]
    actions = replay(Placer(write(tmp_path / "gold.jsonl", posts)), visit, site, project)

    assert actions == {"accept": 3, "pick": 1, "pin": 1}
    texas, france, pin = (Decision.objects.get(item=item).answer["place"] for item in items)
    assert (texas, france, pin["name"], pin["source"]) == (TEXAS, FRANCE, "Camp", "pin")
    assert 0 < distance_km(point_of(pin), point_of(camp)) < 0.2
