import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotate.actions.accounts import ensure_user
from annotate.actions.handing import next_items
from annotate.actions.locking import writing
from annotate.actions.people import accept_invitation, invite_to_event, remove_member, withdraw_invitation
from annotate.actions.projects import create_project
from annotate.actions.sifting import AWAITED, note_scores
from annotate.actions.tuning import configure_tuning
from annotate.errors import Forbidden, NotFound
from annotate.models import Event, Import, Invitation, Member, Project, Role, Sieve
from annotate.queries.access import OPERATOR
from annotate.queries.tuning import past_projects
from tests.api.world import client_with_token
from tests.chains import CHAT, DAMAGE, NEWS, NOISE, administrator, follow, posts_file, start, texts_in
from tests.scenes import add_posts, answer_next, client_of, join, make_project, marks, send

FORM = {"name": "Storm Daniel", "type": "flood", "time_zone": "UTC", "language": "en", "sift_by": "categories"}
FORM |= {"kinds": ["links"], "annotators": 2, "reviewers": 1}


@pytest.fixture
def root(db):
    return administrator()


@pytest.fixture
def lead(root):
    return client_of(Member(user=root))


def submit(client, address="/new/event/", **fields):
    return client.post(address, FORM | {"later": True} | fields, format="multipart", follow=True)


def answer_all(project, user, answer_for):
    member = project.members.get(user=user)
    while holds := next_items(member).holds:
        send(member, holds[0].item, answer_for(holds[0].item.post.text))
    follow()


def test_one_form_makes_a_chain_through_which_posts_flow_now_and_later(root, lead):
    page = submit(lead, file=posts_file(NEWS, NOISE), second_opinions="0")
    follow()
    sifter, mentions, links = Project.objects.order_by("pk")
    assert (mentions.sieve.source, links.feed) == (sifter, mentions)
    assert (sifter.item_count, sifter.decided_count, mentions.item_count) == (2, 0, 0)
    assert "No worker is running" in page.text

    submit(lead, page.request["PATH_INFO"], act="posts", file=posts_file("Derna has no water", first=3))
    follow()
    answer_all(sifter, root, lambda text: CHAT if text == NOISE else DAMAGE)
    assert texts_in(mentions) == [NEWS, "Derna has no water"]
    answer_all(mentions, root, lambda text: marks(text, "Derna"))
    assert texts_in(links) == texts_in(mentions)
    assert "has not let 1 post through" in lead.get(page.request["PATH_INFO"]).text


def test_a_files_labels_are_taken_only_when_asked_for(lead):
    submit(lead, file=posts_file(NEWS), with_labels=True)
    follow()
    assert list(Project.objects.order_by("pk").values_list("decided_count", "item_count")) == [(1, 1), (0, 1), (0, 0)]


def test_an_untaught_sieve_takes_no_score_and_a_taught_one_does(root, lead):
    event, (sifter, mentions, _), *_ = start(root, NEWS, NOISE, "Perhaps")
    for item, chance in zip(sifter.items.order_by("pk"), [0.9, 0.1, 0.4], strict=True):
        item.suggestion, item.options = CHAT, [{"code": DAMAGE["labels"][0], "chance": chance}]
        item.save()

    def learn(count):
        sifter.versions.create(number=count, examples=count, clock=0, answer_count=0)
        with writing(sifter) as locked:
            note_scores(locked, {})
        follow()

    learn(AWAITED - 1)
    assert texts_in(mentions) == []
    assert f"learned {AWAITED - 1} of {AWAITED}" in lead.get(f"/events/{event.pk}/").text
    # Changing what passes does not end the wait.
    rules = {"codes": DAMAGE["labels"], "threshold": 30, "by_model": True, "awaited": AWAITED}
    lead.post(f"/projects/{mentions.slug}/settings/sifting/", rules, format="multipart")
    assert Sieve.objects.values_list("codes", "by_model", "awaited").get() == (DAMAGE["labels"], False, AWAITED)
    learn(AWAITED)
    assert texts_in(mentions) == [NEWS, "Perhaps"]


def test_a_file_that_raises_a_question_is_asked_about_and_then_leads_back_to_the_invitations(lead):
    page = submit(lead, file=SimpleUploadedFile("odd.csv", b"id,said\n1,Bridge down\n2,No water\n"))
    assert "no text column" in page.text
    assert "Check the import" in lead.get("/").text
    lead.post(f"{page.request['PATH_INFO']}columns/", {"text": "=said"}, format="multipart")
    overview = lead.post(f"{page.request['PATH_INFO']}confirm/", follow=True)
    follow()
    assert Import.objects.get().added == 2
    assert overview.text.count("/join/") == 2
    assert "/join/" not in lead.get(overview.request["PATH_INFO"]).text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"file": SimpleUploadedFile("none.csv", b"id,text\n")}, "no posts"),
        ({"later": ""}, "Choose a file"),
        ({"sift_by": "", "kinds": []}, "at least one thing"),
        ({"sift_by": "", "kinds": ["evacuation"], "responders": 1}, "nothing on a map"),
    ],
)
def test_a_refusal_makes_nothing(lead, fields, cause):
    assert cause in submit(lead, **fields).text
    assert not (Event.objects.exists() or Project.objects.exists() or Invitation.objects.exists())


def test_an_administrator_with_no_project_can_send_a_large_file(lead):
    submit(lead, file=posts_file(*[NEWS + " now" * 1000] * 700))
    assert Import.objects.get().state == Import.State.RUNNING


def test_names_in_other_scripts_give_distinct_addresses_and_arabic_gets_its_own_labels(root):
    names = {"انفجار بيروت": "ar", "سيول الكويت": "ar", "甘肃洪水": "zh", "؟": "ar"}
    sifters = [start(root, name=name, language=language, kinds=[]).projects[0] for name, language in names.items()]
    slugs = ["nfjr-byrwt-categories", "sywl-lkwyt-categories", "gansuhongshui-categories", "categories"]
    assert [each.slug for each in sifters] == slugs
    assert ["relevant" in each.codes for each in sifters] == [True, True, False, True]


def test_timelines_get_the_rows_that_only_they_can_use(root, lead):
    rows = b"id,user,time,text,lat,lon\n1,ann,2012-10-28T10:00,Leaving now,40.6,-74\n2,bob,2012-10-28T11:00,,40.7,-74\n"
    submit(lead, kinds=["evacuation"], file=SimpleUploadedFile("timelines.csv", rows))
    follow()
    assert Project.objects.get(kind_name="evacuation").authors.count() == 2
    assert not Sieve.objects.exists()


def test_past_projects_teach_where_they_suit_and_the_lead_may_read_them(db):
    made = {slug: make_project(slug, language) for slug, language in [("own", "en"), ("ar", "ar"), ("closed", "en")]}
    made["topic"] = create_project(OPERATOR, "topic", "categories", preset="on-topic")
    made["needs"] = create_project(OPERATOR, "needs", "categories")
    for slug in ("ar", "topic", "needs"):
        configure_tuning(OPERATOR, made[slug], shared=True)
    add_posts(made["needs"], NOISE)
    answer_all(made["needs"], join(made["needs"], "annotator").user, lambda text: CHAT)
    Project.objects.update(decided_count=1)
    member = join(made["own"], "lead", Role.LEAD)
    ticked = re.findall(r'name="past" value="(\d+)" checked', client_of(member).get("/new/event/").text)
    assert {int(pk) for pk in ticked} == {each.pk for slug, each in made.items() if slug != "closed"}
    projects = start(member.user).projects
    assert [past_projects(each) for each in projects] == [[made["needs"]], [made["own"]], []]
    with pytest.raises(Forbidden, match="closed"):
        start(member.user, name="Another", past=[made["closed"]])


def test_one_link_admits_as_many_people_as_it_says_to_every_step(lead):
    annotators, reviewers = re.findall(r'value="http://testserver(/join/[^"]+)"', submit(lead).text)
    for name, link in [("first", annotators), ("first", annotators), ("second", annotators), ("judge", reviewers)]:
        assert client_of(Member(user=ensure_user(name))).post(link).url == "/"
    assert Client().get(annotators).status_code == 404
    for project in Project.objects.all():
        assert sorted(project.members.values_list("role", flat=True)) == [1, 1, 2, 3]
        assert (project.overlap, project.overlap_share) == (2, 0.2)
    submit(lead, f"/events/{Event.objects.get().pk}/", act="remove", username="second")
    assert list(Member.objects.filter(active=False).values_list("user__username", flat=True)) == ["second"] * 3


def test_a_link_covers_only_what_its_maker_leads_and_is_withdrawn_as_one(root):
    event, (sifter, mentions, links), *_ = start(root)
    partial = join(mentions, "partial", Role.LEAD).user
    joined = accept_invitation(invite_to_event(partial, event, Role.ANNOTATOR), ensure_user("new"))
    assert [member.project for member in joined] == [mentions]

    secret = invite_to_event(root, event, Role.ANNOTATOR, 5)
    remove_member(root, joined[0])
    with pytest.raises(Forbidden, match="removed"):
        accept_invitation(secret, joined[0].user)
    withdraw_invitation(root, links, links.invitations.get().pk)
    with pytest.raises(NotFound):
        accept_invitation(secret, ensure_user("late"))
    assert sifter.members.count() == 1


def test_the_overview_shows_each_person_only_their_own_steps_and_only_leads_act_there(root):
    event, (sifter, _, links), *_ = start(root, NEWS)
    address, annotator = f"/events/{event.pk}/", client_of(join(sifter, "annotator"))
    page = annotator.get(address).text
    assert "Label 1 post" in page
    assert not re.search(f"{links.slug}|situation map|Add posts", page)
    assert annotator.post(address, {"act": "invite", "role": 3, "uses": 1}, format="multipart").status_code == 403
    assert client_of(join(make_project(), "outsider", Role.LEAD)).get(address).status_code == 404


def test_the_api_starts_the_same_chain_and_brings_it_more(root):
    client = client_with_token(root)
    reply = client.post("/api/v1/events/start/", FORM | {"file": posts_file(NEWS)}, format="multipart").json()
    assert [each["kind"] for each in reply["projects"]] == ["categories", "mentions", "links"]
    assert (list(reply["invitations"]), reply["uploads"][0]["upload"]["state"]) == (
        ["annotator", "reviewer"],
        "running",
    )
    within = f"/api/v1/events/{reply['event']['id']}"
    assert client.post(f"{within}/posts/", {"file": posts_file(NOISE, first=2)}, format="multipart").status_code == 202
    follow()
    assert texts_in(Project.objects.get(kind_name="categories")) == [NEWS, NOISE]
    secret = client.post(f"{within}/invitations/", {"role": "responder"}, format="json").json()["secret"]
    (responder, *others) = accept_invitation(secret, ensure_user("responder"))
    assert len(others) == 2
    assert client_with_token(responder.user).post(f"{within}/invitations/", {"role": "lead"}, "json").status_code == 404
    bare = client.post("/api/v1/events/start/", {"name": "Bare", "kinds": ["mentions"]}, format="multipart").json()
    assert (len(bare["projects"]), bare["uploads"], bare["invitations"]) == (1, [], {})


def test_the_overview_says_when_only_second_opinions_are_missing(db):
    (project,) = start(administrator(), NEWS, sift_by="", kinds=["mentions"], second_opinions=1).projects
    lead, address = project.members.get(), f"/events/{project.events.get().pk}/"
    assert "queue=waiting" not in client_of(lead).get(address).text
    answer_next(lead)
    assert "1 answer waits for someone else’s opinion" in client_of(lead).get(address).text
