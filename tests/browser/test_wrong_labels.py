from playwright.sync_api import expect

from annotate.models import Decision, Role
from annotate.queries.suspects import doubted
from tests.browser.editor import press_to_leave
from tests.scenes import join, marks, run_jobs
from tests.scrutiny import flawed_project


def test_a_reviewer_searches_then_takes_one_proposal_and_confirms_one_decision_by_a_key_each(visit):
    project, _ = flawed_project()
    page = visit(join(project, "reviewer", Role.REVIEWER), "/projects/floods/review/?queue=doubted")
    press_to_leave(page, "l")
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    run_jobs("scrutinise")
    first, second, *rest = doubted(project)
    expect(page.locator(".listing > li")).to_have_count(2 + len(rest), timeout=20_000)
    press_to_leave(page, "Enter")
    expect(page.locator("#doubts")).to_contain_text("It may be wrong")
    press_to_leave(page, "2")
    press_to_leave(page, "1")
    assert Decision.objects.get(item=first).answer == marks(first.post.text, "Derna")
    assert Decision.objects.get(item=second).answer == second.suspect.answer
    assert list(doubted(project)) == rest


def test_a_lead_ticks_an_event_and_follows_a_figure_to_its_example(visit):
    project, wrong = flawed_project()
    page = visit(join(project, "lead", Role.LEAD), "/projects/floods/evaluation/")
    page.get_by_label("Test on").check()
    page.get_by_role("button", name="Train and test").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    run_jobs("evaluate")
    page.locator("#by-event a[href$=too_short]").click()
    expect(page.locator(".listing > li")).to_contain_text([f"Post {wrong['edges'].post.external_id}"])
