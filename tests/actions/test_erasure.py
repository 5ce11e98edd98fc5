import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import CASCADE, FileField

from annotate.actions import erasure
from annotate.actions.adjudication import comment
from annotate.actions.erasure import erase_author
from annotate.actions.feeding import catch_up
from annotate.actions.handing import next_items
from annotate.actions.import_undoing import start_undoing, undo
from annotate.actions.importing import Choices, receive
from annotate.actions.media_uploads import add_media
from annotate.actions.rulings import rule
from annotate.actions.tuning import download_model, serve_model
from annotate.errors import Forbidden, NotFound, Refused
from annotate.models import Caption, Deed, Erased, Explanation, Frame, Item, Lens, Post, Project, Role, TunedModel
from annotate.queries.access import OPERATOR
from annotate.queries.snapshots import lasting_models, pages_of
from annotate.storage import stored_names
from annotate.tasks import release as release_job
from annotate.tasks.train import train
from tests import timelines
from tests.categories import categories_project
from tests.files import exported, jsonl, load, row
from tests.grading import relevance_project
from tests.linking import PIN, SHARED, decided, link, links_project
from tests.media import drawing, encoded, write_files
from tests.releases import downloaded, give_silver, released, rows, splits
from tests.scenes import join, make_project, marks, run_jobs, send

HANDLE, WORD, ID = "xqvwanderer", "Xqvhamlet", "9988776655"
PLANTED = [b"xqv", ID.encode()]
TEXT = f"Trapped in {WORD} near Quolmwick, xqvplea"
EVENT = timelines.EVENT

# All that points at a post or an item. It goes with them, unless erasure is said to remove it first.
FOLLOWING = """annotation.item attachment.post auditdraw.item author.first_post contribution.item correction.item
    correction.origin decision.item decision.source explanation.item givenprediction.item hold.item note.item
    markedanswer.item pastdecision.item sentiment.post silver.item suspect.item tunedmodel_chosen_by.item"""
REMOVED_FIRST = {"item.post", "author.item"}
# Every stored file. Erasure deletes each of these that can hold an author, and a file of places cannot.
FILES = """frame.file import.file mediaupload.file medium.file modelversion.file placeupload.file release.archive
    release.ids_only release.manifest tunedmodel.checkpoint tunedmodel.encoder tunedmodel.model tunedmodel.plan"""


def test_no_table_points_at_a_post_or_an_item_and_no_file_is_stored_unnoticed():
    """If this fails, make sure that `actions.erasure` removes what the new field holds, and then list it above."""
    fields = {
        f"{model._meta.model_name}.{field.name}": field
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.concrete_fields
    }
    pointing = {name for name, field in fields.items() if field.related_model in (Post, Item)}
    assert pointing == {*FOLLOWING.split(), *REMOVED_FIRST}
    assert {fields[name].remote_field.on_delete for name in FOLLOWING.split()} == {CASCADE}
    assert {name for name, field in fields.items() if isinstance(field, FileField)} == set(FILES.split())


def holders():
    """The tables and stored files in which anything planted stands."""
    found = {label: repr(list(pages_of(model))).encode() for label, model in lasting_models(apps).items()}
    for name in stored_names(""):
        with default_storage.open(name) as file:
            found[name] = file.read()
            if zipfile.is_zipfile(file):
                found[name] += b"".join(map((archive := zipfile.ZipFile(file)).read, archive.namelist()))
    return {place for place, content in found.items() if any(word in content.lower() for word in PLANTED)}


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "stored"


def answer(member, item, given, **fields):
    assert item.pk in [hold.item_id for hold in next_items(member, 5).holds]
    return send(member, item, given, **fields)


def test_nothing_of_the_author_is_left_in_any_table_or_file_of_any_kind(transactional_db, tmp_path):
    storm = timelines.evacuation_project()
    mentions, sorting, grades = make_project(), categories_project(), relevance_project()
    links = links_project(feed=mentions)
    about = {"created_at": timelines.ONSET.isoformat(), "lat": 40.6, "lon": -73.9}
    posts = jsonl(
        {"id": ID, "text": TEXT, "author": HANDLE, "image": "xqv.jpg", "bio": "xqvbio", **about},
        {"id": "2", "text": f"RT @{HANDLE}: {TEXT}", "author": "neighbour", **about},
        {"id": "3", "text": "All dry in Quolmwick", "author": "neighbour", **about},
        {"id": "1.5E+18", "text": "xqvrejected", "author": HANDLE, **about},
        {"id": "2.5E+18", "text": "Another rejected row", "author": "neighbour", **about},
    )
    for project in (storm, mentions, sorting, grades):
        load(project, tmp_path, posts, event_name=EVENT)
    timelines.bring(
        storm,
        tmp_path,
        [*timelines.evacuee(HANDLE, label="evacuated"), *timelines.stayer("neighbour", label="sheltered")],
    )
    sorting.imports.update(name=f"{HANDLE}.jsonl")
    (tmp_path / "given").mkdir()
    add_media(OPERATOR, sorting, write_files(tmp_path / "given", {"xqv.jpg": encoded(drawing(1))}))
    for digest in (Frame.objects.get().digest, "of a file that was only predicted"):
        Caption.objects.create(digest=digest, recipe="a", text="xqvcaption")
    receive(OPERATOR, grades, ContentFile(posts.encode(), "posts.jsonl"), Choices(event_name=EVENT))

    def item(project, post=ID, **more):
        return project.items.get(post__external_id=post, **more)

    give_silver(mentions, item(mentions, "2"), marks(item(mentions, "2").post.text, WORD))
    people = {project: join(project, "ann") for project in (mentions, sorting, grades, links)}
    answer(people[mentions], item(mentions), marks(TEXT, WORD), flag="xqvflag")
    send(people[mentions], item(mentions), marks(TEXT, WORD, "Quolmwick"), revision=2)
    answer(people[mentions], item(mentions, "3"), marks("All dry in Quolmwick", "Quolmwick"))
    comment(OPERATOR, item(mentions), "xqvnote")
    rule(OPERATOR, mentions, Post.objects.get(external_id=ID).event, WORD.lower(), "NBHD")
    run_jobs("ruling")
    catch_up(links)
    leader = item(links, subject__text="Quolmwick")
    Item.objects.filter(pk=item(links, "3").pk).update(repeat=True)
    Item.objects.filter(pk=leader.pk).update(repeat=False)
    answer(people[links], leader, link(leader, PIN | {"name": "xqvhome"}, share=SHARED))
    run_jobs("spread")
    assert decided([item(links, "3")])[0][0] == "propagated"
    answer(people[sorting], item(sorting), {"labels": ["rescue"]})
    answer(people[grades], item(grades, "3"), {"grade": grades.codes[0]})
    Explanation.objects.create(member=people[sorting], item=item(sorting), suggestion={}, result={"words": ["xqvplea"]})
    for project in (storm, mentions, links, sorting, grades):
        released(project, identified=True)
    Lens.objects.create(event=item(mentions).post.event, key="a").blocks.create(number=0, legend=[WORD], rows=b"")
    kept = downloaded(grades.releases.get())

    before = {place.partition("/")[0] for place in holders()}
    expected = """post item annotation revision decision pastdecision tally contribution silver note ruling attachment
        caption author explanation importproblem projectplace"""
    assert before >= {"uploads", "releases", *(f"annotate.{table}" for table in expected.split())}
    outcome = erase_author(join(mentions, "lead", Role.LEAD).user, mentions, author=f"@{HANDLE.upper()}")

    assert holders() == set()
    assert not list(stored_names("media/"))
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        assert not [file for file in database.parent.glob(f"{database.name}*") if b"xqvplea" in file.read_bytes()]
    assert (outcome.posts, outcome.media, len(outcome.releases), len(outcome.projects)) == (13, 1, 4, 5)
    assert downloaded(grades.releases.get()) == kept
    with pytest.raises(Refused, match="withdrawn"):
        downloaded(mentions.releases.get())
    assert decided([item(links, "3")]) == [None]
    timelines.prepare(storm)
    assert [(each.handle, each.item.decision.answer["label"]) for each in storm.authors.all()] == [
        ("neighbour", "sheltered")
    ]
    assert mentions.imports.get().problems.filter(row__text="Another rejected row").exists()
    for project in Project.objects.all():
        totals = project.items.count(), project.items.exclude(decision=None).count()
        assert (project.item_count, project.decided_count) == totals
        assert project.log.filter(deed=Deed.DELETION).count() == 1

    report = load(mentions, tmp_path, posts, event_name="A later event")
    assert (report.added, report.rejected, holders()) == (1, 4, set())


def test_a_pseudonymised_export_does_not_bring_them_back_and_other_posts_keep_their_splits(project, tmp_path):
    load(project, tmp_path, jsonl(*rows(range(20)), row(ID, "xqvplea: call 555-555-0123", user_id=HANDLE)))
    earlier, before = exported(project, "jsonl"), splits(released(project))
    load(copy := make_project("copy"), tmp_path, earlier, event_name="copied")
    load(project, tmp_path, jsonl({"text": "A later post", "user_id": HANDLE}))
    assert erase_author(OPERATOR, copy, post=ID).posts == 3
    assert (
        load(copy, tmp_path, earlier, event_name="again").rejected,
        Post.objects.filter(external_id=ID).count(),
    ) == (1, 0)
    del before[ID]
    assert splits(released(project, "v2", seed=5)) == before


def test_other_peoples_tweets_lose_the_copy_of_theirs_that_twitter_embeds(project, tmp_path):
    def tweet(number, text, user="20000002", name="neighbour", **fields):
        return {"id_str": str(number), "text": text, "user": {"id_str": user, "screen_name": name}, **fields}

    theirs = tweet(ID, TEXT, "10000001", HANDLE)
    renamed = tweet(3, "RT @earlier_name: Trapped", retweeted_status=theirs)
    tweets = jsonl(theirs, tweet(2, "So sad", quoted_status=theirs, lang="en"), renamed)
    load(project, tmp_path, tweets)
    assert erase_author(OPERATOR, project, post=ID).posts == 2
    assert load(make_project("later"), tmp_path, tweets).added == 1
    assert holders() == set()
    assert [(post.text, post.extra["lang"]) for post in Post.objects.all()] == [("So sad", "en")] * 2


@pytest.mark.parametrize("asked", [{"author": f"@{HANDLE.upper()}"}, {"author": "10000001"}, {"post": "table"}])
def test_an_author_is_one_person_whether_a_file_gives_their_id_or_their_handle(project, tmp_path, asked):
    def tweet(number, user="10000001", name=HANDLE):
        return {"id_str": str(number), "text": f"Post {number}", "user": {"id_str": user, "screen_name": name}}

    load(project, tmp_path, jsonl(tweet(1), tweet(2, "20000002", "neighbour")))
    load(project, tmp_path, f"id,text,user\ntable,From a table,{HANDLE}\n")
    assert erase_author(OPERATOR, project, **asked).posts == 2
    assert load(project, tmp_path, jsonl(tweet(3), {"text": "Later", "user": HANDLE})).rejected == 2
    assert [post.text for post in Post.objects.all()] == ["Post 2"]


def test_an_author_who_was_known_only_by_handle_does_not_come_back_with_an_id(project, tmp_path):
    load(project, tmp_path, jsonl({"text": "Help", "user": HANDLE}))
    erase_author(OPERATOR, project, author=HANDLE)
    later = {"id_str": "3", "text": "Safe", "user": {"id_str": "10000001", "screen_name": HANDLE}}
    assert load(project, tmp_path, jsonl(later, {"text": "Rain"})).rejected == 1


def test_a_weibo_nickname_finds_its_account(project, tmp_path):
    load(project, tmp_path, "id,user_id,用户昵称,微博正文\n1,10000001,用户甲,郑州暴雨\n2,20000002,用户乙,地铁进水\n")
    erase_author(OPERATOR, project, author="@用户甲")
    assert [post.text for post in Post.objects.all()] == ["地铁进水"]


def test_a_namesake_on_another_server_stays_and_a_shared_handle_is_refused(project, tmp_path):
    def status(number, acct):
        return {"id": number, "content": "Hi", "account": {"id": f"1000000{number}", "username": "desk", "acct": acct}}

    load(project, tmp_path, jsonl(status(1, "desk@a.example"), status(2, "desk"), status(3, "desk")))
    with pytest.raises(Refused, match="Several accounts"):
        erase_author(OPERATOR, project, author="desk")
    assert erase_author(OPERATOR, project, author="@desk@a.example").posts == 1
    assert load(project, tmp_path, jsonl(status(4, "desk@b.example"))).added == 1


def test_a_lead_reaches_only_the_events_of_projects_that_they_lead(project, tmp_path):
    foreign, posts = make_project("foreign"), jsonl(row(1, TEXT, user_id=HANDLE))
    for each in (project, foreign):
        load(each, tmp_path, posts)
    with pytest.raises(Forbidden):
        erase_author(join(project, "reviewer", Role.REVIEWER).user, project, author=HANDLE)
    lead = join(project, "lead", Role.LEAD).user
    with pytest.raises(NotFound):
        erase_author(lead, project, author=HANDLE, events=[foreign.events.get().name])
    with pytest.raises(NotFound, match="Nothing of that author"):
        erase_author(lead, project, author="nobody")
    assert not Erased.objects.exists()
    erase_author(lead, project, author=HANDLE)
    later = jsonl(row(2, "Safe now", user_id=HANDLE), row(3, "Rain"))
    assert [load(each, tmp_path, later).added for each in (project, foreign)] == [1, 2]
    assert (project.items.count(), foreign.items.count()) == (1, 3)


def test_an_author_is_found_by_pseudonym_and_a_serial_number_means_nobody_elsewhere(db, tmp_path):
    storm = timelines.evacuation_project()
    timelines.bring(storm, tmp_path, timelines.evacuee("7"))
    load(other := make_project(), tmp_path, jsonl(row(1, "Another person, with the same id", user_id="7")))
    assert erase_author(OPERATOR, storm, author=storm.authors.get().pseudonym).posts == 11
    load(other, tmp_path, jsonl(row(2, "And another post of theirs", user_id="7")))
    assert (storm.authors.count(), other.items.count()) == (0, 2)


def test_a_release_is_withdrawn_even_if_the_import_of_their_posts_was_undone(project, tmp_path):
    upload = load(project, tmp_path, jsonl(row(1, TEXT, user_id=HANDLE)))
    release = released(project)
    start_undoing(OPERATOR, upload, in_background=False)
    undo(upload)
    assert erase_author(OPERATOR, project, author=HANDLE).releases == [release]


def test_a_release_that_is_being_built_starts_again_without_them(project, tmp_path, monkeypatch):
    load(project, tmp_path, jsonl(*rows(range(3))))
    write_card = release_job.card_of

    def interrupted(*given):
        monkeypatch.setattr(release_job, "card_of", write_card)
        erase_author(OPERATOR, project, author="poster1")
        return write_card(*given)

    monkeypatch.setattr(release_job, "card_of", interrupted)
    assert splits(released(project)).keys() == {"0", "2"}


def test_asking_again_finishes_an_erasure_that_was_cut_short(project, tmp_path, monkeypatch):
    load(project, tmp_path, jsonl(row(ID, TEXT, WORD, user_id=HANDLE)))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(erasure, "delete_media", lambda posts: 1 / 0)
        erase_author(OPERATOR, project, author=HANDLE)
    assert holders() == {"annotate.post"}
    erase_author(OPERATOR, project, author=HANDLE)
    assert holders() == set()


def tuned(project, number, *sources, **fields):
    data = [{"project": each.pk, "name": each.name, "clock": each.clock, "events": {}} for each in sources]
    model = TunedModel(
        project=project,
        number=number,
        name=f"{project.slug}-{number}",
        decided=0,
        data=data,
        **{"state": "better", **fields},
    )
    for field in ("model", "encoder"):
        getattr(model, field).save(f"{model.name}-{field}", ContentFile(b"weights"), save=False)
    model.save()
    return model


def test_fine_tunes_that_learned_from_them_are_gone_in_other_projects_too(transactional_db, project, tmp_path):
    load(project, tmp_path, jsonl(row(1, TEXT, WORD, user_id=HANDLE), {"text": "Unlabelled", "user_id": "quiet"}))
    pupil = make_project("pupil")
    tuned(project, 1, project, serving=True)
    tuned(pupil, 1, pupil)
    tuned(pupil, 2, pupil, project, serving=True)
    links = links_project(feed=project)
    catch_up(links)
    default_storage.save(f"rerankers/{links.pk}-a/000001-50/weights", ContentFile(b"weights"))
    (copy := Path(settings.HOME, "tuned", "pupil-2")).mkdir(parents=True)

    def kept():
        return set(TunedModel.objects.exclude(model="").values_list("name", flat=True))

    erase_author(OPERATOR, project, author="quiet")
    assert kept() == {"floods-1", "pupil-1", "pupil-2"}
    erase_author(OPERATOR, project, author=HANDLE)
    assert (kept(), copy.exists(), TunedModel.objects.filter(serving=True).exists()) == ({"pupil-1"}, False, False)
    assert sorted(stored_names("")) == ["tuned/pupil-1-encoder", "tuned/pupil-1-model"]
    for action in (serve_model, download_model):
        with pytest.raises(Refused, match="no longer kept"):
            action(OPERATOR, pupil, 2)


def test_a_model_that_read_unlabelled_posts_goes_for_an_unlabelled_author(project, tmp_path):
    load(project, tmp_path, jsonl({"text": "Unlabelled", "user_id": "quiet"}))
    tuned(project, 1, project, pretrained=500)
    erase_author(OPERATOR, project, author="quiet")
    assert not project.tuned_models.get().model


def test_the_fast_model_is_deleted_and_made_again_without_them(transactional_db, project, tmp_path):
    load(project, tmp_path, jsonl(*rows(range(3))))
    old = train(project)
    assert erase_author(OPERATOR, project, author="poster1").retraining == {project}
    assert not list(stored_names("models/"))
    run_jobs("refresh")
    new = project.versions.latest()
    assert (old.examples, new.examples, default_storage.exists(new.file.name)) == (3, 2, True)
