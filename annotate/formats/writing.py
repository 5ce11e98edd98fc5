"""The export formats, what they may reveal, and a file that is written whole or not at all."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from annotate.errors import Refused
from annotate.formats import (
    general,
    geojson,
    hugging_face,
    idrisi_bilou,
    idrisi_jsonl,
    idrisi_lmd,
    label_studio,
    raw_answers,
    timelines,
)
from annotate.formats.link_privacy import concealed
from annotate.formats.records import Record, Writer
from annotate.kinds import get_kind
from annotate.kinds.base import Kind
from annotate.privacy import mask, mask_id
from annotate.wording import gettext as _

_OF_SPANS = {"idrisi-jsonl": idrisi_jsonl.WRITER, "idrisi-bilou": idrisi_bilou.WRITER, "conll": idrisi_bilou.CONLL}
_OF_LINKS = {"idrisi-lmd": idrisi_lmd.WRITER, "geojson": geojson.WRITER}
# Any other field of a file could hold a name, an address or a place.
_IMPERSONAL = ("humAID_class", "info_class")


def writers_for(kind: str, settings: Mapping[str, Any] | None = None) -> dict[str, Writer]:
    asked = get_kind(kind).under(settings or {})
    own = (_OF_LINKS if asked.uses_places else {} if asked.cells else _OF_SPANS) | general.writers(asked)
    own.setdefault("geojson", geojson.of_posts(asked))
    others = {"label-studio": label_studio.writer(asked), "huggingface": hugging_face.writer(asked)}
    return (timelines.WRITERS if asked.by_author else own) | others | raw_answers.writers(asked)


def lines_writer(kind: str, settings: Mapping[str, Any]) -> Writer:
    """The kind's own shape of JSON Lines, in which releases and predictions are written."""
    return next(writer for writer in writers_for(kind, settings).values() if writer.extension == "jsonl")


def get_writer(name: str, kind: str, settings: Mapping[str, Any] | None = None) -> Writer:
    writers = writers_for(kind, settings)
    if name not in writers:
        raise Refused(
            _("This {kind} project cannot be exported as “{name}”. Choose from: {writers}.").format(
                kind=kind, name=name, writers=", ".join(writers)
            )
        )
    return writers[name]


def pseudonymised(post: Record, kind: Kind) -> Record:
    """The post with no author or position, its contacts masked, and only the fields that are known to be harmless."""
    text = mask(post.text)
    answer = post.answer if post.answer is None or text == post.text else kind.requote(post.answer, text)
    return Record(
        key=post.key,
        event=post.event,
        external_id=mask_id(post.external_id),
        text=text,
        posted_at=post.posted_at,
        extra={name: post.extra[name] for name in _IMPERSONAL if isinstance(post.extra.get(name), str)},
        answer=answer and kind.withhold(answer),
        parts=[concealed(part, post.text, text) for part in post.parts],
    )


def save(chunks: Iterable[bytes], path: Path) -> None:
    """Replaces `path` only once every chunk is written. A device or a pipe, such as /dev/stdout, is written to."""
    try:
        if path.exists() and not path.is_file():
            _write(chunks, path)
            return
        target = path.resolve()
        partial = target.with_name(f".{token_hex(8)}.partial")
        try:
            _write(chunks, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(_("Cannot write {path}: {error}.").format(path=path, error=error.strerror or error)) from None


def save_folder(archive: Iterable[bytes], path: Path) -> None:
    """Unpacks a zip of ours. The folder appears only once it is whole, and replaces nothing but an empty one."""
    try:
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise Refused(_("{path} exists already. Name a new folder, or a file that ends in .zip.").format(path=path))
        with TemporaryDirectory(dir=path.resolve().parent, prefix=".partial-") as scratch:
            _write(archive, Path(scratch, "files.zip"))
            with ZipFile(Path(scratch, "files.zip")) as packed:
                packed.extractall(Path(scratch, "files"))
            Path(scratch, "files").replace(path.resolve())
    except OSError as error:
        raise Refused(_("Cannot write {path}: {error}.").format(path=path, error=error.strerror or error)) from None


def _write(chunks: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)
