"""The schema is valid and exact, and nothing that schemathesis makes of it fails the server."""

import os
from collections import Counter

import hypothesis
import pytest
import schemathesis
from django.core import signals
from django.core.files.storage import FileSystemStorage
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from annotate.actions.accounts import ensure_user
from annotate.actions.tokens import create_token
from annotate.api.schema import document
from annotate.api.urls import operations
from tests.api import world

EXAMPLES = int(os.environ.get("CRISISMARK_TEST_EXAMPLES", "2"))  # For each operation, valid and invalid each.
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture
def application(db, monkeypatch):
    """Each request is rolled back, so it must keep the test's connection and delete no file."""
    monkeypatch.setattr(FileSystemStorage, "delete", lambda storage, name: None)
    edges = (signals.request_started, signals.request_finished)
    for signal in edges:
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in edges:
        signal.connect(close_old_connections)


def test_the_schema_is_valid_and_names_each_thing_once():
    validate_schema(document())
    assert not GENERATOR_STATS  # Its warnings include two shapes, or two operations, of one name.
    described = [each for methods in document()["paths"].values() for each in methods.values()]
    assert len({each["operationId"] for each in described if each["description"]}) == len(operations)


def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_schema(application, tmp_path):
    scenes, lead = list(world.build(tmp_path).values()), ensure_user("lead")
    headers = {"Authorization": f"Token {create_token(lead, lead)}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    statuses, faults = Counter(), {}

    def attempt(case, values, grounded):
        """Made-up ids would nearly all end at 404, so the address is real, and so is whatever is in `grounded`."""
        case.path_parameters = {name: values.get(name, 1) for name in case.path_parameters or ()}
        for sent in (case.query, case.body):
            if isinstance(sent, dict):
                sent.update({name: values[name] for name in sent.keys() & grounded & values.keys()})
        with transaction.atomic():
            reply = case.call(headers=headers)
            transaction.set_rollback(True)
        statuses[reply.status_code // 100] += 1
        case.validate_response(reply, checks=CHECKS)

    def explore(operation, mode):
        @hypothesis.settings(
            max_examples=EXAMPLES, phases=[hypothesis.Phase.generate], suppress_health_check=hypothesis.HealthCheck
        )
        @hypothesis.given(operation.as_strategy(mode), st.sampled_from(scenes), st.sampled_from(groundings))
        def send(case, values, grounded):
            # The first example is the plainest, and goes to a project of every kind.
            for each in [values] if operation.label in begun else scenes:
                attempt(case, each, grounded)
            begun.add(operation.label)

        send()

    begun, groundings = set(), [scenes[0].keys(), {"seen", "item", "event", "source"}, set()]
    for found in schema.get_all_operations():
        for mode in GenerationMode:
            try:
                explore(found.ok(), mode)
            except hypothesis.errors.Unsatisfiable:
                assert mode == GenerationMode.NEGATIVE
            except schemathesis.errors.FailureGroup as failure:
                faults[found.ok().label] = " ".join(str(failure).split())
    print(f"Requests by class of status: {dict(statuses)}")
    assert not faults, "\n\n".join(f"{label}: {fault[:900]}" for label, fault in faults.items())
    assert len(begun) == len(operations)
    assert statuses[2] > 2 * len(operations)
