"""The database and the file store: in the home folder, unless an address names a server that machines share."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from annotate.errors import Refused


def database(url: str, home: Path) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": home / "crisismark.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    if urlsplit(url).scheme not in ("postgres", "postgresql"):
        raise Refused("Write CRISISMARK_DATABASE_URL like postgresql://USER:PASSWORD@HOST:5432/NAME.")
    return dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))


def file_store(url: str) -> dict[str, Any]:
    if not url:
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    parts = urlsplit(url)
    bucket, _, folder = parts.path.strip("/").partition("/")
    if parts.scheme not in ("http", "https") or not bucket:
        raise Refused("Write CRISISMARK_S3_URL like https://HOST/BUCKET, or https://HOST/BUCKET/FOLDER.")
    return {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "endpoint_url": f"{parts.scheme}://{parts.netloc}",
            "bucket_name": bucket,
            "location": folder,
            "file_overwrite": False,
            "max_memory_size": 8_000_000,  # The default holds any file in memory.
        },
    }
