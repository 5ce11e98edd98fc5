"""Rows whose fields stand side by side: any table, IDRISI, doccano, and the data sets known by their columns."""

import json
import warnings
from ast import literal_eval
from collections.abc import Callable, Mapping
from typing import Any

from annotate.formats.columns import columns_of
from annotate.formats.fields import Fields, Numbered
from annotate.formats.json_rows import parse
from annotate.formats.readers.base import Shape, named, objects
from annotate.formats.records import CHOICES, SPANS, Record
from annotate.formats.spreadsheets import GUARDED, unguarded

_DOCCANO_KEYS = ("label", "labels", "entities", "cats")


def read_labels(record: Record, row: Fields, columns: Mapping[str, str]) -> None:
    if "mentions" in columns:
        _read_idrisi(record, row.get(columns["mentions"]))
    elif "label" not in columns:
        _read_doccano(record)


def _read_idrisi(record: Record, mentions: object) -> None:
    if isinstance(mentions, str):  # A table's cell.
        mentions = _parse_cell(mentions) if mentions.strip() else None
    if mentions is not None:
        spans = [_idrisi_span(mention) for mention in mentions] if isinstance(mentions, list) else None
        record.found, record.answer = SPANS, {"spans": spans}


def _parse_cell(cell: str) -> object:
    """pandas writes a list as Python does, with single quotes."""
    if not cell.startswith("[{'"):
        return parse(cell)
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse(json.dumps(literal_eval(cell)))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return cell


def _idrisi_span(mention: Any) -> Any:
    if not isinstance(mention, dict):
        return mention
    return {
        "start": mention.get("start_offset", mention.get("startIdx")),
        "end": mention.get("end_offset", mention.get("endIdx")),
        "text": mention.get("text"),
        "type": mention.get("type"),
        "fields": mention,  # IDRISI-D's link is among them.
    }


def _read_doccano(record: Record) -> None:
    """doccano writes an empty list for a text that nobody has opened, so that does not say that it names no place."""
    for key in _DOCCANO_KEYS:
        given = record.extra.get(key)
        if not isinstance(given, list):
            continue
        if given and all(spans := [_doccano_span(each) for each in given]):
            record.found, record.answer = SPANS, {"spans": spans}
            del record.extra[key]
            return
        if key != "entities" and all(isinstance(each, str) for each in given) and (given or not record.found):
            record.found, record.answer = CHOICES, {"labels": given}


def _doccano_span(given: object) -> dict[str, Any] | None:
    if isinstance(given, dict) and "start_offset" in given:
        given = [given["start_offset"], given.get("end_offset"), given.get("label")]
    if not isinstance(given, list) or len(given) != 3:
        return None
    return {"start": given[0], "end": given[1], "text": None, "type": given[2]}


def _is_doccano(row: Fields) -> bool:
    return any(isinstance(row.get(key), list) for key in _DOCCANO_KEYS[:2]) or any(
        "start_offset" in each for each in objects(row.get("entities"))
    )


def _doccano_fields(row: Fields) -> Fields:
    """Some versions call the text "data"."""
    return named(row, ["data"], text=row["data"]) if "text" not in row and isinstance(row.get("data"), str) else row


def _wraps(row: Fields) -> bool:
    return bool(objects(row.get("data"))) and "text" not in row


def _unwrapped(rows: Numbered, label_column: str) -> Numbered:
    for number, row in rows:
        yield from ((number, each) for each in (row["data"] if isinstance(row, dict) and _wraps(row) else [row]))


def _is_frame(row: Fields) -> bool:
    """As pandas writes JSON unless it is told otherwise: each column's values, by row."""
    if not all(isinstance(column, dict) for column in row.values()) or "text" not in columns_of(tuple(row)):
        return False
    return all(key.isdigit() for key in row[columns_of(tuple(row))["text"]])


def _frame_rows(rows: Numbered, label_column: str) -> Numbered:
    for number, row in rows:
        if isinstance(row, dict) and _is_frame(row):
            keys = row[columns_of(tuple(row))["text"]]
            yield from ((number, {name: column.get(key) for name, column in row.items()}) for key in keys)
        else:
            yield number, row


def _having(*names: str) -> Callable[[Fields], bool]:
    return lambda row: all(name in row for name in names)


IDRISI = Shape(title="IDRISI JSON", fits=_having("location_mentions"))
DOCCANO = Shape(title="doccano JSON", fits=_is_doccano, fields=_doccano_fields)
WRAPPED = Shape(title="", fits=_wraps, posts=_unwrapped)
FRAME = Shape(title="pandas JSON", fits=_is_frame, posts=_frame_rows)
DATA_SETS = [
    Shape(title="Crisismark CSV", fits=_having(GUARDED), fields=lambda row: unguarded(dict(row))),
    # weibo-search writes Beijing's time, and does not say so.
    Shape(title="weibo-search CSV", fits=_having("微博正文", "bid"), time_zone="Asia/Shanghai"),
    Shape(title="CrisisMMD", fits=_having("tweet_id", "image_id", "tweet_text")),
    Shape(title="CrisisLex", fits=_having("Tweet ID", "Tweet Text", "Informativeness")),
    Shape(title="CrisisLex", fits=_having("tweet id", "tweet", "label")),
]
ANY = Shape(title="", fits=lambda row: True)
