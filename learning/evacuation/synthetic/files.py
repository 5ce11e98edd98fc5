"""Synthetic authors as a file that can be imported."""

import csv
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from zlib import crc32

from learning.evacuation.synthetic.authors import Author
from learning.evacuation.synthetic.storm import shifted

_POST = ("id", "author", "created_at", "text", "lat", "lon", "bbox", "onset")
_ANSWER = ("label", "confidence", "left", "returned")


def write_csv(path: Path, authors: Iterable[Author], *, labelled: bool = True) -> None:
    """A row for each post, every one with the onset and its author's label."""
    columns = _ANSWER if labelled else ()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*_POST, *columns])
        for author in authors:
            timeline, answer = author.timeline, [author.answer[column] for column in columns]
            town = timeline.centre or author.home
            box = ",".join(f"{degrees:.4f}" for km in (-15, 15) for degrees in shifted(town, km, km)[::-1])
            for entry in timeline.entries:
                post = [
                    f"{crc32(author.handle.encode())}{entry.key:04}",
                    author.handle,
                    _iso(entry.time),
                    entry.text,
                ]
                place = [entry.lat, entry.lon, box if entry.boxed else ""]
                writer.writerow([*post, *place, _iso(timeline.onset), *answer])


def _iso(time: float | None) -> str:
    return "" if time is None else datetime.fromtimestamp(time, UTC).isoformat()
