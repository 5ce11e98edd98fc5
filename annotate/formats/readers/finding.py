"""Finds a file's format from its content."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from itertools import islice

from annotate.errors import Refused
from annotate.formats import json_rows, measured_posts, table
from annotate.formats.columns import chosen_in, columns_of
from annotate.formats.packing import ZIP, Member
from annotate.formats.readers import (
    bluesky,
    conll,
    flat,
    label_studio,
    mastodon,
    plain,
    points,
    reddit,
    twitter,
    workbook,
)
from annotate.formats.readers.base import Shape, Sheet
from annotate.formats.source import Options, Source
from annotate.wording import gettext as _

# Labels count the text as it stands, so those shapes come before the ones that restore a platform's text.
_JSON_SHAPES = [
    flat.IDRISI,
    label_studio.ANSWERS,
    points.SHAPE,
    bluesky.SHAPE,
    flat.DOCCANO,
    twitter.V2,
    twitter.V1,
    mastodon.SHAPE,
    reddit.SHAPE,
    label_studio.TASKS,
    flat.WRAPPED,
    flat.FRAME,
]
_TABLE_SHAPES = [label_studio.ANSWERS, reddit.SHAPE, measured_posts.SHAPE, *flat.DATA_SETS]
_ROWS_SEEN = 20


def sheets_of(member: Member, options: Options) -> Generator[Sheet, None, None]:
    parts_of = partial(columns_of, chosen=chosen_in(options))
    needed = "author" if options.timelines else "text"
    if member.start(len(ZIP)) == ZIP:
        yield from (replace(sheet, shapes=_TABLE_SHAPES) for sheet in workbook.sheets(member, parts_of, needed))
        return
    source = Source(member, options)
    if not source.head.strip():
        raise Refused(_("The file is empty."))
    if options.plain_text:
        yield plain.sheet(source)
    elif json_rows.is_json(source):
        yield Sheet(
            title="JSON", unit=json_rows.unit(source), rows=partial(json_rows.json_rows, source), shapes=_JSON_SHAPES
        )
    elif tokens := conll.sheet(source):
        yield tokens
    elif header := table.known_header(source, parts_of, needed) or table.likely_header(source, parts_of):
        rows = partial(table.named_rows, source, header)
        yield Sheet(title="CSV or TSV", unit="line", rows=rows, shapes=_TABLE_SHAPES, names=header.names)
    else:
        yield plain.sheet(source)


def shape_of(sheet: Sheet) -> Shape:
    """The first rows may be bad ones, or a stream's notices."""
    rows = (row for __, row in islice(sheet.rows(), _ROWS_SEEN if sheet.shapes else 0) if isinstance(row, dict))
    return next((shape for row in rows for shape in sheet.shapes if shape.fits(row)), flat.ANY)
