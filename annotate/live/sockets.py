"""A project's websocket. It carries only the names of topics; a page fetches what it is allowed to see."""

from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings

from annotate.errors import Refused
from annotate.live.relay import group, relay
from annotate.models import Change, Member, Role
from annotate.queries.access import membership

NOT_A_MEMBER = 4403


class ProjectSocket(AsyncJsonWebsocketConsumer):
    async def __call__(self, *args: Any) -> None:
        try:
            await super().__call__(*args)
        finally:  # `disconnect` is not called after an error, and the relay would run for ever.
            relay.leave(self.channel_name)

    async def connect(self) -> None:
        member = await self._member() if self._from_own_page() else None
        if member is None:
            await self.close(NOT_A_MEMBER)
            return
        self.groups = [group(member.project_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await relay.join(self.channel_name)
        await self.accept()

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Pages have nothing to say here."""

    async def changed(self, event: dict[str, str]) -> None:
        if event["topic"] == Change.Topic.MEMBERS and await self._member() is None:
            await self.close(NOT_A_MEMBER)
        else:
            await self.send_json({"topic": event["topic"]})

    def _from_own_page(self) -> bool:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self.scope["headers"]}
        origin = headers.get("origin")
        return bool(origin) and (origin == settings.PUBLIC_URL or urlsplit(origin).netloc == headers.get("host"))

    async def _member(self) -> Member | None:
        if not self.scope["user"].is_authenticated:
            return None
        try:
            return await database_sync_to_async(membership)(
                self.scope["user"], self.scope["url_route"]["kwargs"]["slug"], Role.RESPONDER
            )
        except Refused:
            return None
