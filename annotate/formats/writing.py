"""The export formats, what they may reveal, and a file that is written whole or not at all."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from secrets import token_hex
from typing import Any

from annotate.errors import Refused
from annotate.formats import general, geojson, idrisi_bilou, idrisi_jsonl, idrisi_lmd, timelines
from annotate.formats.link_privacy import concealed
from annotate.formats.records import Record, Writer
from annotate.kinds import get_kind
from annotate.kinds.base import Kind
from annotate.privacy import mask

_WRITERS = {
    "idrisi-jsonl": idrisi_jsonl.WRITER,
    "idrisi-bilou": idrisi_bilou.WRITER,
    "idrisi-lmd": idrisi_lmd.WRITER,
    "geojson": geojson.WRITER,
}
# Any other field of a file could hold a name, an address or a place.
_IMPERSONAL = ("humAID_class", "info_class")


def writers_for(kind: str, settings: Mapping[str, Any] | None = None) -> dict[str, Writer]:
    if get_kind(kind).by_author:
        return timelines.WRITERS
    own = {name: writer for name, writer in _WRITERS.items() if kind in writer.kinds}
    return own | general.writers(kind, get_kind(kind).under(settings or {}))


def get_writer(name: str, kind: str, settings: Mapping[str, Any] | None = None) -> Writer:
    writers = writers_for(kind, settings)
    if name not in writers:
        raise Refused(f"A {kind} project cannot be exported as “{name}”. Choose from: {', '.join(writers)}.")
    return writers[name]


def pseudonymised(post: Record, kind: Kind) -> Record:
    """The post with no author or position, its contacts masked, and only the fields that are known to be harmless."""
    text = mask(post.text)
    answer = post.answer if post.answer is None or text == post.text else kind.requote(post.answer, text)
    return Record(
        external_id=post.external_id,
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
        raise Refused(f"Cannot write {path}: {error.strerror or error}.") from None


def _write(chunks: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)
