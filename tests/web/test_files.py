import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotate.actions.importing import JOB
from annotate.models import Event, Import, Post, Role
from tests.files import jsonl, load, row, saved
from tests.scenes import client_of, join, make_project, run_jobs

IMPORT = "/projects/floods/import/"
MARKUP = "<img src=x>"


@pytest.fixture
def lead(project):
    return client_of(join(project, "lead", Role.LEAD))


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: list(settings.MEDIA_ROOT.glob("uploads/*"))


def upload(client, content, **fields):
    return client.post(IMPORT, {"file": SimpleUploadedFile("posts.csv", content), **fields})


def test_a_lead_uploads_previews_reads_the_report_and_downloads(visit, tmp_path, uploads):
    project = make_project()
    rows = [row(1, f"{MARKUP} Tulsa County Jail", "Tulsa County Jail", "Tulsa County"), row(2, "Ask @desk")]
    page = visit(join(project, "lead", Role.LEAD), IMPORT)
    page.get_by_label("File", exact=True).set_input_files(saved(tmp_path, jsonl(rows[0], MARKUP, rows[1])))
    page.get_by_label("Event").fill(MARKUP)
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.locator(".post-text").first).to_contain_text(MARKUP)
    assert (Post.objects.count(), Event.objects.count()) == (0, 0)

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("No worker is running")).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-live", "on")
    run_jobs(JOB)
    expect(page.locator("#state")).to_have_text("Done")
    expect(page.locator("#added")).to_have_text("2")
    expect(page.get_by_role("row", name="2 Rejected")).to_contain_text(MARKUP)
    assert (page.locator("main img").count(), uploads()) == (0, [])

    page.get_by_role("main").get_by_role("link", name="Export").click()
    expect(page.get_by_text("1 nested or overlapping span dropped")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "floods.jsonl"
    assert [json.loads(line) for line in download.value.path().read_text().splitlines()] == [
        rows[0],
        row(2, "Ask @0000"),
    ]


def test_an_unusable_upload_is_refused_on_the_form_and_not_kept(lead, uploads):
    assert "could have the day or the month first" in upload(lead, b"text,date\nFlood,01/02/2024").text
    assert (Import.objects.count(), uploads()) == (0, [])
    assert "1 Feb 2024" in lead.get(upload(lead, b"text,date\nFlood,01/02/2024", date_order="dmy").url).text


def test_discarding_deletes_the_upload(lead, uploads):
    address = upload(lead, b"text\nFlood").url
    assert len(uploads()) == 1
    lead.post(f"{address}discard/")
    assert (lead.get(address).status_code, uploads()) == (404, [])


def test_confirming_twice_imports_once_and_the_report_stays(lead):
    address = upload(lead, b"text\nFlood").url
    for _ in range(2):
        lead.post(f"{address}confirm/")
        run_jobs(JOB)
    assert list(Import.objects.values_list("state", "rows", "added")) == [("done", 1, 1)]
    assert lead.post(f"{address}discard/").status_code == 400
    assert address in lead.get(IMPORT).text


def test_a_download_is_identified_only_when_asked(lead, project, tmp_path):
    load(project, tmp_path, "id,text,user\n1,Ask @desk,77\n")
    for query, post in {"": {"text": "Ask @0000"}, "&identified=on": {"text": "Ask @desk", "user_id": "77"}}.items():
        response = lead.get(f"/projects/floods/export/download/?format=idrisi-jsonl&unlabelled=on{query}")
        assert json.loads(response.getvalue()) == {"tweet_id": "1", **post}


@pytest.mark.parametrize("path", ["import/", "import/1/", "export/", "export/losses/", "export/download/"])
def test_only_a_lead_opens_these_pages(project, path):
    assert client_of(join(project, "rev", Role.REVIEWER)).get(f"/projects/floods/{path}").status_code == 403


def test_another_projects_report_is_not_found(lead, tmp_path):
    report = load(make_project("other"), tmp_path, "text\nFlood")
    assert lead.get(f"{IMPORT}{report.pk}/").status_code == 404
