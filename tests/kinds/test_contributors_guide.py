"""The kinds in docs/contributing.md, saved as it says into a copy of the source, and run for real."""

import csv
import json
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import editor

REPOSITORY = Path(__file__).parents[2]
LISTING = re.compile(r"^`(annotate/\S+)`\n\n```\w+\n(.*?)^```$", re.MULTILINE | re.DOTALL)
WORDS = {"never": "Thanks for the kind wishes from {}", "soon": "Blankets are wanted in {}", "now": "Trapped under {}"}
TOWNS = ("Aluva", "Derna", "Beira", "Izmir", "Tyre", "Sylhet", "Cebu", "Goma")
MODEL_PATIENCE = 300_000  # The worker loads its libraries first.
TAGGED = "We O\nneed O\ndrinking B-FOOD\nwater I-FOOD\nand O\ntents B-SHELTER\n\n"
# One process for several commands, because each start costs seconds.
PROGRAM = """
import sys
from itertools import groupby
from annotate.site.cli import main

for is_gap, words in groupby(sys.argv[1:], ";".__eq__):
    if not is_gap:
        sys.argv[1:] = words
        main()
"""


@pytest.fixture
def extended(installation, tmp_path):
    """A script's own folder comes first on the path, so this one runs the copy."""
    copy = tmp_path / "checkout"
    for folder in ("annotate", "static", "templates"):
        shutil.copytree(REPOSITORY / folder, copy / folder)
    for name, content in LISTING.findall((REPOSITORY / "docs" / "contributing.md").read_text()):
        assert re.match(r"annotate/kinds/(urgency|supplies_wanted)/", name)
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_text(content)
    (copy / "crisismark").write_text(PROGRAM)
    return replace(installation, program=[sys.executable, str(copy / "crisismark")])


def run(installation, *commands):
    return installation.run(*" ; ".join(commands).split()).stdout.splitlines()


def write_posts(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "urgency"), *rows])


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_the_guides_kinds_are_imported_labelled_reviewed_and_exported(extended, new_page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labelled = [(words.format(town), level) for level, words in WORDS.items() for town in TOWNS]
    write_posts(tmp_path / "posts.csv", [*labelled, ("Trapped <b>upstairs</b>", "")])
    write_posts(tmp_path / "test.csv", [(words.format("Kochi"), level) for level, words in WORDS.items()])
    *_, token = run(
        extended,
        "create_project calls --kind urgency",
        "configure calls --set audit_share=0 --set overlap=2 --set max_overlap=2",
        "import_posts calls posts.csv",
        "create_token colleague --annotator calls",
    )
    with extended.serving() as server:
        page, project = new_page(), f"{server.url}/projects/calls"
        page.goto(server.sign_in)
        page.goto(f"{project}/label/")
        editor.wait_for_post(page, "Trapped <b>upstairs</b>")
        expect(page.locator("#editor .suggested .name")).to_have_text("At once", timeout=MODEL_PATIENCE)
        expect(page.locator("#editor .urgency")).to_have_css("display", "grid")
        editor.accept(page)

        def send(route, **content):
            headers = {"Authorization": f"Token {token}"}
            return page.request.post(f"{server.url}/api/v1/projects/calls/{route}/", data=content, headers=headers)

        item = send("next").json()["items"][0]["id"]
        assert "one of: never, soon, now" in send("answers", key="a", item=item, answer={"urgency": "ever"}).text()
        assert send("answers", key="b", item=item, answer={"urgency": "soon"}).ok

        page.goto(f"{project}/review/{item}/")
        sides = page.locator("#choosing .post-text")
        expect(sides).to_have_text(["Trapped <b>upstairs</b>At once", "Trapped <b>upstairs</b>Within days"])
        expect(sides.locator("meter").first).to_have_attribute("value", "2")
        page.locator("[data-edit='']").click()
        expect(page.locator("#editing .passage")).to_be_visible()
        editor.press(page, "3")
        editor.press_to_leave(page, "Enter")

        for path in ("", "posts/", "agreement/", "export/", "evaluation/", "stopping/", "settings/labels/"):
            assert page.request.get(f"{project}/{path}").ok, path
        assert page.request.get(f"{server.url}/api/v1/schema/").ok

    Path("needs.conll").write_text(TAGGED)
    formats = ("jsonl", "csv", "geojson", "label-studio", "huggingface", "answers")
    agreement, evaluation, simulation, *_ = run(
        extended,
        "agreement calls --json",
        "evaluate calls test.csv --json",
        "simulate --kind urgency --pool posts.csv --test test.csv --budget 24 --json",
        "predict calls test.csv --output predicted.jsonl",
        "find_wrong_labels calls",
        "release calls v1",
        *(f"export_dataset calls --format {name} --output export.{name}" for name in formats),
        "create_project needs --kind supplies_wanted",
        "import_posts needs needs.conll",
        "export_dataset needs --format conll --output again.conll",
        "train needs",
        "predict needs needs.conll --output spans.jsonl",
    )
    assert [json.loads(agreement)[name] for name in ("shared_items", "identical")] == [1, 0]
    assert json.loads(evaluation)["overall"]["scores"]["Accuracy"] == 1
    assert json.loads(simulation)["curve"][-1] == {"labels": 24, "score": 1}
    assert [line["urgency"] for line in read_lines("predicted.jsonl")] == list(WORDS)
    exported = [(line["text"], line["urgency"]) for line in read_lines("export.jsonl")]
    assert exported == [*labelled, ("Trapped <b>upstairs</b>", "now")]

    assert Path("again.conll").read_text() == TAGGED
    (line,) = read_lines("spans.jsonl")
    assert {span["text"] for span in line["location_mentions"]} == {"drinking water", "tents"}
