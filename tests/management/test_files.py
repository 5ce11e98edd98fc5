import json
from io import StringIO

from django.core.management import call_command

from tests.files import jsonl, row, saved


def test_the_commands_import_report_and_export_with_no_server(installation, tmp_path):
    nested = row(1, "Tulsa County Jail", "Tulsa County Jail", "Tulsa County")
    path, output = saved(tmp_path, jsonl(nested, "{oops")), tmp_path / "out"
    installation.run("create_project", "jail", "--kind", "mentions")
    report = installation.run("import_posts", "jail", path, "--event", "Tulsa").stdout
    assert "1 post added to Tulsa, 1 decision, 1 rejected row" in report
    assert "line 2, rejected: It is not valid JSON" in report

    piped = installation.run("export_dataset", "jail", "--format", "idrisi-jsonl", "--output", "/dev/stdout")
    assert json.loads(piped.stdout) == nested
    said = installation.run("export_dataset", "jail", "--format", "idrisi-bilou", "--output", output).stdout
    assert "1 nested or overlapping span dropped" in said
    assert output.read_text() == "Tulsa B-CITY\nCounty I-CITY\nJail L-CITY\n\n"

    refused = installation.run("import_posts", "jail", saved(tmp_path, "id,text\n"), check=False)
    assert (refused.returncode, refused.stderr) == (1, f"{path}: The file holds no posts.\n")


def test_columns_are_previewed_and_chosen_and_an_import_is_listed_and_undone(project, tmp_path):
    def run(*arguments):
        call_command(*arguments, stdout=(said := StringIO()))
        return said.getvalue()

    chosen = ["import_posts", "floods", saved(tmp_path, "ref,words\n7,Ask @desk\n8,\n"), "--text-column", "Words"]
    assert "Text: words\n  Post id: ref\n  7 | - | - | - | Ask @0000" in run(*chosen, "--id-column", "ref", "--preview")
    assert "Nothing has been imported" in run("imports", "floods")
    assert "1 post added" in run(*chosen)
    number = run("imports", "floods").split()[0]
    run("imports", "floods", "--rejected", number, "--output", tmp_path / "rejected.csv")
    assert "Its text is empty" in (tmp_path / "rejected.csv").read_text()
    assert "undone" in run("imports", "floods", "--undo", number)
    assert not project.items.exists()


def test_list_posts_masks_an_id_that_names_an_account(project, tmp_path):
    post = {"id": "at://did:plc:abc123/app.bsky.feed.post/3k", "text": "Water is rising"}
    call_command("import_posts", "floods", saved(tmp_path, jsonl(post)), stdout=StringIO())
    call_command("list_posts", "floods", stdout=(said := StringIO()))
    listed = json.loads(said.getvalue())["id"]
    assert listed.endswith("/3k")
    assert "abc123" not in listed
