import shutil

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.actions import past_events, tuning
from annotate.errors import Forbidden
from annotate.models import Job, Member, Project, Role, TunedModel
from annotate.queries.tuning import past_projects
from tests.api.world import client_with_token
from tests.chains import administrator, follow, idrisi_repository, start
from tests.scenes import client_of, join


@pytest.fixture
def root(db, tmp_path, settings):
    with idrisi_repository(tmp_path / "IDRISI") as settings.IDRISI_URL:
        yield Member(user=administrator())


def decided():
    return dict(Project.objects.filter(slug__startswith="idrisi").values_list("slug", "decided_count"))


def test_a_new_event_can_fetch_past_events_and_learns_from_them_once_they_are_in(root, monkeypatch):
    taught = []
    monkeypatch.setattr(past_events, "start_if_possible", taught.append)
    sifter, mentions, _ = start(root.user, fetch_past=True).projects
    assert decided() == {"idrisi-en": 8}
    assert (past_projects(sifter), past_projects(mentions)[0].slug, taught) == ([], "idrisi-en", [mentions])
    (alone,) = start(root.user, name="Categories alone", kinds=[], fetch_past=True).projects
    assert past_projects(alone)[0].slug == "idrisi-en-categories"
    assert past_projects(start(root.user, name="Sifted, with no noise to learn").projects[0]) == []


def test_past_events_give_their_administrator_no_chores(root):
    client = client_of(root)
    assert "waiting to start" in client.post("/past-events/", {"act": "fetch", "language": "ar"}, follow=True).text
    assert "Now start your own" in client.get("/").text
    follow()
    assert decided() == {"idrisi-ar": 4, "idrisi-ar-categories": 4}
    assert "Now start your own" in client.get("/").text


def test_categories_that_no_sieve_can_learn_from_do_not_hold_up_the_fine_tune_of_mentions(root, monkeypatch):
    monkeypatch.setattr(tuning, "FEWEST_NEW", 4)
    past_events.ask_for_past_events(root.user, "en")
    follow()
    assert list(TunedModel.objects.values_list("project__slug", flat=True)) == ["idrisi-en"]


def test_a_zip_takes_the_place_of_a_fetch_that_failed(root, settings, tmp_path):
    settings.IDRISI_URL += "/elsewhere"
    client = client_of(root)
    assert client_with_token(root.user).post("/api/v1/past-events/", {}, format="json").status_code == 202
    follow()
    assert "none of IDRISI" in client.get("/past-events/").text
    assert client.get("/").context["tasks"][0].address == "/past-events/"

    # Links and silver are in files of the same name.
    for other in ("LMD/data/EN/gold-random-json", "LMR/data/EN/silver-random-json"):
        (folder := tmp_path / "IDRISI" / other / "kerala_floods_2018").mkdir(parents=True)
        (folder / "train.jsonl").write_text('{"tweet_id": "1"}')
    shutil.make_archive(tmp_path / "main", "zip", tmp_path, "IDRISI")
    with (tmp_path / "main.zip").open("rb") as file:
        client.post("/past-events/", {"act": "upload", "file": file}, format="multipart")
    stored = list(Job.objects.values_list("key", flat=True))
    follow()
    assert decided() == {"idrisi-en": 8, "idrisi-en-categories": 8, "idrisi-ar": 4, "idrisi-ar-categories": 4}
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
    assert [default_storage.exists(name) for name in stored] == [False] * 4


@pytest.mark.parametrize("content", [b'{"text": "Not a zip"}', b"PK\x03\x04 and then damage"])
def test_another_file_is_refused_at_once(root, content):
    form = {"act": "upload", "file": SimpleUploadedFile("train.jsonl", content)}
    assert client_of(root).post("/past-events/", form, format="multipart").context["upload"].non_field_errors()
    assert not decided()


def test_only_an_administrator_brings_them_in(root, project):
    lead = join(project, "lead", Role.LEAD)
    assert client_of(lead).get("/past-events/").status_code == 403
    assert client_with_token(lead.user).post("/api/v1/past-events/", {}, format="json").status_code == 403
    with pytest.raises(Forbidden):
        start(lead.user, fetch_past=True)
    assert not decided()
