from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import combinations
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.actions.adjudication import adjudicate
from annotate.actions.decisions import annotations_of
from annotate.actions.handing import next_items, release
from annotate.actions.locking import writing
from annotate.actions.people import set_excluded
from annotate.actions.tallies import retally, retally_many
from annotate.models import Annotation, Contribution, Hold, Reason, Role, Tally
from annotate.models.tallies import Facet
from annotate.queries.access import OPERATOR
from annotate.queries.agreement import Slices
from annotate.queries.names import usual_labels
from annotate.queries.review import stamp
from benchmarks.simulated_team import fill
from tests.scenes import add_posts, answer_next, join, make_project, marks, run_jobs, send
from tests.teams import answered, figures

pytestmark = pytest.mark.django_db
TEXT = "From New York City to Derna and Tyre"


@pytest.fixture
def team(project):
    return [join(project, name) for name in "abc"]


def stored(project):
    tallies = Tally.objects.filter(project=project).values_list("scope", "items", "counts", "concern")
    return sorted(tallies), sorted(Contribution.objects.values_list("item", "scope", "counts", "concern"))


def random_answer(random):
    names = random.sample(["New York", "New York City", "Derna", "Tyre"], random.randint(0, 3))
    return marks(TEXT, *[(name, random.choice(["CITY", "CITY", "STAT", "ISL"])) for name in names])


@pytest.mark.parametrize("seed", range(3))
def test_tallies_equal_a_recount_after_any_history(seed):
    random = Random(seed)
    project = make_project(overlap=2, max_overlap=4, audit_share=0.3)
    team, lead = [join(project, name) for name in "abcd"], join(project, "lead", Role.LEAD)
    for item in add_posts(project, *[TEXT] * 8, event="One") + add_posts(project, *[TEXT] * 8, event="Two"):
        item.suggestion, item.repeat = random.choice([None, random_answer(random)]), False
        item.save()
    for _ in range(90):
        member, roll = random.choice(team), random.random()
        answer = random_answer(random) if random.random() < 0.85 else None
        earlier = list(member.annotations.order_by("pk"))
        if roll < 0.45:
            for hold in next_items(member).holds:
                send(member, hold.item, answer)
        elif roll < 0.55 and next_items(member).holds:
            with writing(project) as locked:
                release(locked, member.holds.all())
        elif roll < 0.65 and (late := Hold.objects.filter(expires_at=None).order_by("pk").first()):
            send(late.member, late.item, answer)
        elif roll < 0.85 and earlier:
            edited = random.choice(earlier)
            edited.created_at -= timedelta(days=random.randrange(2))
            edited.save()
            send(member, edited.item, answer)
        elif roll < 0.9 and earlier:
            item = random.choice(earlier).item
            adjudicate(lead.user, item, random_answer(random), stamp(item))
        else:
            set_excluded(OPERATOR, team[0], not team[0].excluded)
            run_jobs("resettle")

    running = stored(project)
    items = {item: annotations_of(item) for item in project.items.all()}
    opinions = [[each.answer for each in given if each.is_opinion] for given in items.values()]
    compared = [project.kind.compare(*pair) for answers in opinions for pair in combinations(answers, 2)]
    exact, units = sum(each.exact for each in compared), sum(each.units for each in compared)
    assert units > 10
    assert figures(project)["span_f1"].value == pytest.approx(exact / units)
    Tally.objects.all().delete()
    Contribution.objects.all().delete()
    retally_many(project, items)
    assert stored(project) == running


def test_a_longer_span_scores_nothing_exactly_and_fully_by_overlap():
    project = make_project(overlap=2)
    add_posts(project, TEXT)
    answer_next(join(project, "a"), "New York City")
    answer_next(join(project, "b"), "New York")
    found = figures(project)
    assert [(found[name].value, found[name].n) for name in ("span_f1", "overlap_f1")] == [(0, 1), (1, 1)]
    assert (found["observed"].value, found["observed"].n) == (None, 0)


def test_excluding_everyone_leaves_nothing_and_undoing_it_restores_everything(project, team):
    answered(project, TEXT, dict(zip(team, (["Derna"], [("Derna", "STAT")], ["Tyre"]), strict=True)))
    before = stored(project)
    for excluded, expected in ((True, ([], [])), (False, before)):
        for member in team:
            set_excluded(OPERATOR, member, excluded)
        run_jobs("resettle")
        assert stored(project) == expected


def test_extra_answers_count_and_skips_and_gold_questions_do_not(project, team):
    same = {member: ["Derna"] for member in team}
    answered(project, TEXT, same, reason=Reason.GOLD)
    answered(project, TEXT, same, answer=None)
    assert not Tally.objects.exists()
    answered(project, TEXT, same, extra=True)
    assert figures(project)["span_f1"].n == 1


def test_a_pair_is_blind_only_if_neither_saw_a_suggestion(project, team):
    item = answered(project, TEXT, dict(zip(team, (["Derna"], ["Tyre"], ["Derna"]), strict=True)))
    Annotation.objects.filter(member=team[2]).update(suggestion={"spans": []})
    retally(project, item, annotations_of(item))
    assert [figures(project, f"sight:{how}")["span_f1"].value for how in ("blind", "suggested")] == [0, 0.5]


def test_each_person_pair_and_event_has_its_own_figures(project, team):
    a, b, c = team
    one = answered(project, TEXT, {a: ["Derna"], b: ["Derna"], c: ["Tyre"]}, event="One").post.event_id
    two = answered(project, TEXT, {b: ["Tyre"], c: ["Tyre"]}, event="Two").post.event_id
    expected = {
        f"pair:{a.pk}:{b.pk}": 1,
        f"pair:{b.pk}:{c.pk}": 1 / 2,
        f"person:{a.pk}": 1 / 2,
        f"person:{c.pk}": 1 / 3,
        f"event:{one}": 1 / 3,
        f"event:{two}": 1,
    }
    assert {scope: figures(project, scope)["span_f1"].value for scope in expected} == pytest.approx(expected)


def test_lists_begin_with_the_latest_day_and_the_most_surely_low_pair(project, team):
    a, b, c = team
    for day, other, names in [(9, b, ["Tyre"]), *[(10, c, ["Tyre", "Derna", "New York"])] * 12, (8, c, [])]:
        answered(project, TEXT, {a: ["Derna"], other: names}, created_at=datetime(2030, 5, day, tzinfo=UTC))
    slices = Slices(project)
    assert [day.title for day in slices.read(slices.ranked(Facet.DAY))] == ["10 May 2030", "9 May 2030", "8 May 2030"]
    assert [pair.title for pair in slices.read(slices.ranked(Facet.PAIR))] == ["a and c", "a and b"]


def test_a_persons_kappa_keeps_them_on_one_side_of_the_table(project, team):
    a, b, c = team
    for other, label in ((a, "CITY"), (c, "CITY"), (a, "STAT"), (c, "STAT")):
        answered(project, TEXT, {b: ["Derna"], other: [("Derna", label)]})
    assert figures(project, f"person:{b.pk}")["cohen"].value == pytest.approx(0)


def test_the_model_is_judged_on_decided_audit_items_only():
    project = make_project(audit_share=1)
    member, lead = join(project, "a"), join(project, "lead", Role.LEAD)
    add_posts(project, TEXT)
    project.items.update(suggestion=marks(TEXT, "Derna", "Tyre"))
    item = answer_next(member, "Derna").item
    assert figures(project, "audit")["span_f1"].value == pytest.approx(2 / 3)
    item.refresh_from_db()
    adjudicate(lead.user, item, marks(TEXT, "Derna", "Tyre"), stamp(item))
    assert figures(project, "audit")["identical"].value == 1

    picked = answered(project, TEXT, {member: ["Derna"]})
    picked.suggestion = marks(TEXT, "Tyre")
    retally(project, picked, annotations_of(picked))
    assert figures(project, "audit")["identical"].n == 1


def test_a_names_usual_labels_are_counted_within_its_event(project, team):
    a, b, _ = team
    item = answered(project, "#Derna", {a: ["#Derna"], b: [("Derna", "DIST")]}, event="One")
    answered(project, "DERNA", {a: ["DERNA"]}, event="One")
    answered(project, "Derna", {a: [("Derna", "ISL")]}, event="Two")
    event = item.post.event_id
    assert usual_labels(project, event, "derna") == {"CITY": 2, "DIST": 1}
    assert usual_labels(project, event, "derna", apart_from=item) == {"CITY": 1}
    assert usual_labels(project, event, "tyre") == {}


def test_retallying_takes_a_few_queries_and_one_when_nothing_changed(project):
    fill(project, 90, 5, Random(0))
    item = project.items.select_related("post").last()
    annotations = annotations_of(item)
    annotations[0].answer = marks(item.post.text, "Water")
    for most in (6, 1):
        with CaptureQueriesContext(connection) as queries:
            retally(project, item, annotations)
        assert 0 < len(queries) <= most, Counter(query["sql"][:40] for query in queries)
