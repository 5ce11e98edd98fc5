"""The product's own settings, in a throw-away home."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

os.environ["CRISISMARK_HOME"] = tempfile.mkdtemp(prefix="crisismark-tests-")
os.environ.pop("CRISISMARK_URL", None)
os.environ.pop("CRISISMARK_TILES", None)
os.environ.pop("CRISISMARK_NOMINATIM_URL", None)
atexit.register(shutil.rmtree, os.environ["CRISISMARK_HOME"], ignore_errors=True)

from annotate.site.settings import *  # noqa: E402, F403
from annotate.site.settings import DATABASES, HOME  # noqa: E402

# A file, so that threads meet the same locks as in production.
DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Kept between runs, because converting an encoder and indexing the built-in places are slow.
ENCODER_CACHE = Path(__file__).resolve().parents[1] / ".pytest_cache" / "encoders"
GAZETTEER_CACHE = ENCODER_CACHE.with_name("gazetteer")
