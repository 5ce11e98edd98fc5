"""Which audit answers count, and what they are a sample of."""

import pytest

from annotate.actions.projects import configure
from annotate.models import TunedModel
from annotate.queries.access import OPERATOR
from annotate.queries.audit import audit_of, sample_of
from tests.files import jsonl, load, row
from tests.linking import PIN, add_named, link, links_project
from tests.scenes import add_posts, join, marks
from tests.silver import NOTHING, answer, audit, houston, texts


@pytest.fixture
def member(project):
    add_posts(project, *texts(30))
    return join(project, "ann")


def decide_by_file(project, folder, count):
    fresh = project.items.filter(state="fresh")[:count]
    load(project, folder, jsonl(*(row(item.post.external_id, item.post.text, "Houston") for item in fresh)))
    project.refresh_from_db()


def test_posts_that_arrive_after_the_draws_are_covered_only_by_later_draws(project, member):
    audit(member, 5)
    add_posts(project, *texts(100, first=30))
    sample = sample_of(project)
    assert (len(sample.audit), sample.pool.count(), sample.uncovered) == (5, 25, 100)
    later = audit(member, 10)
    sample = sample_of(project)
    assert {one.item for one in sample.audit} == {item.pk for item in later}
    assert (sample.uncounted, sample.pool.count(), sample.uncovered) == (5, 115, 0)


def test_items_that_left_the_pool_by_choice_are_counted_and_those_from_the_queue_are_not(project, member, tmp_path):
    decide_by_file(project, tmp_path, 1)
    audit(member, 5)
    answer(member, 3)
    decide_by_file(project, tmp_path, 2)
    assert sample_of(project).taken == 2


def test_draws_from_before_most_of_the_pool_was_taken_are_set_aside(project, member, tmp_path):
    audit(member, 4)
    decide_by_file(project, tmp_path, 15)
    audit(member, 3)
    sample = sample_of(project)
    assert (len(sample.audit), sample.uncounted, sample.taken) == (3, 4, 0)


def test_an_item_that_chose_a_model_or_whose_copy_was_learned_does_not_count(project, member, tmp_path):
    chooser, copied, clean = audit(member, 3)
    TunedModel.objects.create(project=project, number=1, name="one", decided=0).chosen_by.add(chooser)
    load(project, tmp_path, jsonl(row(999, f"RT @someone: {copied.post.text}", "Houston")))
    assert [one.item for one in audit_of(project)] == [clean.pk]


def test_what_people_skip_or_dispute_counts_against_the_model(project, member):
    configure(OPERATOR, project, overlap=2, max_overlap=2)
    (disputed,) = audit(member, 1)
    answer(join(project, "bob"), 1, lambda item: NOTHING)
    (skipped,), (waiting,) = audit(member, 1, lambda item: None), audit(member, 1)
    found = {one.item: one for one in audit_of(project)}
    confirmed = [found[item.pk].confirms(project.kind, houston(item)) for item in (disputed, skipped, waiting)]
    assert confirmed == [False, False, True]


def test_a_wrong_type_is_right_on_spans_alone(project, member):
    (item,) = audit(member, 1)
    (one,), mistyped = audit_of(project), marks(item.post.text, "Houston", type="STAT")
    assert not one.confirms(project.kind, mistyped)
    assert one.confirms(project.kind, mistyped, loose=True)


def test_a_place_that_the_audit_answer_itself_added_confirms_nothing(db):
    project = links_project()
    for text, name in (("Boats in Quolmwick", "Quolmwick"), ("Food in Zelbrath", "Zelbrath")):
        add_named(project, text, names=(name,))
    audit(join(project, "ann"), 2, lambda item: link(item, PIN) if "Zelbrath" in item.post.text else link(item))
    assert [len(one.answers) for one in audit_of(project)] == [1, 0]
