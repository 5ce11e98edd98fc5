import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from annotate.actions.accounts import make_sign_in_link
from annotate.actions.handing import next_items
from annotate.actions.people import invite
from annotate.actions.tokens import create_token
from annotate.models import ApiToken, Decision, Invitation, Role
from annotate.queries.access import OPERATOR
from tests.scenes import add_posts, answer_next, client_of, join, make_project

PASSWORD = "a long enough phrase"


@pytest.fixture
def lead(project):
    return client_of(join(project, "lead", Role.LEAD))


def link_in(response):
    return re.search(r'id="link" value="([^"]+)"', response.text)[1]


def sign_up(link, name, client=None):
    return (client or Client()).post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(name, password, **extra):
    return Client().post("/sign-in/", {"username": name, "password": password}, **extra).status_code


def change(lead, member, action):
    return lead.post(f"/projects/floods/people/{member.pk}/", {"action": action}, follow=True)


def test_an_invitation_makes_as_many_accounts_as_it_says_and_no_more(project, lead):
    link = link_in(lead.post("/projects/floods/people/", {"role": Role.REVIEWER, "uses": 2}))
    assert Client().get(link).status_code == 200
    assert [sign_up(link, name).status_code for name in ("one", "ONE", "two", "three")] == [302, 200, 302, 404]
    assert set(project.members.filter(role=Role.REVIEWER).values_list("user__username", flat=True)) == {"one", "two"}
    assert not User.objects.filter(username="three").exists()
    assert sign_in("One", PASSWORD) == 302


def test_a_guessed_expired_or_withdrawn_invitation_makes_no_account(project, lead):
    expired = invite(OPERATOR, project, Role.ANNOTATOR)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    withdrawn = invite(OPERATOR, project, Role.ANNOTATOR)
    lead.post(f"/projects/floods/people/invitations/{Invitation.objects.latest('pk').pk}/withdraw/")
    assert [sign_up(f"/join/{secret}/", "one").status_code for secret in ("guess", expired, withdrawn)] == [404] * 3
    assert not User.objects.filter(username="one").exists()


def test_an_existing_account_joins_a_second_project(project):
    client = client_of(join(make_project("other"), "a"))
    assert client.get("/projects/floods/").status_code == 404
    client.post(f"/join/{invite(OPERATOR, project, Role.ANNOTATOR)}/")
    assert client.get("/projects/floods/").status_code == 200


def test_removing_a_member_keeps_their_work_frees_their_item_and_shuts_old_invitations(project, lead):
    _, second = add_posts(project, "Flood in Derna", "Road shut")
    old_link = f"/join/{invite(OPERATOR, project, Role.ANNOTATOR, uses=5)}/"
    member = join(project, "a")
    answer_next(member, "Derna")
    next_items(member)
    change(lead, member, "remove")

    client = client_of(member)
    assert client.post(old_link).status_code == 403
    assert client.get("/projects/floods/").status_code == 404
    assert Decision.objects.count() == member.annotations.count() == 1
    assert next_items(join(project, "b")).holds[0].item == second

    client.post(f"/join/{invite(OPERATOR, project, Role.ANNOTATOR)}/")
    assert client.get("/api/projects/floods/").json()["progress"]["mine"] == 1


@pytest.mark.parametrize("action", ["remove", "annotator"])
def test_the_last_lead_cannot_leave(project, lead, action):
    assert "A project needs a lead" in change(lead, project.members.get(), action).text
    assert project.members.get(active=True).is_lead


def test_a_lead_resets_a_password_which_ends_old_sessions_and_tokens(project, lead):
    member = join(project, "a")
    old_session = client_of(member)
    create_token(member.user, member.user)
    link = link_in(change(lead, member, "reset"))
    assert Client().get(link).status_code == 200, "a chat's preview does not spend it"

    new_password = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    assert [Client().post(link, new_password).status_code for _ in range(2)] == [302, 404]
    assert sign_in("a", PASSWORD) == 302
    assert old_session.get("/projects/floods/").status_code == 302
    assert not ApiToken.objects.exists()


def test_a_reset_link_is_no_way_into_another_project(project, lead):
    member = join(project, "a")
    made_earlier = link_in(change(lead, member, "reset"))
    join(make_project("other"), "a")
    assert "You cannot reset" in change(lead, member, "reset").text
    assert Client().get(made_earlier).status_code == 403


def test_the_operators_link_signs_in_once(project):
    link = f"/once/{make_sign_in_link(OPERATOR, join(project, 'a').user)}/"
    client = Client()
    assert "Choose a password" in client.get(link, follow=True).text
    assert Client().get(link).status_code == 404
    client.post("/password/", {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert sign_in("a", PASSWORD) == 302
    assert "old_password" in client.get("/password/").text


def test_guessing_locks_that_name_from_that_address_only(project):
    for name in ("one", "two"):
        sign_up(f"/join/{invite(OPERATOR, project, Role.ANNOTATOR)}/", name)
    assert [sign_in(name, "wrong") for name in ("one", "One", "ONE", "oNe", "onE")] == [200] * 4 + [429]
    assert sign_in("one", PASSWORD) == 429
    assert sign_in("two", PASSWORD) == 302
    assert sign_in("one", PASSWORD, REMOTE_ADDR="127.0.0.2") == 302
