from zipfile import ZipFile

from playwright.sync_api import expect

from annotate.models import Role
from annotate.queries.tuning import JOB, past_projects, serving_model, tuning_of
from annotate.tasks import tune_encoder
from tests.scenes import client_of, join, make_project, run_jobs
from tests.tuning import carry_out_here, decide, rows, tiny_base, tiny_project


def test_a_lead_learns_from_a_past_project_cancels_resumes_downloads_and_rolls_back(visit, monkeypatch):
    monkeypatch.setattr(tune_encoder, "carry_out", carry_out_here)
    project, past = tiny_project("derna"), decide(tiny_project("kerala"), rows(150))
    make_project("private")
    join(past, "lead", Role.LEAD)
    page = visit(join(project, "lead", Role.LEAD), "/projects/derna/models/")
    page.get_by_role("button", name="Fine-tune now").click()
    expect(page.get_by_text("too few decisions")).to_be_visible()
    expect(page.get_by_label("private")).to_have_count(0)

    page.get_by_label("kerala").check()
    page.get_by_label("Fine-tune when there are enough").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("Fine-tune 1 is waiting")).to_be_visible()
    run_jobs(JOB)
    row = page.locator("#model-1")
    expect(row.get_by_text("Serving")).to_be_visible(timeout=20_000)
    row.locator("summary").click()
    expect(row).to_contain_text(f"kerala, kerala: {serving_model(project).examples}")
    with page.expect_download() as download:
        row.get_by_role("link", name="Download").click()
    assert {"README.md", "config.json", "model.safetensors"} <= set(ZipFile(download.value.path()).namelist())

    page.locator("#model-0").get_by_role("button", name="Serve this").click()
    expect(page.locator("#model-0").get_by_text("Serving")).to_be_visible()
    assert serving_model(project) is None


def test_a_lead_cannot_name_a_base_or_tick_a_project_that_they_may_not_read(db):
    project, private = tiny_project("derna"), make_project("private")
    join(private, "lead", Role.REVIEWER)
    client = client_of(join(project, "lead", Role.LEAD))
    assert "Select a valid choice" in client.post("/projects/derna/models/", {"past": [private.pk]}, "multipart").text
    assert client.post("/projects/derna/models/", {"base": "/etc"}, "multipart").status_code == 302
    assert (past_projects(project), tuning_of(project).base) == ([], tiny_base())
