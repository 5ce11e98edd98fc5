"""Downloads the gold mention files of IDRISI-R, from its repository or a copy with the same layout."""

from pathlib import Path

import httpx

from annotate.errors import Refused, Unavailable

ADDRESS = "https://raw.githubusercontent.com/rsuwaileh/IDRISI/main"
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
_TIMEOUT = 30


def download(address: str, language: str, event: str, folder: Path) -> Path | None:
    """The event's `train` file, or None if the server has none. `dev` is left for judging models by."""
    url = f"{address.rstrip('/')}/LMR/data/{language.upper()}/gold-random-json/{event}/train.jsonl"
    path = folder / f"{event}.jsonl"
    try:
        with httpx.stream("GET", url, timeout=_TIMEOUT, follow_redirects=True) as reply, path.open("wb") as file:
            if reply.status_code == httpx.codes.NOT_FOUND:
                return None
            if not reply.is_success:
                raise Unavailable(f"{url} answered {reply.status_code} {reply.reason_phrase}.")
            for chunk in reply.iter_bytes():
                file.write(chunk)
                if file.tell() > MAX_BYTES:
                    raise Refused(f"{url} is over {MAX_BYTES // 1_000_000} MB, so it is not an IDRISI file.")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable(f"{url} could not be fetched: {error}") from None
    return path
