"""Something behind each address of one project, and what to send there."""

import json
from contextlib import suppress
from typing import Any

from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone

from annotate.actions import place_uploads
from annotate.actions.handing import next_items
from annotate.actions.people import invite
from annotate.actions.tokens import create_token
from annotate.errors import Refused
from annotate.models import ApiToken, Curve, Import, Item, Lens, Project, Role, TunedModel
from annotate.queries.review import stamp
from annotate.queries.studio_projects import number_of
from benchmarks.scale.posts import LEAD, PRESETS, run_jobs
from benchmarks.scale.work import RELEASE, answer_to
from learning.impact.matching import LISTS

POST = {"id": "1", "text": "The river is in the square", "author": "new", "created_at": "2012-10-29T10:00Z"}
_TABLE = f"{','.join(POST)},name,lat,lon\n{','.join(POST.values())},Zelbrath,10,76\n".encode()


class Scene:
    """It changes the project, so make it in a transaction that is undone."""

    def __init__(self, project: Project) -> None:
        self.project, self.kind = project, project.kind_name
        self.lead = lead = project.members.get(user__username=LEAD)
        self.client = Client(raise_request_exception=False, headers={"host": "localhost"})
        self.client.force_login(lead.user, "django.contrib.auth.backends.ModelBackend")
        Lens.objects.update(watched_at=timezone.now())
        Curve.objects.create(project=project, clock=1, audited=40, points=[[0, 10], [20, 25]], gain=[0.1, 0.0, 0.2])
        create_token(lead.user, lead.user)
        invite(lead.user, project, Role.ANNOTATOR)
        event = project.events.get()
        upload = project.imports.create(name="more.csv", event_name=event.name)
        upload.file.save("more", self.file())
        with suppress(Refused):  # Not every kind has places.
            place_uploads.receive(lead.user, project, self.file())
            run_jobs(project, "load_places")
        tuned = TunedModel.objects.create(project=project, number=upload.pk, name="one", decided=1, state="better")
        tuned.model.save("one.zip", ContentFile(b"PK"))
        item = project.items.filter(state=Item.State.DISPUTED).select_related("post")[0]
        answer = answer_to(project, item.post.text, item.span, 0)
        evaluation = project.evaluations.create(pk=upload.pk)
        evaluation.examples.create(item=item, predicted=answer, expected=answer, right=True)
        held = next_items(lead).holds[0].item
        name = next((unit.name for unit in project.kind.units(answer)), "")
        layer = "zones" if event.zones else "sites"
        self.values: dict[str, Any] = {
            **dict.fromkeys(["item", "item_id", "task_id", "task"], item.pk),
            **dict.fromkeys(["event", "event_id"], event.pk),
            **dict.fromkeys(["import_id", "evaluation_id", "number"], upload.pk),
            **dict.fromkeys(["digits", "project"], number_of(project)),
            **dict.fromkeys(["release", "since"], RELEASE),
            "slug": project.slug,
            "member_id": project.members.filter(role=Role.ANNOTATOR)[0].pk,
            "invitation_id": project.invitations.latest("pk").pk,
            "token_id": ApiToken.objects.latest("pk").pk,
            "source_id": project.place_sources.values_list("pk", flat=True).last() or 1,
            "ruling_id": project.rulings.create(event=event, name="elsewhere", label=project.codes[0]).pk,
            "layer": layer,
            "shape_id": getattr(event, layer)[0]["id"],
            "format": {"mentions": "idrisi-jsonl", "links": "idrisi-lmd"}.get(self.kind, "jsonl"),
            "queue": "disputed",
            "facet": "person",
            "q": "spring",
            "name": name or "new",
            "label": project.codes[1],
            "seen": stamp(item),
            "answer": answer,
            "source": "relevance" if self.kind == "categories" else "categories",
            "preset": PRESETS.get(self.kind) or next(iter(project.kind.presets)),
            "labels": project.labels,
            "geometry": getattr(event, layer)[0]["geometry"],
            "posts": [POST],
            "data": POST,
            "comment": "Look again",
            "language": "en",
            "terms": {name: [] for name in LISTS},
            "role": "annotator",
            "model": "",
            "count": 10,
            "precision": 0.9,
            **dict.fromkeys(["exact_points", "escalated"], True),
            "apart": "here",
            **dict.fromkeys(["gold", "take"], False),
        }
        self._held = {
            "key": "1",
            "item": held.pk,
            "answer": answer_to(project, held.post.text, held.span, 0),
            "next": {},
        }
        key = project.items.filter(state=Item.State.DECIDED, decision__method="imported")[0]
        self._key = {"item_id": key.pk, "seen": stamp(key), "gold": True}
        self.passing = Project.objects.get(slug=self.values["source"]).codes[:1]
        self.author = item.post.author
        self._done = project.imports.filter(state=Import.State.DONE).values_list("pk", flat=True).first()

    def file(self) -> ContentFile[bytes]:
        return ContentFile(_TABLE, "more.csv")

    def values_for(self, name: str) -> dict[str, Any]:
        """Given the name of an operation of the API, or of a page."""
        special: dict[str, dict[str, Any]] = {
            "answer_item": self._held,
            "create_project": {"kind": self.kind, "preset": ""},
            "start_release": {"name": "v2"},
            "take_team_preset": {"preset": "single"},
            "change_settings": {"overlap": 2},
            "change_member": {"excluded": True},
            "change_event": {"onset": "2018-08-15T00:00Z"},
            "undo_import": {"import_id": self._done},
            "import-undo": {"number": self._done},
            **{each: {"author": self.author} for each in ("preview_erasure", "erase_author", "erasure")},
            **{each: {"codes": self.passing} for each in ("set_sieve", "preview_sieve")},
            **{each: {"name": RELEASE} for each in ("release", "release-download")},
            **{each: {"number": self.values["project"]} for each in ("studio-export", "studio-import")},
            "set_gold": self._key,
            "dashboard-list": {"name": "pairs"},
        }
        return self.values | special.get(name, {})

    def send(self, method: str, address: str, sent: object, *, form: bool = False) -> str:
        """Reads the whole reply, and returns it if it is a page. What is refused raises."""
        reply: Any
        if method == "GET":
            reply = self.client.get(address, sent)  # type: ignore[arg-type]
        elif method == "DELETE":
            reply = self.client.delete(address, query_params=sent)  # type: ignore[arg-type]
        elif form:
            reply = self.client.post(address, sent)
        else:
            reply = self.client.generic(method, address, json.dumps(sent), "application/json")
        if reply.status_code >= 400:
            raise Refused(f"{reply.status_code} {reply.text[:90] if '/api/' in address else ''}")
        for _ in reply.streaming_content if reply.streaming else ():
            pass
        return reply.text if not reply.streaming and "html" in reply.get("Content-Type", "") else ""
