"""Gets the gold mention files of IDRISI-R: from its repository, a copy with the same layout, or a zip of one."""

import re
import shutil
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import httpx

from annotate.errors import Refused, Unavailable
from annotate.formats.packing import members_of
from annotate.wording import gettext as _

CREDIT = "IDRISI, by Suwaileh, Elsayed and Imran, github.com/rsuwaileh/IDRISI, CC BY 4.0"
MAX_BYTES = 20_000_000  # The largest file is under 2 MB.
EVENTS = {
    "en": (
        *("california_wildfires_2018", "canada_wildfires_2016", "cyclone_idai_2019", "ecuador_earthquake_2016"),
        *("greece_wildfires_2018", "hurricane_dorian_2019", "hurricane_florence_2018", "hurricane_harvey_2017"),
        *("hurricane_irma_2017", "hurricane_maria_2017", "hurricane_matthew_2016", "italy_earthquake_aug_2016"),
        *("kaikoura_earthquake_2016", "kerala_floods_2018", "maryland_floods_2018", "midwestern_us_floods_2019"),
        *("pakistan_earthquake_2019", "puebla_mexico_earthquake_2017", "srilanka_floods_2017"),
    ),
    "ar": (
        *("beirut_explosion_2020", "cairo_bombing_2019", "covid_2019", "dragon_storms_2020"),
        *("hafr_albatin_floods_2019", "jordan_floods_2018", "kuwait_floods_2018"),
    ),
}
KINDS = {"mentions": "", "categories": "-categories"}  # Those that its files label, with the ends of their slugs.
_TIMEOUT = 30
# The repository's other `train` files: links, the model's own labels, and another split of the same posts.
_OTHERS = re.compile(r"(?:\A|/)(?:lmd|silver[^/]*|gold-(?!random-json)[^/]*)/", re.IGNORECASE)


def slug_of(kind: str, language: str) -> str:
    return f"idrisi-{language}{KINDS[kind]}"


def repack(archive: Path, into: IO[bytes]) -> list[str]:
    """Writes a zip with each event's `train` file as EVENT.jsonl, and returns the languages that it has."""
    known = {f"{event}/train.jsonl": event for events in EVENTS.values() for event in events}
    with members_of(archive) as members, ZipFile(into, "w", ZIP_DEFLATED) as packed:
        ends = (("/".join(each.name.split("/")[-2:]), each) for each in members if not _OTHERS.search(each.name))
        found = {known[end]: member for end, member in ends if end in known and member.size <= MAX_BYTES}
        for event, member in found.items():
            with member.open() as source, packed.open(f"{event}.jsonl", "w") as target:
                shutil.copyfileobj(source, target)
    if not found:
        raise Refused(
            _("Upload a zip that holds IDRISI's folders, with files such as kerala_floods_2018/train.jsonl in them.")
        )
    return [language for language, events in EVENTS.items() if found.keys() & set(events)]


def download(address: str, language: str, event: str, folder: Path) -> Path | None:
    """The event's `train` file, or None if the server has none. `dev` is left for judging models by."""
    url = f"{address.rstrip('/')}/LMR/data/{language.upper()}/gold-random-json/{event}/train.jsonl"
    path = folder / f"{event}.jsonl"
    try:
        with httpx.stream("GET", url, timeout=_TIMEOUT, follow_redirects=True) as reply:
            if reply.status_code == httpx.codes.NOT_FOUND:
                return None
            if not reply.is_success:
                raise Unavailable(
                    _("{url} answered {status_code} {reason_phrase}.").format(
                        url=url, status_code=reply.status_code, reason_phrase=reply.reason_phrase
                    )
                )
            with path.open("wb") as file:
                for chunk in reply.iter_bytes():
                    file.write(chunk)
                    if file.tell() > MAX_BYTES:
                        raise Refused(
                            _("{url} is over {most} MB, so it is not an IDRISI file.").format(
                                url=url, most=MAX_BYTES // 1000000
                            )
                        )
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable(_("{url} could not be fetched: {error}").format(url=url, error=error)) from None
    return path
