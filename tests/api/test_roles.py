"""Every operation against every role, and what each may show."""

import re

import pytest
from django.db import transaction
from rest_framework.test import APIClient

from annotate.actions.accounts import ensure_user
from annotate.actions.handing import next_items
from annotate.actions.people import remove_member
from annotate.api.shapes import field_for
from annotate.api.urls import operations
from annotate.models import Annotation, Post, Project, Role
from annotate.queries.access import OPERATOR
from tests.api import world
from tests.scenes import join, make_project

# Every other operation in a project is a lead's.
OPEN_TO = {
    Role.ANNOTATOR: """get_project get_guideline take_items list_own_answers answer_item confirm_grid get_link_context
        get_item_situation get_timeline get_zones get_explanation ask_for_explanation get_medium search_places
        search_places_online""",
    Role.REVIEWER: """list_project_events list_items get_item count_review_queues list_review_queue adjudicate reopen
        set_escalation clear_flag add_comment settle_fix set_sharing list_rulings get_agreement list_agreement
        list_confusion list_disputed_names list_items_behind list_gold_records list_gold_answers
        find_wrong_labels list_wrong_labels""",
}
LEAST_ROLE = {name: role for role, names in OPEN_TO.items() for name in names.split()}
LEAST_ROLE |= {"get_impact": Role.RESPONDER, "download_impact": Role.RESPONDER}  # But no annotator: see test_impact.py.


@pytest.fixture
def scenes(db, tmp_path):
    return world.build(tmp_path)


def read(client, operation, values):
    """With the query's required fields filled in."""
    query = {
        name: values[name] for name, field in operation.takes().fields.items() if field.required and name in values
    }
    reply = client.get(world.address_of(operation, values), query)
    return reply.status_code, reply.getvalue().decode(errors="replace")


def test_each_role_reaches_its_operations_and_no_others(db):
    project = make_project()
    people = {role: join(project, role.label, role) for role in Role}
    people |= {
        "removed": join(project, "removed", Role.LEAD),
        "outsider": join(make_project("other"), "out", Role.LEAD),
    }
    remove_member(OPERATOR, people["removed"])
    ensure_user(Role.LEAD.label, administrator=True)  # Transfers to and from Label Studio take both.
    clients = {who: world.client_with_token(member.user) for who, member in people.items()}
    clients |= {"administrator": world.client_with_token(ensure_user("root", administrator=True)), None: APIClient()}
    wrong = []
    for operation in operations:
        name, address = operation.function.__name__, world.address_of(operation, {"slug": project.slug})
        least = LEAST_ROLE.get(name, Role.LEAD)
        for who, client in clients.items() if operation.role is not None else [(None, clients[None])]:
            with transaction.atomic():
                reply = client.generic(operation.method, address)
                transaction.set_rollback(True)
            if who in list(Role) and who >= least:
                fine = reply.status_code not in (401, 403)
            elif who in list(Role) or who is None:
                fine = reply.status_code == (401 if who is None else 403)
            else:
                fine = reply.status_code == 404 and "no such project" in reply.json()["detail"]
            if not fine:
                wrong.append((name, who, reply.status_code))
    assert not wrong
    assert LEAST_ROLE.keys() <= {each.function.__name__ for each in operations}


def test_only_leads_start_things_and_only_administrators_read_the_servers_log(project):
    reviewer, lead = (world.client_with_token(join(project, role.label, role).user) for role in list(Role)[-2:])
    for address, body in {"projects": {"slug": "new", "kind": "mentions"}, "events": {"name": "New"}}.items():
        statuses = [each.post(f"/api/v1/{address}/", body, format="json").status_code for each in (reviewer, lead)]
        assert statuses == [403, 201]
    assert not reviewer.get("/api/v1/events/").json()["results"]
    assert lead.get("/api/v1/log/").status_code == 403


def test_nothing_that_a_role_can_read_shows_more_than_the_pages_do(scenes):
    lead, reading = world.client_with_token(ensure_user("lead")), [each for each in operations if each.method == "GET"]
    ids = Post.objects.filter(event=scenes["evacuation"]["event"]).values_list("external_id", flat=True)
    hidden = re.compile("|".join([world.HANDLE, world.AUTHOR, r"10\.1234", *ids]))
    opened, flagged, homes = set(), set(), set()
    for values in scenes.values():
        project = Project.objects.get(slug=values["slug"])
        annotator = join(project, "annotator")
        Annotation.objects.create(item_id=values["item"], member=annotator, reason="overlap")
        next_items(annotator)
        client = world.client_with_token(annotator.user)
        for operation in reading:
            name = operation.function.__name__
            status, text = read(lead, operation, values)
            opened |= {name} if status == 200 else set()
            homes |= {name} if str(world.HOME[0]) in text else set()
            flagged |= {name} if world.COLLEAGUES_FLAG in text else set()
            # A preview samples the columns of the lead's own file, unless they would tell who was where.
            own_file = name == "preview_import" and not project.kind.by_author
            assert own_file or not hidden.search(text), (project.slug, name)
            if operation.role in (None, Role.ANNOTATOR):
                assert "colleague" not in read(client, operation, values)[1], (project.slug, name)
    assert "get_item" in flagged
    assert homes == {"get_item", "list_own_answers"}
    assert {each.function.__name__ for each in reading} - opened == set()


def test_a_row_that_nobody_exposed_cannot_be_a_reply():
    with pytest.raises(TypeError, match="which fields of Post"):
        field_for(Post)
