"""Times the dashboard at 1,000 and at 100,000 answers, and fails unless the second is under three times the first.

Each size is an installation of its own, with the same simulated team. Requests to the two servers alternate, so that
whatever else the machine is doing slows both alike.
"""

import argparse
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

import django
import httpx

from benchmarks.installation import Installation

SLUG = "simulated"
LIMIT = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, nargs=2, default=[1_000, 100_000], metavar=("FEW", "MANY"))
    parser.add_argument("--people", type=int, default=39)
    parser.add_argument("--requests", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        clients = []
        for place, answers in enumerate(options.answers):
            installation = _installation(Path(folder, str(place)), answers, options.people)
            server = stack.enter_context(installation.serving("--no-workers"))
            clients.append(_signed_in(stack.enter_context(httpx.Client(base_url=server.url)), server.sign_in))
        rounds = [[_open(client) for client in clients] for _ in range(options.requests + 1)]
    # The first round compiles the templates.
    few, many = medians = [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
    for answers, seconds in zip(options.answers, medians, strict=True):
        print(f"{answers:>9,} answers: opens in {1000 * seconds:.0f} ms (median of {options.requests})")
    print(f"Ratio: {many / few:.2f} (must be under {LIMIT})")
    sys.exit(many / few >= LIMIT)


def _installation(home: Path, answers: int, people: int) -> Installation:
    installation = Installation(home)
    installation.run("create_project", SLUG, "--kind", "mentions")
    # Django reads its home once, so each installation is filled by a process of its own.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        seconds = pool.apply(_fill, (home, answers, people))
    megabytes = sum(path.stat().st_size for path in home.glob("*.sqlite3")) / 1e6
    print(
        f"{answers:>9,} answers: {megabytes:.0f} MB; tallying an edit takes {1000 * seconds:.1f} ms of CPU", flush=True
    )
    return installation


def _fill(home: Path, answers: int, people: int) -> float:
    """Returns the time that tallying one more edit takes."""
    os.environ.update(CRISISMARK_HOME=str(home), DJANGO_SETTINGS_MODULE="annotate.site.settings")
    django.setup()
    from annotate.actions.accounts import ensure_user
    from annotate.actions.people import set_role
    from annotate.models import Role
    from annotate.queries.access import OPERATOR, find_project
    from benchmarks.simulated_team import fill, time_edits

    project = find_project(SLUG)
    set_role(OPERATOR, project, ensure_user("admin", administrator=True), Role.LEAD)
    fill(project, answers, people, Random(0))
    return statistics.median(time_edits(project, 50))


def _signed_in(client: httpx.Client, link: str) -> httpx.Client:
    client.get(link, follow_redirects=True).raise_for_status()
    return client


def _open(client: httpx.Client) -> float:
    started = time.perf_counter()
    page = client.get(f"/projects/{SLUG}/agreement/").raise_for_status()
    seconds = time.perf_counter() - started
    if "Krippendorff" not in page.text:
        raise RuntimeError("The dashboard shows no agreement.")
    return seconds


if __name__ == "__main__":
    main()
