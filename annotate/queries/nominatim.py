"""One request to the operator's Nominatim. Call it through `actions.online_search`, which keeps to the usage policy."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from urllib.parse import quote

import httpx
from django.conf import settings
from django.utils.translation import gettext as _

from annotate.errors import Refused, Unavailable
from annotate.formats.json_rows import parse
from annotate.formats.places.nominatim import entry_of
from annotate.formats.places.osm_tags import whole_number
from annotate.kinds.links.places import check_place
from learning.links.place import Place

logger = logging.getLogger(__name__)

DEADLINE = 8.0  # Seconds, for the whole reply.
MAX_BYTES = 1_000_000
_LIMIT = 9
_DETAILS = ("addressdetails", "extratags", "namedetails")
_PAUSE, _LONGEST_PAUSE = 60, 3600


class TurnedAway(Unavailable):
    """The server asks to be left alone."""

    def __init__(self, seconds: int) -> None:
        super().__init__(_("The online place search is refusing this server's requests for now. Try again later."))
        self.seconds = seconds


def search(words: str, language: str) -> list[Place]:
    asked = {"q": words, "format": "jsonv2", "limit": str(_LIMIT)} | dict.fromkeys(_DETAILS, "1")
    contact = quote(settings.NOMINATIM_CONTACT, safe="@:/+ ")
    # Uncompressed, so that the limit on the reply's size is also one on memory.
    headers = {"User-Agent": f"Crisismark/{version('crisismark')} ({contact})", "Accept-Encoding": "identity"}
    if language:
        headers["Accept-Language"] = language
    # httpx times each read, so a reply that drips would never time out. Closing the client ends the thread.
    pool = ThreadPoolExecutor(1)
    try:
        with httpx.Client(params=asked, headers=headers, timeout=DEADLINE, follow_redirects=False) as client:
            body = pool.submit(_fetch, client).result(DEADLINE)
    except (TimeoutError, httpx.TimeoutException):
        raise _failure(_("The online place search took too long.")) from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _failure(_("The online place search cannot be reached."), error) from None
    finally:
        pool.shutdown(wait=False)
    return _places(parse(body.decode(errors="replace")))


def _fetch(client: httpx.Client) -> bytes:
    with client.stream("GET", f"{settings.NOMINATIM_URL.removesuffix('/search')}/search") as reply:
        if reply.status_code in (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.FORBIDDEN):
            logger.warning("Nominatim answered %s. Check its usage policy.", reply.status_code)
            raise TurnedAway(min(whole_number(reply.headers.get("Retry-After")) or _PAUSE, _LONGEST_PAUSE))
        if reply.is_redirect:
            raise _failure(_("The online place search has moved, so the server's operator must set its new address."))
        if reply.status_code != httpx.codes.OK:
            raise _failure(
                _("The online place search failed (status {status_code}).").format(status_code=reply.status_code)
            )
        body = bytearray()
        for chunk in reply.iter_raw():
            body += chunk
            if len(body) > MAX_BYTES:
                raise _failure(_("The online place search sent too much."))
        return bytes(body)


def _places(results: object) -> list[Place]:
    """A postcode has no OSM object, and is passed over."""
    if not isinstance(results, list) or not all(isinstance(each, dict) and "lat" in each for each in results):
        raise _failure(_("The online place search sent something that is not a list of places."))
    places: dict[str, Place] = {}
    for result in results:
        with suppress(Refused):
            place = check_place(entry_of(result, source="osm").place)
            places.setdefault(place["id"], place)
    return list(places.values())[:_LIMIT]


def _failure(what: str, cause: Exception | None = None) -> Unavailable:
    """The cause may name the address, which is the operator's to know."""
    logger.warning("%s %s", what, cause or "")
    return Unavailable(" ".join([what, _("The list of places and pins still work.")]))
