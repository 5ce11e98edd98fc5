"""Moves fine-tuned models between the file storage, which every worker shares, and a worker's own disk."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _
from filelock import FileLock

from annotate.errors import Refused
from annotate.models import TunedModel
from annotate.models.versions import TUNED


def local_source(source: str) -> str:
    """An encoder as `inference` can open it. A fine-tuned one is fetched on first use; its export needs no torch."""
    if not source.startswith(TUNED):
        return source
    kept = TunedModel.objects.exclude(encoder="")
    model = kept.filter(name=source.removeprefix(TUNED)).first()
    if model is None:
        raise Refused(_("The model {source} is no longer kept.").format(source=source))
    folder = Path(settings.HOME, "tuned", model.name)
    if not folder.is_dir():
        folder.parent.mkdir(exist_ok=True)
        with FileLock(folder.parent / ".lock"):
            names = set(kept.values_list("name", flat=True))
            for old in folder.parent.iterdir():
                if old.is_dir() and old.name not in names:
                    shutil.rmtree(old)
            if not folder.is_dir():
                unpack(model.encoder, folder)
    return str(folder)


def pack(folder: Path, archive: Path) -> Path:
    """Uncompressed, since weights hardly shrink."""
    with ZipFile(archive, "w") as packed:
        for file in sorted(folder.iterdir()):
            packed.write(file, file.name)
    return archive


def unpack(stored: FieldFile, folder: Path) -> None:
    """The folder appears by a rename, so one that exists is whole."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        try:
            with stored.open("rb") as file, ZipFile(file) as packed:
                packed.extractall(Path(scratch, "files"))
        except (FileNotFoundError, BadZipFile):
            raise Refused(
                _("The file {name} is missing or damaged. Roll back on the Models page.").format(name=stored.name)
            ) from None
        Path(scratch, "files").rename(folder)


def fetch(stored: FieldFile, path: Path) -> None:
    try:
        with stored.open("rb") as file, path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
    except FileNotFoundError:
        raise Refused(
            _("The file {name} is missing. Discard the fine-tune, and start another.").format(name=stored.name)
        ) from None
