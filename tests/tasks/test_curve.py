"""The learning curve, with the real model on synthetic posts."""

import json

from annotate.models import TunedModel
from annotate.tasks import curve as job
from annotate.tasks.learners import open_learner
from learning.mentions.tagger import MentionLearner
from tests.linked_files import run
from tests.scenes import add_posts, join, marks
from tests.silver import answer, audit, texts


def boats(item):
    """No pretrained tagger marks this."""
    return marks(item.post.text, "boats")


def test_the_curve_rises_as_labels_are_learned_and_no_audit_item_is(project, monkeypatch):
    add_posts(project, *texts(180, ending="here"))
    member = join(project, "ann")
    assert "Collect audit answers" in run("advise", project.slug)[0]
    labelled, _ = answer(member, 40, boats), audit(member, 30, boats)
    taught, teach = [], MentionLearner.teach
    monkeypatch.setattr(MentionLearner, "teach", lambda self, key, *rest: (taught.append(key), teach(self, key, *rest)))

    report = json.loads(run("advise", project.slug, "--json")[0])
    assert taught == [item.pk for item in labelled]
    first, *_, last = report["curve"]
    assert (first["labels"], first["right"], last["labels"], last["right"]) == (0, 0, 40, 1)
    assert first["high"] < last["low"] < 1
    assert report["gain"]["value"] < 0.001
    assert not project.versions.exists()


def test_an_encoder_that_has_learned_the_projects_own_labels_does_not_draw_its_curve(project, monkeypatch):
    add_posts(project, *texts(4))
    audit(join(project, "ann"), 2)
    data = [{"project": project.pk, "name": "", "clock": 1, "events": {"Flood": 1}}]
    serving = open_learner(project)
    # It has no files, so opening it would fail.
    TunedModel.objects.create(project=project, number=1, name="one", decided=0, serving=True, data=data)
    monkeypatch.setattr(job, "serving_learner", lambda project, event: serving)
    report = json.loads(run("advise", project.slug, "--json")[0])
    assert (report["curve"][0]["right"], report["fine_tuned"]) == (1, 1)
