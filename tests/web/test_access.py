"""Every page against every role. One that is not listed here fails the test. tests/api/ does the same for the API."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from rest_framework.test import APIClient

from annotate.actions.people import invite, remove_member
from annotate.models import Import, Invitation, Role
from annotate.queries.access import OPERATOR
from tests.scenes import add_posts, answer_next, client_of, join, make_project

PUBLIC = {"sign-in", "sign-out", "one-time", "join", "health", "set-language", "javascript-catalog"}
ADMINISTRATORS = {"server-log", "metrics", "past-events"}  # test_monitoring.py and test_past_events.py try these.
ANY_ACCOUNT = {"home", "password", "account", "revoke-token"}
ANY_LEAD = {"new-event", "new-project"}
BY_EVENT = {"event-map", "event-overview"}  # tests/api/test_crisis_map.py and test_new_event.py try these.
LEAST_ROLE = {
    Role.RESPONDER: "impact impact-csv",  # But no annotator: see test_impact.py.
    Role.ANNOTATOR: "project label label-setup label-onward grid",
    Role.REVIEWER: "posts review review-search review-item dashboard dashboard-items dashboard-checks dashboard-list",
    Role.LEAD: """retry ruling settings-sieve people log change-member withdraw-invitation
        import import-report import-confirm import-discard import-columns import-cancel import-undo import-rejected
        export export-losses export-download releases release release-download erasure label-studio
        events event event-sites event-zones scores
        evaluation evaluation-result evaluation-examples impact-lexicon impact-control
        models models-control models-serve models-download stopping stopping-control
        places places-search places-remove media media-upload cohort evacuation-rates
        settings settings-guideline settings-labels settings-options settings-team team-preset draw-gold""",
}
IN_PROJECT = {name: role for role, names in LEAST_ROLE.items() for name in names.split()}
# The scene lacks what these show, so even the right role finds nothing. Their own tests open them.
ABSENT = {
    "cohort",
    "models-serve",
    "models-download",
    "release",
    "release-download",
    "evaluation-result",
    "evaluation-examples",
}
SECRET = "Only a colleague wrote this"


def routes(patterns=None, arguments=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        inner = (*arguments, *pattern.pattern.converters)
        if str(pattern.pattern) == "api/":
            continue
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, inner)
        else:
            yield pattern.name, inner


@pytest.fixture
def scene(db):
    """Who is asking, and each route's address."""
    project = make_project(overlap=2)
    (item,) = add_posts(project, "Flood in Derna")
    people = {role: join(project, role.label, role) for role in Role}
    colleague, removed = join(project, "colleague"), join(project, "removed", Role.LEAD)
    answer_next(colleague, "Derna", flag=SECRET)
    remove_member(OPERATOR, removed)
    invite(OPERATOR, project, Role.ANNOTATOR)
    people |= {"removed": removed, "outsider": join(make_project("other"), "outsider", Role.LEAD)}
    people["administrator"] = join(make_project("third"), "administrator")
    people["administrator"].user.is_superuser = True
    people["administrator"].user.save()
    values = {
        "slug": project.slug,
        "item_id": item.pk,
        "member_id": colleague.pk,
        "invitation_id": Invitation.objects.get().pk,
        "number": Import.objects.create(project=project, state=Import.State.DONE).pk,
        "source_id": 1,
        "token_id": 1,
        "event_id": item.post.event_id,
        "name": "pairs",
        "secret": "unknown",
        "language": "en",
    }
    query = f"?format=idrisi-jsonl&event={item.post.event_id}&name=derna"
    addresses = {name: reverse(name, kwargs={key: values[key] for key in keys}) + query for name, keys in routes()}
    return {who: client_of(member) for who, member in people.items()}, addresses


def replies(client, address):
    """To each method that the route takes, with nothing left changed."""
    with transaction.atomic():
        found = [client.get(address), client.post(address, {}, content_type="application/json")]
        transaction.set_rollback(True)
    return [reply for reply in found if reply.status_code != 405]


def test_every_route_is_listed():
    assert sorted(name for name, _ in routes()) == sorted(
        [*PUBLIC, *ANY_ACCOUNT, *ANY_LEAD, *ADMINISTRATORS, *BY_EVENT, *IN_PROJECT]
    )


def test_each_role_opens_its_routes_and_no_others(scene):
    clients, addresses = scene
    wrong = []
    for name, least in IN_PROJECT.items():
        for who, client in clients.items():
            expected = {404} if who not in list(Role) else {403} if who < least else {200, 302, 400}
            if name in ABSENT and 200 in expected:
                expected.add(404)
            found = replies(client, addresses[name])
            if not found or not {reply.status_code for reply in found} <= expected:
                wrong.append((name, who, [reply.status_code for reply in found]))
    assert not wrong, wrong


def test_a_stranger_is_sent_to_sign_in(scene):
    _, addresses = scene
    for name in addresses.keys() - PUBLIC:
        for reply in replies(Client(), addresses[name]):
            assert reply.status_code == 401 if name == "metrics" else reply.url.startswith("/sign-in/"), name


def test_only_leads_and_administrators_start_events_and_projects(scene):
    clients, addresses = scene
    for name in ANY_LEAD:
        allowed = {who for who, client in clients.items() if client.get(addresses[name]).status_code == 200}
        assert allowed == {Role.LEAD, "outsider", "administrator"}


def test_no_route_shows_an_annotator_a_colleagues_answer(scene):
    clients, addresses = scene
    assert SECRET in clients[Role.REVIEWER].get(addresses["review-item"]).text
    for name in addresses.keys() - {"sign-out"}:
        for reply in replies(clients[Role.ANNOTATOR], addresses[name]):
            assert SECRET not in reply.text, name
            assert "colleague" not in reply.text, name
            assert '"start":9' not in reply.text.replace(" ", ""), name


def test_pages_come_under_a_strict_policy_and_stored_files_have_no_address(scene, settings):
    clients, _ = scene
    policy = clients[Role.LEAD].get("/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    settings.MEDIA_ROOT.mkdir(exist_ok=True)
    (settings.MEDIA_ROOT / "upload.csv").write_text("text")
    for folder in ("", "/media", "/files", "/static"):
        assert clients[Role.LEAD].get(f"{folder}/upload.csv").status_code == 404


def test_a_large_upload_is_refused_unread_unless_a_lead_sends_it_within_the_limit(scene):
    clients, addresses = scene

    def status(client, size):
        return client.post(addresses["import"], {"event_name": "x"}, format="multipart", CONTENT_LENGTH=str(size))

    assert status(APIClient(), 10**7).status_code == status(clients[Role.REVIEWER], 10**7).status_code == 413
    assert "larger than 2 GB" in status(clients[Role.LEAD], 10**10).text
