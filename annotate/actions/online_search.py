"""Searches Nominatim for a person who asked, within operations.osmfoundation.org/policies/nominatim."""

import time
from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.errors import Refused, Unavailable
from annotate.models import Item, OnlineReply, OnlineTurn, Project
from annotate.privacy import masker
from annotate.queries import nominatim
from annotate.queries.access import require_places
from learning.links.place import Place

# Counted from the end of one request, so that no delay on the way can bring two closer together.
INTERVAL = 1.0
LONGEST_WAIT = 4.0  # For a turn. Each waiter holds one of the web server's threads.
_POLL = 0.1
_KEPT, _KEPT_EMPTY = timedelta(days=30), timedelta(days=1)  # Volunteers map a disaster area within days.


def search_online(project: Project, typed: str, item: Item | None = None) -> list[Place]:
    """For a member's own request. It waits for the network, so call it outside any transaction."""
    require_places(project)
    if not settings.NOMINATIM_URL:
        raise Refused(_("Online search is off. The server's operator can set CRISISMARK_NOMINATIM_URL."))
    if not settings.NOMINATIM_CONTACT:
        raise Refused(_("Online search is off until the server's operator sets CRISISMARK_NOMINATIM_CONTACT."))
    words = _words(typed, item)
    language = "" if project.language == Project.Language.MIXED else project.language
    key = sha256(f"{settings.NOMINATIM_URL}\0{language}\0{words.casefold()}".encode()).hexdigest()
    remembered = OnlineReply.objects.filter(key=key, expires_at__gt=timezone.now()).values_list("places", flat=True)

    give_up = time.monotonic() + LONGEST_WAIT
    while (places := remembered.first()) is None:
        if _take_turn():
            return _ask(key, words, language)
        if time.monotonic() > give_up:
            raise Unavailable(_("The online place search takes one request a second, and is busy. Try again."))
        time.sleep(_POLL)
    return places


def _words(typed: str, item: Item | None) -> str:
    """Without those that an export would mask, even in a project that shows handles."""
    masked = masker(item.post.text if item else "")(typed)
    words = " ".join(word for word, safe in zip(typed.split(), masked.split(), strict=True) if word == safe)
    if not any(letter.isalnum() and letter != "0" for letter in words):
        raise Refused(_("Type a place's name. Handles, phone numbers and e-mail addresses are not sent."))
    return words


def _take_turn() -> bool:
    """The turn lapses, in case its process dies."""
    now, lease = timezone.now(), timedelta(seconds=nominatim.DEADLINE + 2 * INTERVAL)
    turn, __ = OnlineTurn.objects.get_or_create(pk=1, defaults={"free_at": now})
    if turn.free_at > timezone.now() + lease:
        raise nominatim.TurnedAway((turn.free_at - now).seconds)
    return turn.free_at <= now and bool(OnlineTurn.objects.filter(free_at__lte=now).update(free_at=now + lease))


def _ask(key: str, words: str, language: str) -> list[Place]:
    pause = INTERVAL
    try:
        places = nominatim.search(words, language)
        now = timezone.now()
        OnlineReply.objects.filter(Q(expires_at__lte=now) | Q(key=key)).delete()
        OnlineReply.objects.create(key=key, places=places, expires_at=now + (_KEPT if places else _KEPT_EMPTY))
        return places
    except nominatim.TurnedAway as refusal:
        pause = refusal.seconds
        raise
    finally:
        OnlineTurn.objects.update(free_at=timezone.now() + timedelta(seconds=pause))
