"""Silver in the queue, and that nothing takes it for gold."""

import pytest

from annotate.actions.adjudication import adjudicate
from annotate.actions.handing import next_items
from annotate.actions.labels import set_labels
from annotate.actions.projects import configure
from annotate.actions.publishing import ask_again
from annotate.actions.silver import ask_for_silver, collect_audit, withdraw_silver
from annotate.actions.trust import draw_gold
from annotate.errors import Forbidden, Refused
from annotate.models import Reason, Role, Silver
from annotate.queries.access import OPERATOR
from annotate.queries.agreement import Slices
from annotate.queries.curriculum import material_for
from annotate.queries.dashboard import summarise
from annotate.queries.examples import labels_since
from annotate.queries.review import stamp
from annotate.queries.silver import silver_count, silver_of, standing_certificate
from tests.files import exported, load, row
from tests.files import jsonl as lines
from tests.linking import links_project
from tests.scenes import add_posts, join, run_jobs
from tests.silver import NOTHING, answer, audit, make_silver, texts


@pytest.fixture
def items(project):
    """The first three of four are silver."""
    made = add_posts(project, *texts(4))
    make_silver(project, made[:3])
    return made


def test_silver_leaves_the_queue_and_an_annotator_is_told_why(project, items):
    member = join(project, "ann")
    assert answer(member, 1) == [items[3]]
    configure(OPERATOR, project, audit_share=1)
    hand = next_items(member)
    assert not hand.holds
    assert "as silver" in hand.waiting


def test_withdrawn_silver_is_handed_out_again(project, items):
    assert withdraw_silver(OPERATOR, project) == 3
    assert not Silver.objects.exists()
    assert standing_certificate(project) is None
    assert answer(join(project, "ann"), 4) == items


def test_a_collected_audit_is_blind_draws_on_silver_and_ends_by_itself(project, items):
    member = join(project, "ann")
    assert collect_audit(OPERATOR, project, 99) == 4
    collect_audit(OPERATOR, project, 2)
    holds = next_items(member, 2).holds
    assert [(hold.reason, hold.suggestion) for hold in holds] == [(Reason.AUDIT, None)] * 2
    assert silver_count(project) < 3
    project.refresh_from_db()
    assert project.audit_wanted == 0


def test_silver_gives_way_to_a_reviewer_and_to_a_file(project, items, tmp_path):
    adjudicate(join(project, "rev", Role.REVIEWER).user, items[0], NOTHING, stamp(items[0]))
    load(project, tmp_path, lines(row(2, items[1].post.text, "Houston")))
    assert [one.item for one in silver_of(project)] == [items[2]]
    assert silver_count(project) == 1


def test_silver_is_not_decided_learned_exported_agreed_on_or_made_a_quiz_key(project, items):
    project.refresh_from_db()
    summary = summarise(Slices(project))
    assert (project.decided_count, summary.annotations, summary.outlook.answers_left) == (0, 0, 1)
    assert not list(labels_since(project, 0))
    assert not material_for(project).taught
    assert not exported(project)
    assert draw_gold(OPERATOR, project, 3) == 0


def test_silver_mentions_feed_no_links_project(project, items):
    fed = links_project(feed=project)
    answer(join(project, "ann"), 1)
    run_jobs("feed")
    assert [item.post for item in fed.items.all()] == [items[3].post]


def test_silver_goes_when_its_question_changes_or_a_label_is_removed(project, items):
    ask_again(project, [items[0].pk])
    assert silver_count(project) == 2
    set_labels(OPERATOR, project, [label for label in project.labels if label["code"] != "CITY"])
    assert silver_count(project) == 0


@pytest.mark.parametrize("precision", [0.2, 1, float("nan")])
def test_a_precision_that_cannot_be_meant_is_refused(project, items, precision):
    with pytest.raises(Refused, match="Name a precision"):
        ask_for_silver(OPERATOR, project, precision)


def test_only_a_lead_asks_for_silver_and_only_while_items_are_left(project, items):
    member = join(project, "rev", Role.REVIEWER)
    with pytest.raises(Forbidden):
        ask_for_silver(member.user, project, 0.9)
    audit(member, 4)
    with pytest.raises(Refused, match="No post is left"):
        ask_for_silver(OPERATOR, project, 0.9)
