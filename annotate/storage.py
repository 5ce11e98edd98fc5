"""Stored files as paths, for readers that must seek. The store may be a bucket that other machines share."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db.models.fields.files import FieldFile

_COPY_SECONDS = 600  # How long a copy outlives its last use. Its original may since have been erased.


def local_path(file: FieldFile) -> Path:
    """The file itself, or else this machine's copy of it. Stored files never change."""
    if isinstance(file.storage, FileSystemStorage):
        return Path(file.path)
    name = file.name or ""
    copy = Path(settings.COPIES, hashlib.sha256(name.encode()).hexdigest() + Path(name).suffix)
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        with file.storage.open(name) as source, NamedTemporaryFile(dir=copy.parent, delete=False) as partial:
            shutil.copyfileobj(source, partial)
        Path(partial.name).replace(copy)
    copy.touch()
    return copy


@contextmanager
def storing(field: FieldFile, name: str, content: "File[bytes]") -> Iterator[None]:
    """Stores the file before the block saves its row, and takes it away again if that fails."""
    field.save(name, content, save=False)
    try:
        yield
    except BaseException:
        field.delete(save=False)
        raise


def stored_names(folder: str) -> Iterator[str]:
    """Of every file below a folder, which is empty or ends in a slash."""
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from stored_names(f"{folder}{name}/")


def drop_old_copies() -> None:
    for copy in Path(settings.COPIES).glob("*"):
        with suppress(FileNotFoundError):
            if copy.stat().st_mtime < time.time() - _COPY_SECONDS:
                copy.unlink()
