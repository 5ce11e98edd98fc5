"""Writes a whole installation to one zip file, and brings one back on either database. For the operator."""

import json
import shutil
import zipfile
from base64 import b64encode
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from annotate.errors import Refused
from annotate.queries.snapshots import columns_of, lasting_models, pages_of, snapshot
from annotate.storage import stored_names

FORMAT = 1
_MANIFEST, _SECRET, _FILES = "manifest.json", "secret", "files/"
_BATCH = 2000


def back_up(path: Path) -> None:
    """The file appears only once it is whole."""
    if path.exists():
        raise Refused(f"{path} exists already. Choose a new name.")
    partial = path.with_name(f".{path.name}.partial")
    try:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with snapshot():
                tables = {label: _write_table(archive, label, model) for label, model in lasting_models(apps).items()}
            # After the rows, since a file is stored before any row names it.
            for name in stored_names(""):
                with (
                    suppress(FileNotFoundError),
                    default_storage.open(name) as file,
                    archive.open(zipfile.ZipInfo(_FILES + name), "w", force_zip64=True) as member,
                ):
                    shutil.copyfileobj(file, member)
            migrations = MigrationLoader(None).graph.leaf_nodes()
            archive.writestr(_SECRET, settings.SECRET_KEY)
            archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, "migrations": migrations, "tables": tables}))
        partial.rename(path)
    finally:
        partial.unlink(missing_ok=True)


def restore(path: Path) -> None:
    """Into an installation that holds nothing. A backup of an earlier version is migrated."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            _require_nothing_stored()
            made_at = [(app, name) for app, name in manifest["migrations"]]
            executor = MigrationExecutor(connection)
            if manifest["format"] > FORMAT or not set(made_at) <= executor.loader.graph.nodes.keys():
                raise Refused(f"{path} was made by a later version of Crisismark. Upgrade this one first.")
            _take_secret(archive.read(_SECRET).decode())
            _restore_files(archive)
            executor.migrate(made_at)
            models = lasting_models(executor.loader.project_state(made_at).apps)
            with transaction.atomic(), connection.cursor() as cursor:
                for label, columns in manifest["tables"].items():
                    _restore_table(archive, label, models[label], columns)
                for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                    cursor.execute(statement)
    except (zipfile.BadZipFile, KeyError) as error:
        raise Refused(f"{path} is not a whole Crisismark backup ({error}).") from None
    call_command("migrate", verbosity=0)


def _write_table(archive: zipfile.ZipFile, label: str, model: type[Model]) -> list[str]:
    encode = json.JSONEncoder(default=_spelled).encode
    with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as member:
        for page in pages_of(model):
            member.write("".join(f"{encode(row)}\n" for row in page).encode())
    return columns_of(model)


def _spelled(value: object) -> str:
    """As the field's `to_python` reads it."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _require_nothing_stored() -> None:
    present = set(connection.introspection.table_names())
    for model in lasting_models(apps).values():
        if model._meta.db_table in present and model._base_manager.exists():
            raise Refused("This installation is in use. Restore into a new CRISISMARK_HOME, or an empty database.")


def _take_secret(secret: str) -> None:
    """Pseudonyms are derived from it."""
    if not settings.SECRET_GIVEN:
        (settings.HOME / "secret").write_text(secret)
    elif secret != settings.SECRET_KEY:
        raise Refused(f"Set CRISISMARK_SECRET to the backup's own, which is the file “{_SECRET}” in it.")


def _restore_files(archive: zipfile.ZipFile) -> None:
    for member in archive.infolist():
        if not member.filename.startswith(_FILES) or member.is_dir():
            continue
        name = PurePosixPath(member.filename.removeprefix(_FILES))
        if name.is_absolute() or ".." in name.parts:
            raise Refused(f"The backup names a file outside its folder: {member.filename!r}.")
        # One of another size is what an interrupted restore left.
        if not default_storage.exists(str(name)) or default_storage.size(str(name)) != member.file_size:
            default_storage.delete(str(name))
            with archive.open(member) as content:
                default_storage.save(str(name), File(content))


def _restore_table(archive: zipfile.ZipFile, label: str, model: type[Model], columns: list[str]) -> None:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields: list[Any] = [by_name[column] for column in columns]
    quote = connection.ops.quote_name
    names, blanks = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    live = transaction.get_connection()
    with archive.open(f"tables/{label}.jsonl") as lines, live.cursor() as cursor:
        while rows := [json.loads(line) for line in islice(lines, _BATCH)]:
            cursor.executemany(
                f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({blanks})",
                [
                    [
                        field.get_db_prep_save(field.to_python(value), live)
                        for field, value in zip(fields, row, strict=True)
                    ]
                    for row in rows
                ],
            )
