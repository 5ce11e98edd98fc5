"""The folder of exported encoders, shared by every process on a machine."""

import hashlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from filelock import FileLock

from inference.programs import cause_of, environment, program

GRAPH = "encoder.int8.onnx"
FLOAT_GRAPH = "encoder.onnx"  # In place of the other, where int8 would cost accuracy.
EMBEDDINGS = "embeddings.npy"
TOKENIZER = "tokenizer.json"
DESCRIPTION = "encoder.json"
HINT_ROWS = "hints.npy"
HINTS = "hints.safetensors"  # In a Hugging Face folder.

# Raise this when the export changes, so that older folders are not mistaken for current ones.
LAYOUT = 1


class EncoderUnavailableError(Exception):
    """The encoder could not be downloaded, read or converted."""


def exported(source: str, store: Path) -> Path:
    """Return the folder that holds `source` (a hub name, a model's folder or an export), exporting it once.

    A folder appears only by a rename, so one that exists is whole and needs no network.
    """
    if Path(source, DESCRIPTION).is_file():
        return Path(source)
    folder = store / _folder_name(source)
    if folder.is_dir():
        return folder
    store.mkdir(parents=True, exist_ok=True)
    with FileLock(store / f"{folder.name}.lock"):
        if not folder.is_dir():
            _export(source, folder)
    return folder


def _export(source: str, folder: Path) -> None:
    for abandoned in folder.parent.glob(f"{folder.name}.partial-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # A fresh name each time: the exporter of a killed worker may still be writing to its own.
    partial = Path(tempfile.mkdtemp(prefix=f"{folder.name}.partial-", dir=folder.parent))
    result = subprocess.run(
        program("inference.export", source, str(partial)),
        env=environment(),
        stdin=subprocess.DEVNULL,  # So that a model with code of its own is refused, not asked about.
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        shutil.rmtree(partial, ignore_errors=True)
        cause = cause_of(result.returncode, result.stderr)
        raise EncoderUnavailableError(f"The model {source} is unavailable. {cause}")
    partial.rename(folder)


def _folder_name(source: str) -> str:
    identity = [str(LAYOUT), source]
    local = Path(source)
    if local.is_dir():
        # A local folder can be trained again in place.
        for file in sorted(local.iterdir()):
            status = file.stat()
            identity.append(f"{file.name}:{status.st_size}:{status.st_mtime_ns}")
    digest = hashlib.sha256("\n".join(identity).encode()).hexdigest()[:12]
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', local.name)[:60]}-{digest}"
