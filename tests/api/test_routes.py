"""A lead's work, done with a token alone."""

import hashlib
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.actions.accounts import ensure_user
from annotate.models import Medium, Post, Role
from tests.api.world import client_with_token
from tests.grading import point
from tests.media import drawing, encoded
from tests.scenes import join, marks, run_jobs
from tests.teams import decided, team, voted

TEXT = "Flood in Derna"


class Caller:
    """Calls addresses within a project, or from the API's root if they begin with a slash."""

    def __init__(self, user, slug="floods"):
        self.client, self.slug = client_with_token(user), slug

    def __call__(self, method, address, expect=(200, 201, 202, 204), **sent):
        within = address if address.startswith("/") else f"/projects/{self.slug}/{address}"
        format = "multipart" if sent.keys() & {"file", "files"} else "json"
        body = {} if method == "GET" else {"format": format}
        reply = getattr(self.client, method.lower())(f"/api/v1{within}", sent, **body)
        assert reply.status_code in expect, reply.text
        return reply.json() if reply.get("Content-Type") == "application/json" else reply.getvalue()


@pytest.fixture
def lead(project):
    return Caller(join(project, "lead", Role.LEAD).user)


def test_from_nothing_to_a_release_and_an_erasure(db):
    lead = Caller(ensure_user("lead", administrator=True))
    event = lead("POST", "/events/", name="Storm", onset="2023-09-11T02:00", time_zone="Africa/Tripoli")
    assert event["onset"] == "2023-09-11T02:00:00+02:00"
    lead("POST", "/projects/", slug="floods", kind="mentions")
    lead("POST", "events/", event=event["id"])
    assert lead("PATCH", "settings/", overlap=2, audit_share=0)["max_overlap"] == 2
    lead("PUT", "labels/", labels=[{"code": "city", "name": "City"}, {"code": "DIST", "name": "District", "key": "d"}])
    posts = [{"id": 2**60 + 1, "text": TEXT, "author": "rana"}, {"id": 2}]
    first, again = lead("POST", "posts/", posts=posts), lead("POST", "posts/", posts=posts)
    assert [(each["state"], each["added"], each["rejected"]) for each in (first, again)] == [
        ("done", 1, 1),
        ("done", 0, 1),
    ]

    secret = lead("POST", "invitations/", role="annotator", uses=2)["secret"]
    for name, code in (("ana", "CITY"), ("ben", "DIST")):
        annotator = Caller(ensure_user(name))
        annotator("POST", "/invitations/accept/", secret=secret)
        (item,) = annotator("POST", "next/")["items"]
        annotator("POST", "answers/", key="a", item=item["id"], answer=marks(TEXT, "Derna", type=code))
    assert lead("GET", "invitations/")["results"] == []
    assert lead("GET", "agreement/")["annotators"] == 2
    (disputed,) = lead("GET", "review/disputed/")["results"]
    case = lead("GET", f"items/{disputed['id']}/")
    assert [side["members"][0]["name"] for side in case["sides"]] == ["ana", "ben"]
    choice = {"seen": case["seen"], "answer": case["sides"][1]["answer"]}
    assert lead("PUT", f"items/{item['id']}/decision/", **choice)["item"]["decision"]["method"] == "adjudicated"
    lead("PUT", f"items/{item['id']}/decision/", expect=[409], **choice)

    exported = json.loads(lead("GET", "exports/idrisi-jsonl/"))
    assert (exported["tweet_id"], len(exported["location_mentions"])) == (str(2**60 + 1), 1)
    lead("POST", "releases/", name="v1.0")
    run_jobs("release")
    digest = hashlib.sha256(lead("GET", "releases/v1.0/download/")).hexdigest()
    assert lead("GET", "releases/v1.0/")["checksums"]["archive"] == digest
    assert lead("POST", "erasure/preview/", author="rana") == {
        "posts_by_event": {"Storm": 1},
        "projects": 1,
        "releases": 1,
    }
    assert lead("POST", "erasure/", author="rana")["posts"] == 1
    assert "withdrawn" in lead("GET", "releases/v1.0/download/", expect=[400])["detail"]
    assert {"export", "deletion", "role"} <= {entry["deed"] for entry in lead("GET", "log/")["results"]}


def test_a_file_is_previewed_mapped_confirmed_and_undone(lead):
    def upload():
        file = SimpleUploadedFile("posts.csv", f"number;wording\n1;{TEXT} @rana\n2;\n".encode())
        at = f"imports/{lead('POST', 'imports/', file=file)['id']}/"
        assert lead("GET", f"{at}preview/")["refusal"]
        lead("PATCH", at, columns={"text": "wording", "id": "number"})
        return at

    at = upload()
    seen = lead("GET", f"{at}preview/")
    assert (seen["names"], seen["usable"], seen["rejected"]) == (["number", "wording"], 1, 1)
    assert "rana" not in str(seen)
    lead("POST", f"{at}confirm/")
    assert lead("GET", "jobs/", name="import_file", state="queued")["results"]
    run_jobs("import_file")
    assert [item["post"] for item in lead("GET", "items/", words="derna")["results"]] == ["1"]
    assert [each["line"] for each in lead("GET", f"{at}problems/")["results"]] == [3]
    assert b"rejected_because" in lead("GET", f"{at}rejected/")
    lead("POST", f"{at}undo/")
    run_jobs("undo_import")
    assert (lead("GET", at)["state"], Post.objects.count()) == ("undone", 0)

    lead("POST", f"{(at := upload())}confirm/")
    assert lead("POST", f"{at}cancel/")["state"] == "cancelled"
    lead("DELETE", at := upload())
    lead("GET", at, expect=[404])


def test_sent_posts_take_no_file_of_the_server_and_a_token_opens_their_uploaded_media(lead, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "dam.jpg").write_bytes(encoded(drawing(1)))
    lead("POST", "posts/", posts=[{"id": 1, "text": TEXT, "image": "dam.jpg"}])
    assert not Medium.objects.exists()
    lead("POST", "media/uploads/", files=[SimpleUploadedFile("dam.jpg", encoded(drawing(2)))])
    run_jobs("load_media")
    assert lead("PATCH", "media/settings/", distressing=True)["captioning"]
    (medium,) = lead("POST", "next/")["items"][0]["media"]
    picture = lead.client.get(medium["address"], headers={"Accept": "image/jpeg"})
    assert (medium["distressing"], picture.getvalue()[:2]) == (True, b"\xff\xd8")


def test_an_events_shapes_are_added_renamed_and_removed(lead):
    at = f"events/{lead('POST', 'posts/', posts=[{'text': TEXT}])['event']}/"

    def names():
        return {each["properties"]["name"]: each["id"] for each in lead("GET", f"{at}layers/sites/")["features"]}

    lead("PATCH", at, onset="2023-09-11T02:00Z")
    assert lead("PATCH", at, type="flood")["onset"] == "2023-09-11T02:00:00Z"
    lead("POST", f"{at}layers/sites/", geometry=point(32, 22), name="Dam")
    file = SimpleUploadedFile("sites.csv", b"name,lat,lon\nPort,32.7,22.6\n")
    assert lead("POST", f"{at}layers/sites/file/", file=file) == {"added": 1, "found": 1}
    lead("PUT", f"{at}layers/sites/shapes/{names()['Dam']}/", name="Upper dam")
    lead("DELETE", f"{at}layers/sites/shapes/{names()['Port']}/")
    assert list(names()) == ["Upper dam"]
    lead("DELETE", f"{at}layers/sites/")
    assert not names()


def test_a_ruling_settles_a_dispute_and_a_members_change_is_all_or_nothing(project, lead):
    lead("PATCH", "settings/", overlap=2)
    item = voted(project, team(project, 2), TEXT, ["Derna"], [("Derna", "DIST")])
    (name,) = lead("GET", "agreement/names/")["results"]
    ruling = {"event": name["event"], "name": name["name"], "label": "CITY"}
    assert lead("GET", "rulings/preview/", **ruling)["settled"]["count"] == 1
    made = lead("POST", "rulings/", **ruling)
    assert decided(item) == [("Derna", "CITY")]
    lead("DELETE", f"rulings/{made['id']}/")
    assert decided(item) is None

    own, other, _ = (f"members/{each['id']}/" for each in lead("GET", "members/")["results"])
    assert "needs a lead" in lead("PATCH", own, expect=[400], excluded=True, role="annotator")["detail"]
    assert not lead("PATCH", own)["excluded"]
    assert lead("PATCH", other, role="reviewer", expert=True)["expert"]


def test_a_sieve_and_past_projects_name_only_projects_that_the_caller_leads(project, lead):
    stranger = Caller(ensure_user("stranger", administrator=True))
    for caller, prefix in ((lead, "own"), (stranger, "their")):
        caller("POST", "/projects/", slug=f"{prefix}-scores", kind="relevance")
        caller("POST", "/projects/", slug=f"{prefix}-past", kind="mentions")
    lead("PUT", "sieve/", expect=[404], source="their-scores")
    lead("PATCH", "tuning/", expect=[400], automatic=False, past=["their-past"])
    lead("POST", "/projects/", expect=[404], slug="links", kind="links", feed="their-past")
    assert lead("PUT", "sieve/", source="own-scores", threshold=0.3) == lead("GET", "sieve/")
    tuning = lead("PATCH", "tuning/", past=["own-past"])
    assert (tuning["past"], tuning["automatic"]) == (["own-past"], True)
