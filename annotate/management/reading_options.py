"""The options that say how a file of posts is read, which readers name when they refuse one."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from annotate.formats.columns import PARTS
from annotate.formats.times import DATE_ORDERS


def add_reading_options(parser: ArgumentParser, *, labels: bool = True) -> None:
    if labels:
        parser.add_argument("--label-column", default="", metavar="NAME", help="the column that labels each post")
    parser.add_argument("--encoding", default="", help="of files that are not in Unicode, such as cp1252 or gbk")
    parser.add_argument("--date-order", default="", choices=DATE_ORDERS, help="for dates such as 01/02/2024")
    parser.add_argument("--plain-text", action="store_true", help="each line is a post, whatever it looks like")
    columns = parser.add_argument_group("columns", 'By default each is found by its name. "" chooses none.')
    for part, title in PARTS.items():
        columns.add_argument(f"--{part}-column", metavar="NAME", help=title.lower())


def reading_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """As fields of `formats.source.Options`."""
    columns = {part: name for part in PARTS if (name := given[f"{part}_column"]) is not None}
    names = ("encoding", "date_order", "plain_text", "label_column")
    return {"columns": columns, **{name: given[name] for name in names if name in given}}
