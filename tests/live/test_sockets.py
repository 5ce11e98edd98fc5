import json

import pytest
from django.conf import settings
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from annotate.actions.locking import announce
from annotate.actions.people import remove_member
from annotate.live import relay
from annotate.models import Change
from annotate.queries.access import OPERATOR
from tests.scenes import add_posts, answer_next, client_of, join, make_project


def socket_of(member, site, origin=None):
    name = settings.SESSION_COOKIE_NAME
    cookie = {"Cookie": f"{name}={client_of(member).cookies[name].value}"} if member else {}
    address = site.replace("http", "ws") + "/live/floods/"
    return connect(address, origin=origin or site, additional_headers=cookie, proxy=None)


def test_a_member_hears_that_something_changed_and_nothing_of_what(site):
    project = make_project()
    add_posts(project, "Flood in Derna")
    listener, writer = join(project, "a"), join(project, "b")
    with socket_of(listener, site) as socket:
        # Hints come in order, so this one ends any that are left from setting up.
        announce(project, Change.Topic.HELD)
        while json.loads(socket.recv(timeout=10))["topic"] != "held":
            pass
        add_posts(make_project("other"), "Fire")
        announce(project, Change.Topic.MODEL)
        assert json.loads(socket.recv(timeout=10)) == {"topic": "model"}
        answer_next(writer, "Derna")
        assert json.loads(socket.recv(timeout=10)) == {"topic": "progress"}


def test_strangers_outsiders_and_other_sites_are_turned_away(site):
    member = join(make_project(), "a")
    outsider = join(make_project("other"), "b")
    for who, origin in [(None, None), (outsider, None), (member, "http://127.0.0.1:1")]:
        with pytest.raises(InvalidStatus, match="403"):
            socket_of(who, site, origin)


def test_the_socket_closes_when_membership_ends(site):
    member = join(make_project(), "a")
    with socket_of(member, site) as socket:
        remove_member(OPERATOR, member)
        with pytest.raises(ConnectionClosedError, match="4403"):
            for _ in Change.Topic:
                socket.recv(timeout=10)


def test_hints_go_on_after_the_relay_meets_an_error(site, monkeypatch):
    member = join(make_project(), "a")
    read, errors = relay._changes_after, [RuntimeError("once")]

    def fail_once(*since):
        if errors:
            raise errors.pop()
        return read(*since)

    monkeypatch.setattr(relay, "_changes_after", fail_once)
    with socket_of(member, site) as socket:
        announce(member.project, Change.Topic.HELD)
        while json.loads(socket.recv(timeout=10))["topic"] != "held" or errors:
            announce(member.project, Change.Topic.HELD)
    assert not errors
