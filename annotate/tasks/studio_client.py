"""Calls a Label Studio through its SDK, and turns each failure into a message that holds no token."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import httpx
from django.utils.translation import gettext as _

from annotate.errors import Refused, Unavailable
from annotate.formats.records import printable

if TYPE_CHECKING:
    from label_studio_sdk import LabelStudio

_PAGE = 500
_TIMEOUT = 300  # Seconds. A large import keeps it busy for minutes.
_ITS_PAGE = re.compile(r"/projects(?:/.*)?\Z")


@dataclass(frozen=True)
class Partner:
    address: str
    sdk: "LabelStudio"

    def tasks(self, number: int) -> Iterator[dict[str, Any]]:
        """With their annotations and predictions, a page at a time."""
        pager: Iterable[Any] = self.sdk.tasks.list(project=number, page_size=_PAGE, resolve_uri=False)
        for task in pager:
            yield task.model_dump(mode="json", include={"id", "data", "annotations", "predictions"}, warnings=False)


def server_address(given: str) -> str:
    """People paste the address of the page that they have open."""
    try:
        parts = urlsplit(given.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        usable = False
    if not usable or len(given) > 500:
        raise Refused(_("Give Label Studio's address like https://studio.example.org, with no name or password in it."))
    return f"{parts.scheme}://{parts.netloc.lower()}{_ITS_PAGE.sub('', parts.path).rstrip('/')}"


@contextmanager
def connected(address: str, token: str) -> Iterator[Partner]:
    try:
        from label_studio_sdk import LabelStudio
        from label_studio_sdk.core.api_error import ApiError
    except ImportError:
        raise Refused(_('This needs label-studio-sdk. In the checkout, run: pip install ".[label-studio]"')) from None
    address = server_address(address)
    if not re.fullmatch(r"[!-~]+", token):  # The HTTP client would quote it in its own complaint.
        raise Refused(_("Give Label Studio's access token in LABEL_STUDIO_API_KEY. It has no spaces."))
    try:
        # A redirect could send posts elsewhere, and a retry after a gateway's timeout could import them twice.
        with httpx.Client(timeout=_TIMEOUT, follow_redirects=False) as http:
            sdk = LabelStudio(base_url=address, api_key=token, httpx_client=http, timeout=_TIMEOUT, max_retries=0)
            yield Partner(address, sdk)
    except ApiError as error:
        raise _refusal(address, error.status_code or 0, str(error.body).replace(token, "…")) from None
    except httpx.HTTPError as error:
        raise Unavailable(
            _("Label Studio at {address} cannot be reached: {name}.").format(
                address=address, name=error or type(error).__name__
            )
        ) from None


def _refusal(address: str, status: int, body: str) -> Refused:
    if status in (401, 403):
        return Refused(
            _("Label Studio refused the token. Copy it from Account & Settings there. {body}").format(
                body=printable(body)
            )
        )
    if status == 404:
        return Refused(
            _("There is no such project at {address}, or no Label Studio. Its number is in its address.").format(
                address=address
            )
        )
    if 300 <= status < 400:
        return Refused(_("{address} redirects elsewhere. Give the address that it leads to.").format(address=address))
    if status < 300:
        return Refused(_("{address} does not answer as Label Studio does.").format(address=address))
    return (Unavailable if status >= 500 else Refused)(
        _("Label Studio answered {status}: {body}").format(status=status, body=printable(body))
    )
