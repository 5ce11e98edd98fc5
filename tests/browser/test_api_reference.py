from annotate.api.urls import operations
from tests.scenes import join


def test_the_account_page_leads_to_a_reference_of_every_operation(visit, project):
    page = visit(join(project, "ana"), "/account/")
    page.get_by_role("link", name="API reference").click()
    page.locator("#append_posts summary").click()
    assert page.locator("details").count() == len(operations)
    assert "most 1000" in page.locator("#append_posts").inner_text()
    page.locator("#append_posts").get_by_role("link", name="Import").click()
    assert page.locator(":target").inner_text() == "Import"
    broken = "[...document.querySelectorAll('a[href^=\"#\"]')].filter(a => !document.getElementById(a.hash.slice(1)))"
    assert page.evaluate(f"() => {broken}.map(a => a.hash)") == []
