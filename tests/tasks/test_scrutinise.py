import json
from io import StringIO

import pytest
from django.core.management import call_command

from annotate.actions.adjudication import adjudicate, reopen
from annotate.actions.erasure import erase_author
from annotate.actions.scrutiny import ask_for_evaluation, ask_for_search
from annotate.errors import Forbidden, Refused
from annotate.models import Decision, Item, Post, Role, TunedModel
from annotate.queries.access import OPERATOR
from annotate.queries.review import next_in, stamp
from annotate.queries.suspects import doubted, reasons_of
from annotate.tasks import scrutinise
from learning.mentions.tagger import MentionLearner
from tests import linking, timelines
from tests.categories import LOSS, RESCUE, categories_project, labels
from tests.grading import add_sent, relevance_project
from tests.scenes import add_posts, client_of, join, make_project, marks, run_jobs
from tests.scrutiny import MISTAKES, decide, filler, flawed_project, search

pytestmark = pytest.mark.django_db


def take_proposal(item):
    answer = item.project.kind.requote(item.suspect.proposal, item.project.shown(item.post.text))
    adjudicate(OPERATOR, item, answer, stamp(item))
    assert item not in doubted(item.project)


def test_each_sort_of_mistake_comes_first_with_its_reason_and_its_fix():
    project, wrong = flawed_project()
    found = search(project)
    assert set(found[:4]) == set(wrong.values())
    reasons = {name: reasons_of(project, found[found.index(item)])[0] for name, item in wrong.items()}
    assert reasons["dropped"].startswith("“Derna” is not marked.")
    assert "It is marked 22 of 22 other times in the event" in reasons["dropped"]
    assert reasons["added"].startswith("“Help” is marked.")
    assert reasons["edges"].startswith("The model marks “Derna”, and the decision “in Derna”.")
    assert "marked as City/town 21 of 21 other times" in reasons["type"]
    for item in found[:4]:
        take_proposal(item)
        assert Decision.objects.get(item=item).answer == marks(item.post.text, "Derna")


def test_a_confirmed_decision_leaves_for_good_unless_it_is_reopened():
    project, wrong = flawed_project()
    search(project)
    item, reviewer = Item.objects.get(pk=wrong["type"].pk), join(project, "reviewer", Role.REVIEWER)
    adjudicate(reviewer.user, item, MISTAKES["type"](item.post.text), stamp(item))
    assert item not in doubted(project)
    assert item not in search(project)
    reopen(reviewer.user, item, stamp(item))
    assert item in doubted(project)


def test_a_decision_that_changes_by_any_way_leaves_the_queue():
    project, wrong = flawed_project()
    search(project)
    decide(wrong["dropped"], marks(wrong["dropped"].post.text, "Derna"))
    assert wrong["dropped"] not in doubted(project)


def test_the_queue_is_walked_by_rank_and_shows_no_handle():
    project, _ = flawed_project()
    (item,) = add_posts(project, f"@mayor_amal says {filler(99)} in Derna")
    decide(item, marks(item.post.text, "@mayor_amal", "Derna"))
    found, reviewer = search(project), join(project, "reviewer", Role.REVIEWER)
    assert [next_in(reviewer, "doubted", one) for one in found] == [one.pk for one in [*found[1:], found[0]]]
    client = client_of(reviewer)
    listed = client.get("/api/v1/projects/floods/wrong-labels/")
    assert [one["item"]["id"] for one in listed.json()["results"]] == [one.pk for one in found]
    for reply in (listed, *(client.get(f"/projects/floods/review/{end}") for end in ("?queue=doubted", f"{item.pk}/"))):
        assert "is marked. The model gives it" in reply.text
        assert "mayor_amal" not in reply.text


def test_no_model_has_learned_the_post_that_it_judges_or_a_copy_or_the_audit(monkeypatch):
    project, wrong = flawed_project()
    text = wrong["dropped"].post.text
    *retweets, audited = add_posts(project, *(f"RT @user{n}: {text} now" for n in range(4)), "Audited Derna")
    for item in (*retweets, audited):
        decide(item, marks(text))
    Item.objects.filter(pk=audited.pk).update(audit=True)
    # Opening this encoder would fail, since it has no files.
    TunedModel.objects.create(project=project, number=1, name="seen", state="better", serving=True, decided=1)
    copies, predict, asked = {wrong["dropped"].pk, *(item.pk for item in retweets)}, MentionLearner.predict, []

    def watched(learner, features):
        asked.append((features.text, set(learner._lessons)))
        return predict(learner, features)

    monkeypatch.setattr(MentionLearner, "predict", watched)
    found = search(project)
    assert [bool(taught & copies) for post, taught in asked if text in post] == [False] * 5
    assert not any(audited.pk in taught for _, taught in asked)
    assert copies <= {item.pk for item in found} and audited not in found


def test_a_large_project_is_checked_block_by_block(monkeypatch):
    monkeypatch.setattr(scrutinise, "BLOCK", 13)
    project, wrong = flawed_project()
    assert set(search(project)[:4]) == set(wrong.values())


def test_the_command_prints_the_ranking_and_changes_no_decision():
    _, wrong = flawed_project()
    before, out = list(Decision.objects.order_by("pk").values()), StringIO()
    call_command("find_wrong_labels", "floods", "--json", "--top", "4", stdout=out)
    found = json.loads(out.getvalue())
    assert found["checked"] == 24
    assert {one["item"] for one in found["decisions"]} == {item.pk for item in wrong.values()}
    assert list(Decision.objects.order_by("pk").values()) == before


def test_it_takes_a_reviewer_and_enough_decisions():
    project = make_project()
    with pytest.raises(Forbidden):
        ask_for_search(join(project, "annotator").user, project)
    with pytest.raises(Refused, match="This project has 0"):
        ask_for_search(OPERATOR, project)
    run_jobs("scrutinise")
    assert not project.jobs.filter(name="scrutinise").exists()


TOPICS = ("Houses collapsed and many people died", "Firefighters rescue survivors by helicopter")


def test_a_wrong_category_is_found():
    project = categories_project()
    items = add_posts(project, *(f"{TOPICS[n % 2]} {filler(n)}" for n in range(24)))
    for n, item in enumerate(items):
        decide(item, labels((LOSS, RESCUE)[n % 2] if n else RESCUE))
    first = search(project)[0]
    assert (first, first.suspect.proposal) == (items[0], labels(LOSS))
    take_proposal(first)


def test_a_wrong_grade_is_found():
    project = relevance_project()
    texts = ("Flood water in our house, we are trapped", "Great pizza and football tonight")
    items = [add_sent(project, f"{texts[n % 2]} {filler(n)}") for n in range(24)]
    for n, item in enumerate(items):
        decide(item, {"grade": "not_related" if n % 2 or not n else "relevant"})
    first = search(project)[0]
    assert (first, first.suspect.proposal["grade"]) == (items[0], "relevant")
    take_proposal(first)


def test_a_name_linked_elsewhere_once_is_found():
    project = linking.links_project()
    items = linking.add_named(project, *(f"{filler(n)} Quolmwick" for n in range(20)))
    for n, item in enumerate(items):
        decide(item, linking.link(item, linking.QUOLM if n else linking.FAR_QUOLM))
    (found,) = search(project)
    assert found == items[0]
    assert "“Quolmwick” has another answer in 19 of its 19 other decisions in the event." in reasons_of(project, found)
    take_proposal(found)


def test_an_evacuee_said_to_have_stayed_is_found(tmp_path):
    project = timelines.evacuation_project()
    people = [(timelines.stayer, timelines.evacuee)[n % 2](f"person{n}") for n in range(20)]
    timelines.bring(project, tmp_path, [row | {"text": filler(n)} for n, rows in enumerate(people) for row in rows])
    items = [timelines.author_of(project, f"person{n}").item for n in range(20)]
    for n, item in enumerate(items):
        decide(item, timelines.verdict("evacuated" if n % 2 and n > 1 else "sheltered"))
    first = search(project)[0]
    assert (first, first.suspect.proposal["label"]) == (items[1], "evacuated")
    take_proposal(first)


def test_erasing_an_author_deletes_the_doubts_and_figures_that_counted_them():
    project, wrong = flawed_project()
    Post.objects.filter(pk=wrong["type"].post_id).update(author="amal")
    search(project)
    ask_for_evaluation(OPERATOR, project, test=["floods"])
    run_jobs("evaluate")
    assert project.evaluations.get().sheet
    erase_author(OPERATOR, project, author="amal")
    assert not doubted(project) and not project.evaluations.exists()
