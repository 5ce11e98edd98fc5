"""Takes a file that claims to be a picture or a clip, and gives a clean copy of it or the reason why not."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from annotate.errors import Refused
from annotate.formats.media.finding import Entry
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

MAX_BYTES = 500 * 1024**2
MAX_PICTURE_BYTES = 50 * 1024**2
MAX_PIXELS = 80_000_000
MAX_CLIP_PIXELS = 4096 * 2304
MAX_SECONDS = 600
MAX_KEYFRAMES = 16

UNREADABLE = gettext_lazy("It is damaged, or is not a picture or video in a known format.")
_CHUNK = 1024**2
_IN_MEMORY = 16 * 1024**2


class Still(NamedTuple):
    jpeg: bytes
    likeness: str

    @property
    def digest(self) -> str:
        return sha256(self.jpeg).hexdigest()


class Clean(NamedTuple):
    """Pixels and sound, and nothing else of the file that they came in."""

    content: bytes  # A JPEG, or a WebM if it has `seconds`.
    width: int
    height: int
    stills: list[Still]
    seconds: float | None = None
    scenes: tuple[tuple[float, int], ...] = ()


@contextmanager
def copy_of(entry: Entry) -> Iterator[tuple[str, IO[bytes]]]:
    """Its digest, and a copy that can be read in any order."""
    digest = sha256()
    with SpooledTemporaryFile(_IN_MEMORY) as copy:
        try:
            with entry.open() as original:
                while chunk := original.read(_CHUNK):
                    digest.update(chunk)
                    copy.write(chunk)
                    if copy.tell() > MAX_BYTES:
                        raise Refused(_("It is larger than {most} MB.").format(most=MAX_BYTES // 1024**2))
        except OSError as error:
            raise Refused(_("It cannot be read: {error}.").format(error=error.strerror or error)) from None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            raise Refused(_("It is damaged in the zip.")) from None
        copy.seek(0)
        yield digest.hexdigest(), copy


def clean(file: IO[bytes]) -> Clean:
    """The content decides what it is, not the name."""
    # Pages and most commands never need these libraries.
    from annotate.formats.media.clips import clean_clip
    from annotate.formats.media.pictures import clean_picture

    # FFmpeg would take one tile of such a picture for a clip.
    if file.read(12)[4:] in (b"ftypheic", b"ftypheix"):
        raise Refused(_("It is a HEIC picture. Save it as JPEG."))
    return clean_picture(file) or clean_clip(file)
