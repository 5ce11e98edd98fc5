import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.actions.people import remove_member
from annotate.actions.trust import pose
from annotate.api import ranges
from annotate.jobs.running import run_job
from annotate.models import Attachment, Decision, MediaUpload, Medium, Reason, Role
from annotate.queries.access import OPERATOR
from annotate.queries.captions import media_settings
from annotate.queries.topics import topic_of
from annotate.tasks import load_media
from tests.media import add_illustrated, clip, drawing, encoded, sorting_project, zipped
from tests.scenes import client_of, join, run_jobs

PAGE = "/projects/sorting/media/"


@pytest.fixture
def project(db):
    return sorting_project()


def address_of(project, item):
    return topic_of(project, item)["media"][0]["address"]


def test_a_picture_opens_only_for_those_who_may_see_its_post(project, tmp_path):
    posts = [("Dam", {"by_rana.png": encoded(drawing(1), "PNG")}), ("Road", {"b.jpg": encoded(drawing(2))})]
    dam, road = add_illustrated(project, tmp_path, *posts)
    holder = join(project, "holder")
    client = client_of(holder)
    handed = client.post("/api/projects/sorting/next/", {}, format="json")
    assert "rana" not in handed.text
    address = handed.json()["items"][0]["media"][0]["address"]
    reply = client.get(address)
    assert (reply["Content-Type"], reply["X-Content-Type-Options"]) == ("image/jpeg", "nosniff")
    assert "no-store" in reply["Cache-Control"]
    assert [client.get(f"{address}?frame={frame}").status_code for frame in (0, 1, "x")] == [200, 404, 404]

    own = f"/api/v1/projects/sorting/items/{dam.pk}/media/"
    assert address.startswith(own)
    for other in (address_of(project, road), f"{own}{road.post.attachments.get().pk}/", f"{own}{10**30}/"):
        assert client.get(other).status_code == 404
    outsider = join(sorting_project("other"), "outsider", Role.LEAD)
    people = [join(project, "reviewer", Role.REVIEWER), join(project, "colleague"), outsider]
    assert [client_of(each).get(address).status_code for each in people] == [200, 404, 404]
    assert client_of(outsider).get(address.replace("sorting", "other")).status_code == 404
    remove_member(OPERATOR, holder)
    assert client.get(address).status_code == 404


def test_a_clip_is_sent_in_the_parts_that_a_player_asks_for(project, tmp_path, monkeypatch):
    monkeypatch.setattr(ranges, "_MOST_BYTES", 100)
    (item,) = add_illustrated(project, tmp_path, ("Dam", {"a.mp4": clip([drawing(1)])}))
    client, address = client_of(join(project, "lead", Role.LEAD)), address_of(project, item)
    whole = b"".join(client.get(address).streaming_content)
    size = len(whole)
    parts = {"5-9": (5, 9), "0-": (0, 99), "-7": (size - 7, size - 1), f"{size - 2}-{size * 2}": (size - 2, size - 1)}
    for asked, (first, last) in parts.items():
        reply = client.get(address, HTTP_RANGE=f"bytes={asked}")
        assert (reply.status_code, reply["Content-Type"], reply.content) == (206, "video/webm", whole[first : last + 1])
        assert reply["Content-Range"] == f"bytes {first}-{last}/{size}"
    assert client.get(address, HTTP_RANGE=f"bytes={size}-").status_code == 416
    Medium.objects.get().file.delete(save=False)
    assert client.get(address).status_code == 404


def test_a_post_without_media_costs_one_query(project, tmp_path):
    _, plain = add_illustrated(project, tmp_path, ("Dam", {"a.jpg": encoded(drawing(1))}), ("Road", {}))
    assert plain.post
    with CaptureQueriesContext(connection) as queries:
        assert "media" not in topic_of(project, plain)
    assert len(queries) == 1


def test_a_lead_uploads_later_and_sees_what_came_of_it(project, tmp_path, monkeypatch):
    monkeypatch.setattr(load_media, "SLICE_SECONDS", 0)
    client = client_of(join(project, "lead", Role.LEAD))
    assert "No post has a picture" in client.get(PAGE).text
    names = ["pics/a.jpg", "pics/b.jpg", "https://pictures.example/c.jpg", "<b>bad.jpg", "lost.jpg"]
    add_illustrated(project, tmp_path, ("Dam", dict.fromkeys(names)))
    files = {"some.zip": zipped({"a.jpg": encoded(drawing(1)), "b.jpg": encoded(drawing(2))}), "cut.zip": b"PK"}
    files |= {"c.jpg": encoded(drawing(3)), "<b>bad.jpg": b"?"}
    sent = [SimpleUploadedFile(name, content) for name, content in files.items()]
    assert "No worker" in client.post(f"{PAGE}upload/", {"files": sent}, format="multipart", follow=True).text

    run_job(project.jobs.filter(name="load_media").earliest("pk").pk)
    assert "1 added so far" in client.get(PAGE).text
    run_jobs("load_media")
    page = client.get(PAGE).text
    for said in ("2 added, 0 unusable", "1 added, 1 unusable", "cut.zip is damaged", "&lt;b&gt;bad.jpg", "lost.jpg"):
        assert said in page
    assert "0 of 3 pictures and keyframes" in page
    assert Attachment.objects.exclude(medium=None).count() == 3
    assert not MediaUpload.objects.exclude(file="").exists()


def test_a_lead_changes_every_setting_but_the_model(project):
    client, before = client_of(join(project, "lead", Role.LEAD)), media_settings(project)
    changes = {"distressing": "on", "model": "another/model", "prompt": "What is broken?", "explanation_prompt": "Why?"}
    assert client.post(PAGE, changes, format="multipart").status_code == 302
    now = media_settings(project)
    assert (now.distressing, now.captioning, now.model, now.prompt) == (True, False, before.model, "What is broken?")


def test_a_gold_question_with_a_clip_is_blind_because_its_key_has_no_score_strip(project, tmp_path):
    posts = [("Dam", {"a.mp4": clip([drawing(1)])}), ("Road", {"b.jpg": encoded(drawing(2))})]
    items, member = add_illustrated(project, tmp_path, *posts), join(project, "annotator")
    project.versions.create(number=1, examples=0, clock=0, answer_count=0, seconds=0)
    for item in items:
        item.decision = Decision(answer={"labels": ["informative"]})
    assert [pose(project, member, item, Reason.GOLD).suggestion is None for item in items] == [True, False]
