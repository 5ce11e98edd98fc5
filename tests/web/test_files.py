import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotate.actions import import_undoing
from annotate.actions.importing import JOB
from annotate.actions.projects import create_project
from annotate.models import Event, Import, Post, Role
from annotate.queries.access import OPERATOR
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
    expect(page.get_by_text("1 nested or overlapping span dropped: IDRISI BILOU")).to_be_visible()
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


def test_a_lead_chooses_columns_downloads_rejected_rows_and_undoes(visit, tmp_path):
    project = create_project(OPERATOR, "floods", "categories")
    page = visit(join(project, "lead", Role.LEAD), IMPORT)
    content = f"Ref;SMS {MARKUP};Verdict\n1;Boil water, ask @desk;caution_and_advice\n2;;\n"
    page.get_by_label("File", exact=True).set_input_files(saved(tmp_path, content))
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("alert")).to_contain_text("no text column")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    expect(page.locator(".sample")).to_contain_text("ask @0000")
    for part, name in {"Text": f"SMS {MARKUP}", "Post id": "Ref", "Label": "Verdict"}.items():
        page.wait_for_load_state()
        with page.expect_navigation():
            page.get_by_label(part, exact=True).select_option(label=name)
    expect(page.get_by_label("Label", exact=True)).to_be_focused()
    assert page.locator("main img").count() == 0

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("button", name="Cancel the import")).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-live", "on")
    run_jobs(JOB)
    expect(page.locator("#decisions")).to_have_text("1")
    assert Post.objects.get().external_id == "1"
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the rejected rows").click()
    assert "3,Its text is empty.,2" in download.value.path().read_text()

    page.get_by_text("Undo this import").click()
    page.get_by_role("button", name="Delete what it added").click()
    expect(page.locator("#state")).to_have_text("Undoing")
    expect(page.locator("body")).to_have_attribute("data-live", "on")
    run_jobs(import_undoing.JOB)
    expect(page.locator("#state")).to_have_text("Undone")
    assert Post.objects.count() == 0


def test_an_upload_without_its_text_column_cannot_be_confirmed(lead):
    address = upload(lead, b"ref,words\n1,Flood").url
    assert lead.post(f"{address}confirm/").status_code == 400
    assert lead.post(f"{address}columns/", {"encoding": "none"}).status_code == 400


def test_cancelling_before_a_worker_starts_adds_nothing(lead, uploads):
    address = upload(lead, b"text\nFlood").url
    lead.post(f"{address}confirm/")
    lead.post(f"{address}cancel/")
    run_jobs(JOB)
    assert ("It was cancelled" in lead.get(address).text, Post.objects.count(), uploads()) == (True, 0, [])


def test_the_preview_of_timelines_shows_no_handle_id_or_position(db):
    lead = client_of(join(create_project(OPERATOR, "floods", "evacuation"), "lead", Role.LEAD))
    content = b"id,user,time,lat,lon,text\n987654,harbour_desk,1351512000,40.71234,-74,harbour_desk is leaving\n"
    page = lead.get(upload(lead, content).url).text
    assert "is leaving" in page
    assert not any(secret in page for secret in ("987654", "harbour_desk", "71234"))


def test_the_label_column_can_be_named_on_upload_where_labels_come_from_one(db):
    lead = client_of(join(create_project(OPERATOR, "floods", "categories"), "lead", Role.LEAD))
    assert 'name="label_column"' in lead.get(IMPORT).text
    preview = lead.get(upload(lead, b"text,verdict\nGo,caution_and_advice", label_column="Verdict").url)
    assert preview.context["labelled"] == 1
