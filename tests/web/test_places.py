import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotate.actions.importing import JOB
from annotate.actions.place_uploads import LOAD, REMOVE
from annotate.models import Job, PlaceSource, ProjectPlace, Role
from annotate.queries.gazetteer.search import Gazetteer
from tests.files import jsonl, link, linked_row, links_project, saved
from tests.scenes import client_of, join, make_project, run_jobs

PLACES = "/projects/links/places/"
MARKUP = "<img src=x>"
SHELTERS = f"name,lat,lon\nQozhaya shelter {MARKUP},34.28,35.95\nNowhere,{MARKUP},35\n"


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: list(settings.MEDIA_ROOT.glob("uploads/*"))


@pytest.fixture
def lead(db):
    return client_of(join(links_project(), "lead", Role.LEAD))


def upload(client, content, name="shelters.csv", **fields):
    return client.post(PLACES, {"file": SimpleUploadedFile(name, content), **fields})


def test_a_lead_loads_searches_and_removes_a_list(visit, uploads):
    Gazetteer()
    page = visit(join(links_project(), "lead", Role.LEAD), "/projects/links/")
    page.get_by_role("link", name="Data").click()
    page.get_by_role("link", name="Places").click()
    file = {"name": f"{MARKUP}.csv", "mimeType": "text/csv", "buffer": SHELTERS.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Upload and load").click()
    expect(page.get_by_text("No worker is running")).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-live", "on")
    run_jobs(LOAD)
    expect(page.locator("#uploads")).to_contain_text("1 added, 0 already there, 1 rejected")
    page.get_by_text("What was rejected").click()
    expect(page.get_by_role("row", name="is not a latitude")).to_contain_text(MARKUP)

    page.get_by_label("Try a search").fill("qozhaya shelter")
    expect(page.locator("#found tbody tr").first).to_contain_text(MARKUP)
    assert (page.locator("main img").count(), uploads()) == (0, [])

    page.get_by_text("Remove…").click()
    page.get_by_role("button", name="Remove for good").click()
    expect(page.locator("#sources")).to_contain_text("Removing")
    expect(page.locator("body")).to_have_attribute("data-live", "on")
    run_jobs(REMOVE)
    expect(page.locator("#sources tbody tr")).to_have_count(1)
    assert not ProjectPlace.objects.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"name\nQozhaya\n", "no columns of coordinates"), (b"\0\0\0\x0d\x0a\x09OSMHeader and no more", ".pbf file")],
)
def test_a_file_that_holds_no_places_is_explained_and_deleted(lead, uploads, settings, content, cause):
    upload(lead, content)
    run_jobs(LOAD)
    page = lead.get(PLACES, headers={"HX-Request": "true"}).text
    assert cause in page
    assert str(settings.MEDIA_ROOT) not in page
    assert (uploads(), Job.objects.get(name=LOAD).state, PlaceSource.objects.count()) == ([], "done", 0)


def test_an_encoding_can_be_named(lead):
    upload(lead, "name,lat,lon\nملجأ,34.28,35.95\n".encode("cp1256"), encoding="cp1256")
    run_jobs(LOAD)
    assert ProjectPlace.objects.get().snapshot["name"] == "ملجأ"


def test_a_source_is_removed_only_by_its_project_and_not_while_it_loads(lead):
    upload(lead, SHELTERS.encode())
    run_jobs(LOAD)
    remove = f"places/{PlaceSource.objects.get().pk}/remove/"
    other = client_of(join(links_project("other"), "other", Role.LEAD))
    assert other.post(f"/projects/other/{remove}").status_code == 404
    upload(lead, SHELTERS.encode())
    assert "still being loaded" in lead.post(f"/projects/links/{remove}").text


def test_a_kind_with_no_places_has_no_such_page(db):
    lead = client_of(join(make_project(), "lead", Role.LEAD))
    assert "/places/" not in lead.get("/projects/floods/").text
    assert lead.get("/projects/floods/places/").status_code == 400


def test_links_are_previewed_imported_and_downloaded_by_page(lead, tmp_path):
    text = "@desk_of_ana fire in Cairo"
    content = jsonl(linked_row(1, text, link(text, "Cairo"), link(text, "desk_of_ana", osm_json=None, osm_url=None)))
    with saved(tmp_path, content).open("rb") as file:
        report = lead.post("/projects/links/import/", {"file": file}).url
    preview = lead.get(report).text
    assert ("معهد الأورام" in preview, "to be linked" in preview, "desk_of_ana" in preview) == (True, True, False)
    lead.post(f"{report}confirm/")
    run_jobs(JOB)
    assert '<dd id="parts">2</dd>' in lead.get(report).text
    assert "IDRISI-D JSONL" in lead.get("/projects/links/export/").text
    download = lead.get("/projects/links/export/download/", {"format": "geojson"})
    assert download.headers["Content-Type"] == "application/geo+json"
    assert b'"coordinates":[31.23,30.03]' in download.getvalue()
