"""Tails the `Change` rows that any process writes, and passes them to this process's sockets."""

import asyncio
import logging

from asgiref.sync import sync_to_async
from channels.layers import get_channel_layer
from django.db import DatabaseError

from annotate.models import Change

POLL_SECONDS = 0.15
logger = logging.getLogger(__name__)


class Relay:
    """Runs while any socket is open."""

    def __init__(self) -> None:
        self._sockets: set[str] = set()
        self._tail: asyncio.Task[None] | None = None

    async def join(self, socket: str) -> None:
        last = await sync_to_async(_last_change)()
        self._sockets.add(socket)
        if self._tail is None:
            self._tail = asyncio.create_task(self._follow(last))

    def leave(self, socket: str) -> None:
        self._sockets.discard(socket)
        if self._tail and not self._sockets:
            self._tail.cancel()
            self._tail = None

    async def _follow(self, last: int) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                changes = await sync_to_async(_changes_after)(last)
            except DatabaseError as error:
                logger.warning("Live updates are delayed: %s", error)
                continue
            last = changes[-1][0] if changes else last
            for project_id, topic in dict.fromkeys(change[1:] for change in changes):
                await get_channel_layer().group_send(group(project_id), {"type": "changed", "topic": topic})


def group(project_id: int) -> str:
    return f"project-{project_id}"


def _last_change() -> int:
    return Change.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def _changes_after(last: int) -> list[tuple[int, int, str]]:
    return list(Change.objects.filter(pk__gt=last).order_by("pk").values_list("pk", "project_id", "topic"))


relay = Relay()
