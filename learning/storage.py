"""A learner's head as bytes. The format holds plain arrays, so loading one runs no code."""

from io import BytesIO
from typing import Any
from zipfile import BadZipFile
from zlib import error as zlib_error

import numpy as np

from learning.protocol import Learner, Restored


def dump_head(learner: Learner[Any, Any]) -> bytes:
    buffer = BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **learner.state())
    return buffer.getvalue()


def load_head(learner: Learner[Any, Any], stored: bytes) -> Restored:
    try:
        with np.load(BytesIO(stored), allow_pickle=False) as archive:
            state = dict(archive)
    except (BadZipFile, EOFError, ValueError, zlib_error):
        return Restored.NOTHING
    return learner.restore(state)
