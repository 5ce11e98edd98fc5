"""Tails the `Change` rows that any process writes, and passes them to this process's sockets."""

import asyncio
import logging
import time
from collections.abc import Collection

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.db.models import Q

from annotate.models import Change

POLL_SECONDS = 0.15
# PostgreSQL numbers a row before its transaction commits, so a number that was passed over may yet appear.
_GAP_SECONDS = 10
_WIDEST_GAP = 200
logger = logging.getLogger(__name__)


class Relay:
    """Runs while any socket is open."""

    def __init__(self) -> None:
        self._sockets: set[str] = set()
        self._tail: asyncio.Task[None] | None = None
        self._last = 0
        self._gaps: dict[int, float] = {}  # Until when each is looked for.

    async def join(self, socket: str) -> None:
        last = await database_sync_to_async(_last_change)()
        self._sockets.add(socket)
        if self._tail is None or self._tail.done():
            self._last, self._tail = last, asyncio.create_task(self._follow())
        else:
            self._last = min(self._last, last)

    def leave(self, socket: str) -> None:
        self._sockets.discard(socket)

    async def _follow(self) -> None:
        while self._sockets:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await self._pass_on()
            except Exception:
                # Every open page depends on this one task, so no failure may end it.
                logger.warning("Live updates are delayed", exc_info=True)

    async def _pass_on(self) -> None:
        changes = await database_sync_to_async(_changes_after)(self._last, list(self._gaps))
        now, seen = time.monotonic(), {change[0] for change in changes}
        last = max(seen | {self._last})
        passed = dict.fromkeys(range(max(self._last, last - _WIDEST_GAP) + 1, last), now + _GAP_SECONDS)
        self._gaps = {pk: until for pk, until in (self._gaps | passed).items() if until > now and pk not in seen}
        self._last = last
        for project_id, topic in dict.fromkeys(change[1:] for change in changes):
            await get_channel_layer().group_send(group(project_id), {"type": "changed", "topic": topic})


def group(project_id: int) -> str:
    return f"project-{project_id}"


def _last_change() -> int:
    return Change.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def _changes_after(last: int, gaps: Collection[int]) -> list[tuple[int, int, str]]:
    return list(
        Change.objects.filter(Q(pk__gt=last) | Q(pk__in=gaps)).order_by("pk").values_list("pk", "project_id", "topic")
    )


relay = Relay()
