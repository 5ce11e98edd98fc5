"""A picture, drawn anew so that nothing of its EXIF, XMP or comments remains."""

import io
import warnings
from typing import IO

import imagehash
from django.utils.text import format_lazy
from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from annotate.errors import Refused
from annotate.formats.media.reading import MAX_PICTURE_BYTES, MAX_PIXELS, UNREADABLE, Clean, Still
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

_FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "TIFF"]
_SHOWN = 1600
_STILL = 512  # What the default captioning model reads.
_FEATURELESS = 4  # Grey levels of spread. Below it a perceptual hash is noise.
_TOO_MANY_PIXELS = format_lazy(gettext_lazy("It has more than {most} million pixels."), most=MAX_PIXELS // 10**6)


def clean_picture(file: IO[bytes]) -> Clean | None:
    """None for what may be a clip, as a moving GIF is."""
    size = file.seek(0, io.SEEK_END)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as opened:
            if opened.format == "GIF" and getattr(opened, "is_animated", False):
                return None
            if size > MAX_PICTURE_BYTES:
                raise Refused(_("It is a picture larger than {most} MB.").format(most=MAX_PICTURE_BYTES // 1024**2))
            if opened.width * opened.height > MAX_PIXELS:
                raise Refused(_TOO_MANY_PIXELS)
            picture = _redrawn(opened)
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError:
        raise Refused(_TOO_MANY_PIXELS) from None
    except Refused:
        raise
    except Exception:  # Pillow's decoders raise errors of many types.
        raise Refused(UNREADABLE) from None
    return Clean(_jpeg(picture), *picture.size, [still_of(picture)])


def still_of(picture: Image.Image) -> Still:
    small = picture.copy()
    small.thumbnail((_STILL, _STILL), reducing_gap=1)
    grey = small.convert("L").resize((32, 32), Image.Resampling.BOX)
    return Still(_jpeg(small), str(imagehash.phash(grey)) if ImageStat.Stat(grey).stddev[0] >= _FEATURELESS else "")


def _redrawn(opened: Image.Image) -> Image.Image:
    """Upright, on white, and no larger than a screen."""
    scale = _SHOWN / max(opened.size)
    opened.draft(None, (max(1, int(opened.width * scale)), max(1, int(opened.height * scale))))
    ImageOps.exif_transpose(opened, in_place=True)
    picture = opened.point(lambda level: level / 256) if opened.mode.startswith("I;16") else opened
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture.thumbnail((_SHOWN, _SHOWN))
    canvas = Image.new("RGB", picture.size, "white")
    canvas.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    return canvas


def _jpeg(picture: Image.Image) -> bytes:
    written = io.BytesIO()
    picture.save(written, "JPEG", quality=85)
    return written.getvalue()
