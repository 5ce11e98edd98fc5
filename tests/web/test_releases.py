from annotate.models import Post, Role
from tests.files import jsonl, load
from tests.releases import downloaded, released, rows
from tests.scenes import client_of, join, run_jobs


def test_a_lead_makes_compares_and_downloads_a_release_and_an_erasure_withdraws_it(visit, project, tmp_path):
    load(project, tmp_path, jsonl(*rows(range(10))))
    released(project, licence="CC BY 4.0")
    load(project, tmp_path, jsonl(*rows([10])))
    page = visit(join(project, "lead", Role.LEAD), "/projects/floods/export/")
    page.get_by_role("link", name="Releases").click()
    assert page.get_by_label("Licence").input_value() == "CC BY 4.0"
    page.get_by_label("Credits").fill("<b>The desk</b>")
    page.get_by_role("button", name="Make the release").click()
    page.get_by_text("Waiting for a worker").wait_for()
    run_jobs("release")
    page.get_by_role("link", name="v2").click()
    page.get_by_role("button", name="Compare").click()
    page.get_by_role("row", name="Added 10").wait_for()
    page.get_by_text("<b>The desk</b>").wait_for()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "floods-v2.zip"
    assert download.value.path().read_bytes() == downloaded(project.releases.get(name="v2"))

    page.get_by_role("link", name="All releases").click()
    page.get_by_role("link", name="Erase an author").click()
    page.get_by_label("Author").fill("poster10")
    page.get_by_role("button", name="Find the author").click()
    page.get_by_text("1 release will be withdrawn").wait_for()
    assert Post.objects.count() == 11
    page.get_by_role("button", name="Erase this author").click()
    page.get_by_text("Releases withdrawn: 1.").wait_for()
    assert [each.state for each in project.releases.order_by("pk")] == ["ready", "withdrawn"]


def test_only_the_ticked_events_are_erased_and_refusals_keep_the_form(project, tmp_path):
    for name in ("one", "other"):
        load(project, tmp_path, jsonl(*rows([1])), event_name=name)
    client, asked = client_of(join(project, "lead", Role.LEAD)), {"author": "poster1", "erase": "on"}
    assert "No event was ticked" in client.post("/projects/floods/export/erasure/", asked).text
    client.post("/projects/floods/export/erasure/", asked | {"event": project.events.get(name="one").pk})
    assert [post.event.name for post in Post.objects.all()] == ["other"]
    refused = client.post("/projects/floods/export/releases/", {"name": "a b", "seed": 0, "credits": "Typed"}).text
    assert "letters, digits" in refused
    assert "Typed" in refused
