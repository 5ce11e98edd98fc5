"""A project's model as an ML backend. Label Studio also sends its own access token here, which is never read."""

from typing import Any, cast

from django.contrib.auth.models import AnonymousUser
from rest_framework import serializers
from rest_framework.authentication import BasicAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.actions.studio_backend import opened_by, predict
from annotate.api.studio.requests import ManyTasksParser, checked
from annotate.formats.studio_config import read_config
from annotate.formats.studio_dialect import Dialect
from annotate.models import Project
from annotate.queries.models import serving_version


class BackendToken(BasicAuthentication):
    """Basic authentication is all that Label Studio offers. The password is the token, and the name is anything."""

    def authenticate_credentials(self, userid: str, password: str, request: Request | None = None) -> Any:
        assert request and request.parser_context
        project = opened_by(request.parser_context["kwargs"]["slug"], password)
        if project is None:
            raise AuthenticationFailed("This token does not open this project's model.")
        return AnonymousUser(), project


class HasToken(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.auth is not None


class SetupRequest(serializers.Serializer[Any]):
    schema = serializers.CharField()


class Task(serializers.Serializer[Any]):
    data = serializers.DictField()  # type: ignore[assignment]


class PredictRequest(serializers.Serializer[Any]):
    label_config = serializers.CharField()
    tasks = Task(many=True, allow_empty=False)


class BackendView(APIView):
    authentication_classes = [BackendToken]
    permission_classes = [HasToken]
    throttle_classes = []  # It has no user to count by, and `predict` limits how many may wait.

    @property
    def project(self) -> Project:
        return cast(Project, self.request.auth)

    def dialect(self, xml: str) -> Dialect:
        dialect = Dialect(self.project.kind, self.project.labels, read_config(xml))
        dialect.require_overlap()
        return dialect


class Health(BackendView):
    def get(self, request: Request, slug: str) -> Response:
        return Response({"status": "UP"})


class Setup(BackendView):
    def post(self, request: Request, slug: str) -> Response:
        """Label Studio calls this before every prediction, and asks again about a task once the version is new."""
        self.dialect(checked(SetupRequest, request.data)["schema"])
        serving = serving_version(self.project)
        return Response({"model_version": _name(serving.number if serving else 0)})


class Predict(BackendView):
    parser_classes = [ManyTasksParser]

    def post(self, request: Request, slug: str) -> Response:
        sent = checked(PredictRequest, request.data)
        dialect = self.dialect(sent["label_config"])
        done = predict(self.project, dialect.config.field, [task["data"] for task in sent["tasks"]])
        name = _name(done.version)
        # Each task has a list of predictions, which is empty for one that is no post.
        results = [
            [{"result": dialect.result(made[0]), "score": made[1], "model_version": name}] if made else []
            for made in done.answers
        ]
        return Response({"results": results})


class Webhook(BackendView):
    def post(self, request: Request, slug: str) -> Response:
        """Answers reach the model by a pull, since this token must not be able to write any."""
        return Response({"detail": "The model learns from answers in Crisismark. Pull the project to bring them in."})


def _name(version: int) -> str:
    return f"crisismark-{version}"
