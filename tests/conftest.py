import os
import re
import shutil
import socket
import threading
import uuid
from pathlib import Path

import hypothesis
import psycopg
import pytest
import uvicorn
from django.conf import settings
from django.utils import translation
from playwright.sync_api import sync_playwright

from annotate.actions.dice import dice
from benchmarks import services
from benchmarks.installation import Installation
from tests.scenes import client_of, make_project

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("seeded")
# Playwright keeps an event loop on this thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
OUTSIDE = re.compile(r"^https?://(?!127\.0\.0\.1[:/]|localhost[:/])")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def _seeded():
    dice.seed(0)


@pytest.fixture(autouse=True)
def _in_english():
    """A request leaves its language active in the thread."""
    translation.deactivate()


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture
def project(db):
    return make_project()


@pytest.fixture
def installation(tmp_path):
    """A new home, for real commands, servers and workers in processes of their own."""
    home = tmp_path / "home"
    home.mkdir()
    for cache in (settings.ENCODER_CACHE, settings.GAZETTEER_CACHE):
        cache.mkdir(parents=True, exist_ok=True)
        (home / cache.name).symlink_to(cache)
    return Installation(home)


@pytest.fixture(scope="session")
def _postgresql_server():
    try:
        with services.postgresql("-F") as server:
            yield server
    except services.MissingProgramError:
        pytest.skip("PostgreSQL is not installed")


@pytest.fixture
def postgresql(_postgresql_server):
    """The address of an empty database on a real server."""
    name = f"d{uuid.uuid4().hex}"
    with psycopg.connect(_postgresql_server.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{_postgresql_server.url.rpartition('/')[0]}/{name}"


@pytest.fixture(scope="session")
def _web_server(django_db_setup):
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config("annotate.site.asgi:application", lifespan="off", log_level="warning"))
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    server.should_exit = True
    thread.join(10)


@pytest.fixture
def site(transactional_db, _web_server):
    """The address of the real web application, on the test's database, with no worker."""
    return _web_server


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser):
    """Opens a page in a new browser profile. A script error, a CSP breach or an outside request fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        context.set_default_timeout(20_000)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        # Set before any page loads, this also keeps a test's own routes from racing with the start of interception.
        context.route(OUTSIDE, lambda route: (faults.append(route.request.url), route.abort()))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def visit(site, new_page):
    """Opens a path of `site` in a browser, signed in as the member."""

    def open_path(member, path, **options):
        page = new_page(**options)
        session = client_of(member).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": session.key, "value": session.value, "url": site}])
        page.goto(site + path)
        page.wait_for_function("() => document.readyState === 'complete'")
        return page

    return open_path
