"""Repeats QuakeBERT's case study on synthetic posts, and times the impact page and its count at two sizes."""

import argparse
import io
import json
import tempfile
import time
from pathlib import Path

from django.core.management import call_command

from benchmarks.scratch import open_scratch_home
from learning.impact.synthetic import write_earthquake


def run(*arguments: object) -> str:
    said = io.StringIO()
    call_command(*map(str, arguments), stdout=said)
    return said.getvalue()


def add_earthquake(slug: str, *, severe: bool, language: str = "en", posts: int = 200) -> None:
    run("create_project", slug, "--kind", "categories", "--preset", "earthquake", "--language", language)
    with tempfile.TemporaryDirectory() as folder:
        path = write_earthquake(Path(folder, "posts.csv"), severe=severe, language=language, posts=posts)
        run("import_posts", slug, path, "--event", slug, "--label-column", "label")


def seconds_at(posts: int) -> tuple[float, float]:
    """Of CPU: for the worker's count, and for the page's content at its best of five."""
    from django.template.loader import render_to_string

    from annotate.actions.impact import watch_impact
    from annotate.queries.access import OPERATOR, find_project
    from annotate.queries.impact.assessment import Window
    from annotate.queries.impact.counting import count
    from annotate.queries.impact.report import laid_out

    add_earthquake(f"size-{posts}", severe=True, posts=posts)
    project = find_project(f"size-{posts}")
    event = project.events.get()
    started = time.process_time()
    count(project, event).save()
    counting, pages = time.process_time() - started, []
    for _ in range(5):
        started = time.process_time()
        impact = watch_impact(OPERATOR, project, event, Window())
        render_to_string("impact/panels.html", {"impact": laid_out([impact])})
        pages.append(time.process_time() - started)
    return counting, min(pages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    posts = parser.parse_args().posts
    with open_scratch_home():
        for language in ("en", "zh"):
            for name in ("mild", "severe"):
                add_earthquake(f"{name}-{language}", severe=name == "severe", language=language)
                found = json.loads(run("impact", f"{name}-{language}", "--json", "--sample", 0))
                before, after = (found[key]["4"] / sum(found[key].values()) for key in ("unfiltered_levels", "levels"))
                print(f"{name}, {language}: level 4 is {before:.0%} before filtering and {after:.0%} after", flush=True)
        (small_count, small_page), (large_count, large_page) = seconds_at(posts // 10), seconds_at(posts)
        print(f"Page: {small_page:.3f} s, then {large_page:.3f} s at {posts:,} posts: {large_page / small_page:.2f}×")
        print(f"Count: {small_count:.1f} s, then {large_count:.1f} s: {large_count / small_count:.1f}×")


if __name__ == "__main__":
    main()
