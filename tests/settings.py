"""The product's own settings, in a throw-away home."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

os.environ["CRISISMARK_HOME"] = tempfile.mkdtemp(prefix="crisismark-tests-")
for name in ("URL", "TILES", "NOMINATIM_URL", "DATABASE_URL", "REDIS_URL", "S3_URL", "SECRET"):
    os.environ.pop(f"CRISISMARK_{name}", None)
for name in ("LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY"):
    os.environ.pop(name, None)
atexit.register(shutil.rmtree, os.environ["CRISISMARK_HOME"], ignore_errors=True)

from annotate.site.backends import database  # noqa: E402
from annotate.site.settings import *  # noqa: E402, F403
from annotate.site.settings import DATABASES, HOME  # noqa: E402

if url := os.environ.get("CRISISMARK_TEST_DATABASE_URL"):
    DATABASES["default"] = database(url, HOME) | {"TEST": {"NAME": f"test_{os.getpid()}"}}
else:
    # A file, so that threads meet the same locks as in production.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Kept between runs, because converting an encoder and indexing the built-in places are slow.
ENCODER_CACHE = Path(__file__).resolve().parents[1] / ".pytest_cache" / "encoders"
GAZETTEER_CACHE = ENCODER_CACHE.with_name("gazetteer")
