import json
from collections import Counter
from hashlib import sha256

import pytest

from annotate.actions.adjudication import adjudicate
from annotate.actions.releases import download_release, start_release
from annotate.errors import Forbidden, Refused
from annotate.models import Deed, Placement, Role
from annotate.queries.access import OPERATOR
from annotate.queries.releases import difference
from annotate.queries.review import stamp
from annotate.tasks import release as job
from tests.files import jsonl, load, row
from tests.media import add_illustrated, drawing, encoded, sorting_project
from tests.releases import KINDS, contents, downloaded, give_silver, labelled_project, released, rows, splits, unlike
from tests.scenes import add_posts, join, make_project, marks
from tests.teams import answered, team


def redecide(item, answer):
    adjudicate(OPERATOR, item, answer, stamp(item))


def test_it_has_idrisis_folders_and_checksums_that_hold(project, tmp_path):
    load(project, tmp_path, jsonl(*rows(range(10))), event_name="Derna Floods 2023")
    release = released(project)
    files = contents(release)
    assert {path for path in files if path.startswith("data/")} == {
        f"data/EN/gold-{setup}-{format}/derna_floods_2023/{split}.{extension}"
        for setup in ("random", "timebased")
        for format, extension in [("json", "jsonl"), ("bilou", "txt")]
        for split in ("train", "dev", "test")
    }
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {path: sha256(content).hexdigest() for path, content in files.items()}
    assert release.checksums["archive"] == sha256(downloaded(release)).hexdigest()
    assert list(splits(release, "timebased").items()) == list(
        zip("0123456789", ["train"] * 7 + ["dev"] + ["test"] * 2, strict=True)
    )
    tagged, lines = (
        files[f"data/EN/gold-random-{form}/derna_floods_2023/dev.{end}"]
        for form, end in [("bilou", "txt"), ("json", "jsonl")]
    )
    assert tagged.decode().split()[::2] == json.loads(lines)["text"].split()


def test_it_downloads_the_same_after_its_decisions_change_and_the_difference_shows_them(project, tmp_path):
    load(project, tmp_path, jsonl(*rows(range(10))))
    first = released(project)
    before = downloaded(first)
    redecide(project.items.get(post__external_id="1"), {"spans": []})
    load(project, tmp_path, jsonl(*rows([10])))
    second = released(project, "v2")
    assert downloaded(first) == before
    assert project.log.filter(deed=Deed.EXPORT, detail="Release v1, pseudonymised").count() == 2

    found = difference(OPERATOR, first, second)
    assert [(each.what, each.id, each.before, each.after) for each in found.changes] == [
        ("changed", "1", "Derna (CITY)", ""),
        ("added", "10", "", "Derna (CTRY)"),
        ("moved", "7", "dev", "train"),
        ("moved", "8", "test", "dev"),
    ]
    assert (found.unchanged, found.types) == (7, {"CITY": (9, 8), "CTRY": (1, 2)})
    assert difference(OPERATOR, second, first).counts["removed"] == 1


def test_the_random_split_is_stratified_and_seeded(db, tmp_path):
    found = []
    for number, seed in enumerate([1, 1, 2]):
        load(project := make_project(f"p{number}"), tmp_path, jsonl(*rows(range(100))))
        found.append(splits(released(project, seed=seed)))
    assert found[0] == found[1] != found[2]
    assert Counter(found[0].values()) == {"train": 70, "dev": 10, "test": 20}
    assert Counter(found[0][str(country)] for country in range(0, 100, 10)) == {"train": 7, "dev": 1, "test": 2}


def test_a_post_keeps_its_split_as_posts_labels_and_the_seed_change_and_its_retweet_joins_it(project, tmp_path):
    load(project, tmp_path, jsonl(*rows(range(40))))
    first = splits(released(project))
    for item in project.items.all()[:5]:
        redecide(item, {"spans": []})
    retweets = [row(1000 + number, f"RT @desk: {unlike(number)} Derna, wow") for number in range(20)]
    load(project, tmp_path, jsonl(*rows(range(40, 180)), *retweets))
    release = released(project, "v2", seed=9)
    second, timed = splits(release), splits(release, "timebased")
    assert {post: second[post] for post in first} == first
    assert all(side[str(1000 + number)] == side[str(number)] for number in range(20) for side in (second, timed))
    assert Counter(second.values()) == pytest.approx({"train": 140, "dev": 20, "test": 40}, abs=2)


def test_a_release_that_another_overtook_is_built_again_on_its_splits(project, tmp_path, monkeypatch):
    load(project, tmp_path, jsonl(*rows(range(20))))
    write_card, others = job.card_of, []

    def overtaken(*given):
        monkeypatch.setattr(job, "card_of", write_card)
        others.append(released(project, "quick", seed=2))
        return write_card(*given)

    monkeypatch.setattr(job, "card_of", overtaken)
    assert splits(released(project, "slow", seed=1)) == splits(others[0])
    assert Placement.objects.count() == 20


def test_posts_that_share_a_picture_are_on_one_side(db, tmp_path):
    project = sorting_project()
    pictures = [encoded(drawing(number)) for number in range(5)]
    for item in add_illustrated(project, tmp_path, *((unlike(n), {f"{n}.jpg": pictures[n % 5]}) for n in range(10))):
        redecide(item, {"labels": ["informative"]})
    found = splits(released(project))
    assert len(set(found.values())) > 1
    assert all(found[str(number)] == found[str(number + 5)] for number in range(1, 6))


def test_silver_stands_apart_only_when_asked_for_and_never_copies_a_test_post(project, tmp_path):
    load(project, tmp_path, jsonl(*rows(range(10))), event_name="flood")
    tested = next(post for post, split in splits(released(project)).items() if split == "test")
    for item in add_posts(project, "Fire in Derna", f"RT @desk: {unlike(int(tested))} Derna", event="flood"):
        give_silver(project, item, marks(item.post.text, "Derna"))
    assert not [path for path in contents(released(project, "gold")) if "silver" in path]
    release = released(project, "both", silver=True)
    silver = json.loads(contents(release)["data/EN/silver-random-json/flood.jsonl"])
    assert (silver["text"], silver["silver"], len(splits(release))) == ("Fire in Derna", True, 10)
    assert "dev or test post: 1." in release.card


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_released_pseudonymised_and_ids_only_has_no_words_even_if_identified(db, tmp_path, kind):
    project = labelled_project(kind, tmp_path)
    plain, named = released(project), released(project, "named", identified=True)
    assert b"nightowl" not in b"".join(contents(plain).values())
    assert b"nightowl" in b"".join(contents(named).values())
    assert "Do not publish" in named.card
    if kind == "evacuation":
        with pytest.raises(Refused, match="no ids-only"):
            downloaded(named, ids_only=True)
        return
    files = contents(named, ids_only=True)
    (bare,) = (json.loads(content) for path, content in files.items() if "random" in path and content)
    assert bare.get("tweet_id", bare.get("id")) == "7"
    assert not [word for word in (b"nightowl", b"saw", b'"text"', b"32.76") if word in json.dumps(bare).encode()]
    assert "Post ids and text can still be traced" in plain.card


def test_the_card_says_how_the_labels_came_about(db, tmp_path):
    project = make_project(overlap=2)
    load(project, tmp_path, jsonl(*rows([0])), event_name="a | <b>")
    ann, bo = team(project, 2)
    answered(project, "Fire in Tyre", {ann: ["Tyre"], bo: ["Tyre"]}, suggestion=marks("Fire in Tyre", "Tyre"))
    answered(project, "Rain in Sidon", {ann: ["Sidon"], bo: ["Sidon"]}, suggestion={"spans": []})
    answered(project, "Snow in Zahle", {ann: [], bo: []})
    card = released(project, licence="CC BY 4.0", credits="The <desk>\n\n# team").card
    for line in [
        "| City/town | CITY | 2 | 66.7% |",
        "| Annotators agreed | 3 | 75.0% |",
        "| Imported from a file | 1 | 25.0% |",
        "saw a model's suggestion | 2 | 50.0% |",
        "equals that suggestion | 1 | 25.0% |",
        "with two or more answers: 3.",
        "| 1.000 |",
        "Licence: CC BY 4.0\n\nThe \\<desk\\>\n\n\\# team",
    ]:
        assert line in card
    assert not [word for word in ("Tyre", "person0") if word in card]


def test_what_cannot_be_released_is_refused_with_the_cause(project, tmp_path):
    with pytest.raises(Refused, match="nothing to release"):
        start_release(OPERATOR, project, "v1")
    load(project, tmp_path, jsonl(*rows([0])))
    waiting, reviewer = start_release(OPERATOR, project, "v1"), join(project, "reviewer", Role.REVIEWER).user
    for name, cause in [("V1", "already a release v1"), ("../v2", "letters, digits"), ("", "letters, digits")]:
        with pytest.raises(Refused, match=cause):
            start_release(OPERATOR, project, name)
    with pytest.raises(Refused, match="not built yet"):
        download_release(OPERATOR, waiting)
    for attempt in (lambda: start_release(reviewer, project, "v2"), lambda: download_release(reviewer, waiting)):
        with pytest.raises(Forbidden):
            attempt()


def test_its_zip_imports_each_post_once_and_silver_without_its_labels(project, tmp_path):
    load(project, tmp_path, jsonl(*rows(range(10)), {"id": "guessed", "text": "Fire in Tyre"}))
    give_silver(project, project.items.get(post__external_id="guessed"), marks("Fire in Tyre", "Tyre"))
    report = load(other := make_project("other"), tmp_path, downloaded(released(project, silver=True)))
    assert (report.added, report.decisions, other.items.count()) == (11, 10, 11)
