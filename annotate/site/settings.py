"""Django settings. An operator changes them through the environment variables in docs/server.md."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from annotate.site.backends import database, file_store
from annotate.site.home import given_secret, open_home, secret_key
from annotate.site.tiles import read_tiles

django_stubs_ext.monkeypatch()

HOME = open_home()
DATABASE_URL = os.environ.get("CRISISMARK_DATABASE_URL", "").strip()
SECRET_GIVEN = bool(DATABASE_URL or os.environ.get("CRISISMARK_SECRET"))
SECRET_KEY = given_secret() if SECRET_GIVEN else secret_key(HOME)
DEBUG = False

# The address at which people reach this server, when that is not loopback.
PUBLIC_URL = os.environ.get("CRISISMARK_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith(
    "https://"
)
if SECURE_SSL_REDIRECT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 30 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Cookies are shared by every port of a host, where other Django sites may run.
SESSION_COOKIE_NAME = "crisismark_session"
CSRF_COOKIE_NAME = "crisismark_csrf"
LANGUAGE_COOKIE_NAME = "crisismark_language"

# Online search is the operator's choice, and Nominatim's policy asks for a way to reach them.
NOMINATIM_URL = os.environ.get("CRISISMARK_NOMINATIM_URL", "").strip().rstrip("/")
NOMINATIM_CONTACT = os.environ.get("CRISISMARK_NOMINATIM_CONTACT", "").strip()
# The root of IDRISI's repository, or of a copy. It is asked only when an administrator fetches past events.
IDRISI_URL = os.environ.get("CRISISMARK_IDRISI_URL") or "https://raw.githubusercontent.com/rsuwaileh/IDRISI/main"
# The one Label Studio that pages and the API pull from and push to. The names are those that its SDK reads.
STUDIO_URL = os.environ.get("LABEL_STUDIO_URL", "").strip()
STUDIO_TOKEN = os.environ.get("LABEL_STUDIO_API_KEY", "").strip()
# Off unless asked for: each request for a tile tells its host where someone is looking.
TILES_URL, TILES_SOURCE = read_tiles(os.environ.get("CRISISMARK_TILES", ""))
TILES_CREDIT = os.environ.get("CRISISMARK_TILES_CREDIT", "").strip()

INSTALLED_APPS = [
    "annotate",
    "annotate.web",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "leaflet",
]
MIDDLEWARE = [
    "annotate.web.proxy.SilentProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotate.web.refusals.BodyLimitMiddleware",
    "annotate.web.knocking.KnockingMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotate.web.refusals.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "annotate.site.urls"

# A wheel holds templates/ and static/ inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates", *_PACKAGE.glob("kinds/*/templates")],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "annotate.web.templatetags.retelling"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "annotate.web.rendering.FormRenderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static", *((f"kinds/{own.parent.name}", own) for own in _PACKAGE.glob("kinds/*/static"))]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "files"
COPIES = HOME / "copies"
ENCODER_CACHE = HOME / "encoders"
GAZETTEER_CACHE = HOME / "gazetteer"

DATABASES = {"default": database(DATABASE_URL, HOME)}
STORAGES = {
    "default": file_store(os.environ.get("CRISISMARK_S3_URL", "").strip()),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
REDIS_URL = os.environ.get("CRISISMARK_REDIS_URL", "").strip()
# Each web process reads the hints from the database, so none depends on Redis or on another.
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
# By name and address together: a team behind one router is not locked out by one member's typing.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "annotate.web.throttling.name_tried"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_DISABLE_ACCESS_LOG = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "frame-ancestors": [NONE],
        "form-action": [SELF],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotate.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["annotate.api.parsing.BoundedJSONParser"],
    "DEFAULT_THROTTLE_CLASSES": ["annotate.api.throttling.PerMinute"],
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "annotate.api.refusals.explain",
}
API_REQUESTS_A_MINUTE = 12_000

# Each language is named in its own words, for the reader who knows no other.
LANGUAGES = [("en", "English"), ("ar", "العربية")]
LANGUAGE_CODE = "en"
LANGUAGE_COOKIE_AGE = 365 * 86_400
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOCALE_PATHS = [_PACKAGE / "locale"]
FORMAT_MODULE_PATH = "annotate.locale"

TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "axes": {"level": "ERROR"}},
}
