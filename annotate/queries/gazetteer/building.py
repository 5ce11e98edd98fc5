"""Writes the built-in index. `builtin.prepare` runs this as a program."""

import gc
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import orjson
from filelock import FileLock

from annotate.formats.places import packaged
from annotate.queries.gazetteer.spelling import keys_of, sound_of

_TABLES = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -200000;
    CREATE TABLE place (number INTEGER PRIMARY KEY, code TEXT, country TEXT, lat REAL, lon REAL, json BLOB);
    CREATE TABLE name (
        key TEXT, number INTEGER, form INTEGER, sound TEXT, type TEXT, prominence REAL, lat REAL, lon REAL,
        PRIMARY KEY (key, number)
    ) WITHOUT ROWID;
"""
_INDEXES = """
    CREATE INDEX sounds ON name (sound);
    CREATE INDEX codes ON place (code, lat, lon, country);
"""


def build(path: Path) -> None:
    """The file appears by a rename, so one that exists is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("building.lock")):
        if path.exists():
            return
        partial = path.with_name("partial")
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial)) as database:
            _fill(database)
        partial.rename(path)


def _fill(database: sqlite3.Connection) -> None:
    database.executescript(_TABLES)
    names = []
    for number, (code, entry) in enumerate(packaged.read()):
        place = entry.place
        kind, lat, lon = place["type"], place["lat"], place["lon"]
        row = (number, None if kind == "CITY" else code, place["country_code"], lat, lon, orjson.dumps(place))
        database.execute("INSERT INTO place VALUES (?, ?, ?, ?, ?, ?)", row)
        names += [
            (key, number, int(form), sound_of(key), kind, place["prominence"], lat, lon)
            for key, form in keys_of(entry).items()
        ]
    names.sort(key=lambda name: name[0])
    database.executemany("INSERT INTO name VALUES (?, ?, ?, ?, ?, ?, ?, ?)", names)
    database.executescript(_INDEXES)


if __name__ == "__main__":
    gc.disable()  # Millions of small objects and no cycles: collecting would take a third of the time.
    build(Path(sys.argv[1]))
