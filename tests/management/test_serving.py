import socket
import stat
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import httpx
import psutil
from django.core.management import call_command

REPOSITORY = Path(__file__).parents[2]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def workers_of(server):
    return [child for child in psutil.Process(server.pid).children() if child.status() != psutil.STATUS_ZOMBIE]


def test_the_demo_runs_from_a_wheel_outside_the_checkout(installation, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=REPOSITORY, check=True, capture_output=True)
    unpacked = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(unpacked)
    assert "crisismark = annotate.site.cli:main" in next(unpacked.glob("*/entry_points.txt")).read_text()
    # A script's own folder comes first on the path, so this one runs the wheel's code.
    script = unpacked / "crisismark"
    script.write_text("from annotate.site.cli import main\nmain()\n")

    with replace(installation, program=[sys.executable, str(script)]).serving(command="demo") as server:
        with httpx.Client(base_url=server.url, follow_redirects=True, timeout=60) as client:
            assert "Synthetic posts" in client.get(server.sign_in).text
            assert client.get("/projects/sample-mentions/label/").status_code == 200
            assert client.get("/static/js/live.js").headers["Content-Type"].startswith("text/javascript")
            assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
            assert "URLconf" not in client.get("/nowhere/").text
        assert httpx.get(server.sign_in).status_code == 404
    assert server.url.startswith("http://127.0.0.1:")
    assert stat.S_IMODE((installation.home / "secret").stat().st_mode) == 0o600


def test_a_dead_worker_is_replaced_and_none_outlives_a_killed_server(installation):
    with installation.serving() as server:
        eventually(lambda: len(workers_of(server)) == 2)
        victim = workers_of(server)[0]
        victim.kill()
        eventually(lambda: len(set(workers_of(server)) - {victim}) == 2)
        workers = workers_of(server)
        psutil.Process(server.pid).kill()
        eventually(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers))


def test_a_failure_is_one_line_that_names_the_cause(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        failures = {
            "Cannot listen": ["serve", "--port", taken.getsockname()[1]],
            "There is no kind “poems”": ["create_project", "floods", "--kind", "poems"],
            "There is no project “floods”": ["create_token", "a", "--lead", "floods"],
        }
        for cause, arguments in failures.items():
            result = installation.run(*arguments, check=False)
            assert (result.returncode, result.stderr.count("\n")) == (1, 1)
            assert cause in result.stderr


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out
