"""Finds the file behind a name. No name reaches outside the given places, and no address is fetched."""

import os
import re
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, Self, TypeVar
from urllib.parse import unquote

from annotate.errors import Refused
from annotate.wording import gettext as _

MAX_ENTRIES = 1_000_000
_DEEPEST = 8  # Of the folders in a name, the last few tell files apart.
_ADDRESS = re.compile(r"(?:https?:)?//", re.IGNORECASE)
# Twitter ends an address with a size, as in "photo.jpg:large".
_AFTER_PATH = re.compile(r"[?#].*|:[a-z]+$", re.DOTALL)
EXTENSION = r"\.(?:jpe?g|png|webp|gif|avif|bmp|tiff?|heic|mp4|m4v|mov|webm|mkv|avi)"
_CALLED_AFTER = re.compile(rf"(.+?)([_-]\d{{1,2}})?{EXTENSION}")
_NOT_A_ZIP = (zipfile.BadZipFile, NotImplementedError, ValueError, OSError)

Parts = tuple[str, ...]
Key = TypeVar("Key")


class Places(NamedTuple):
    """Where to look."""

    given: Sequence[Path] = ()  # Folders, zips or single files that someone chose.
    beside: Path | None = None  # The folder of a file of posts, which may hold much else.

    def check(self) -> None:
        for path in self.given:
            if not path.exists():
                raise Refused(_("There is no folder or zip of media at {path}.").format(path=path))


class Entry(NamedTuple):
    parts: Parts
    open: Callable[[], IO[bytes]]


class Listing:
    """The files in some places. It holds their zips open until its `with` block ends."""

    def __init__(self, places: Places, names: Iterable[str]) -> None:
        """`names` are all that may be looked for, since a file that could be either of two is neither."""
        self._zips = ExitStack()
        self._beside = places.beside
        self._wanted = Counter(end for parts in set(map(parts_of, names)) for end in _endings(parts))
        self.given: list[Entry] = []
        try:
            for path in places.given:
                self.given += self._list(path)
        except BaseException:
            self._zips.close()
            raise
        self._entries = _by_ending(self.given)
        self._near: dict[Parts, list[Entry]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *__: object) -> None:
        self._zips.close()

    def find(self, name: str) -> Entry | None:
        """The file whose path ends most like the name. It refuses to choose between two."""
        parts = parts_of(name)
        for ending in _endings(parts):
            if found := self._entries.get(ending):
                return _only(found, parts) if ending == parts or self._wanted[ending] == 1 else None
        return self._find_beside(name, parts) if self._beside and parts else None

    def called_after(self, posts: Iterable[tuple[Key, str]]) -> dict[str, Key]:
        """Takes posts with their ids. Gives the post of each given file that is called “ID.jpg” or “ID_2.mp4”."""
        claims = defaultdict(list)
        for entry in self.given:
            if called := _CALLED_AFTER.fullmatch(entry.parts[-1]):
                claims[called[1] + (called[2] or "")].append((entry, True))
                if called[2]:
                    claims[called[1]].append((entry, False))
        owners: defaultdict[str, dict[bool, set[Key]]] = defaultdict(dict)
        for post, external_id in posts if claims else ():
            for entry, whole in claims.get(external_id.casefold(), ()):
                owners["/".join(entry.parts)].setdefault(whole, set()).add(post)
        # "7_1.jpg" is post 7's only if there is no post 7_1; and two events may each have a post 7.
        best = {name: own[max(own)] for name, own in sorted(owners.items())}
        return {name: own.pop() for name, own in best.items() if len(own) == 1}

    def _find_beside(self, name: str, parts: Parts) -> Entry | None:
        """Nobody chose these files, so all of the name must fit: all but the host's own folders, for an address."""
        assert self._beside
        if self._near is None:
            self._near = _by_ending(islice(self._list_beside(self._beside), MAX_ENTRIES))
        if is_address(name):
            parts = parts[-1:]
            if self._wanted[parts] > 1:
                return None
        elif entry := _inside(self._beside, name):
            return entry
        found = self._near.get(parts)
        return _only(found, parts) if found else None

    def _list(self, path: Path) -> list[Entry]:
        if path.is_dir():
            return _limited(_walk(path, depth=100), path)
        if path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
            return [Entry(parts_of(path.name), partial(_open_file, path))]
        try:
            return _limited(self._list_zip(path), path)
        except _NOT_A_ZIP:
            raise Refused(_("{path} is damaged, or is not a zip.").format(path=path)) from None

    def _list_zip(self, path: Path) -> Iterator[Entry]:
        archive = self._zips.enter_context(zipfile.ZipFile(path))
        for member in archive.infolist():
            parts = parts_of(member.filename)
            if parts and not member.is_dir() and not parts[-1].startswith("."):
                yield Entry(parts, partial(_open_member, archive, member))

    def _list_beside(self, folder: Path) -> Iterator[Entry]:
        yield from _walk(folder, depth=1)
        for path in sorted(folder.glob("*.[zZ][iI][pP]")):
            if path.is_file() and not path.is_symlink():
                with suppress(*_NOT_A_ZIP):
                    yield from self._list_zip(path)


def is_address(name: str) -> bool:
    return _ADDRESS.match(name) is not None


def parts_of(name: str) -> Parts:
    """Its folders and file name, spelled alike whichever system wrote them."""
    if is_address(name):
        name = unquote(_AFTER_PATH.sub("", name))
    steps = re.split(r"[/\\]", unicodedata.normalize("NFC", name).casefold())
    return tuple(step for step in steps if step not in ("", "."))[-_DEEPEST:]


def _endings(parts: Parts) -> list[Parts]:
    """The longest is first."""
    return [parts[start:] for start in range(len(parts))]


def _by_ending(entries: Iterable[Entry]) -> dict[Parts, list[Entry]]:
    index = defaultdict(list)
    for entry in entries:
        stem = entry.parts[-1].rpartition(".")[0]  # A name may lack the extension.
        for ending in _endings(entry.parts) + (_endings((*entry.parts[:-1], stem)) if stem else []):
            index[ending].append(entry)
    return index


def _only(found: Sequence[Entry], parts: Parts) -> Entry:
    # The same path twice is a zip that lies beside its unpacked copy.
    exact = [entry for entry in found if entry.parts == parts]
    if exact or len({entry.parts for entry in found}) == 1:
        return (exact or found)[0]
    raise Refused(_("{count:,} files have this name. Name its folder too.").format(count=len(found)))


def _limited(entries: Iterable[Entry], path: Path) -> list[Entry]:
    listed = list(islice(entries, MAX_ENTRIES + 1))
    if len(listed) > MAX_ENTRIES:
        raise Refused(_("{path} holds more than {most:,} files.").format(path=path, most=MAX_ENTRIES))
    return listed


def _walk(folder: Path, depth: int, above: str = "") -> Iterator[Entry]:
    """Links are not followed, since they may lead anywhere."""
    with suppress(OSError), os.scandir(folder) as children:
        for child in children:
            if child.name.startswith(".") or "\\" in child.name:
                continue
            if child.is_file(follow_symlinks=False):
                yield Entry(parts_of(above + child.name), partial(_open_file, Path(child.path)))
            elif depth and child.is_dir(follow_symlinks=False):
                yield from _walk(Path(child.path), depth - 1, f"{above}{child.name}/")


def _inside(folder: Path, name: str) -> Entry | None:
    """A file at any depth, without listing everything below the folder."""
    with suppress(OSError, ValueError, RuntimeError):
        path = (folder / name.replace("\\", "/")).resolve()
        if path.is_relative_to(folder.resolve()) and path.is_file():
            return Entry(parts_of(name), partial(_open_file, path))
    return None


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Python inflates the other methods without bound.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused(_("It is encrypted, or packed by another method than Deflate."))
    return archive.open(member)
