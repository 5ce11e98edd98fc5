import io
import json

import pytest
from django.core.management import call_command

from annotate.errors import Refused
from tests.categories import categories_project, load_labelled
from tests.files import saved

DEATHS = ["Twelve people were killed", "The death toll rises to 40", "Three dead and ten hurt", "Two bodies were found"]
GIFTS = ["Donate to the relief fund", "Volunteers hand out aid", "We gave $500 to the appeal", "Charity sends supplies"]


def printed(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


def test_simulate_takes_its_labels_from_a_plain_csv(tmp_path):
    rows = [f"{text},{label}\n" for label, texts in (("Deaths", DEATHS), ("donations", GIFTS)) for text in texts]
    path = saved(tmp_path, "text,label\n" + "".join(rows))
    said = printed("simulate", "--kind", "categories", "--pool", path, "--test", path, "--budget", 8, "--json")
    assert json.loads(said)["curve"][-1] == {"labels": 8, "score": 1}
    with pytest.raises(Refused, match="--label-column"):
        printed("simulate", "--kind", "categories", "--pool", saved(tmp_path, "text\na\n"), "--test", path)


def test_sift_scores_undecided_posts_with_no_server_and_keeps_what_it_is_not_told(project, tmp_path):
    topics = categories_project("topics", "humaid")
    rows = [(text, "Injured or dead people") for text in DEATHS[1:]]
    rows += [(text, "rescue_volunteering_or_donation_effort") for text in GIFTS[1:]]
    load_labelled(topics, tmp_path, [*rows, (DEATHS[0], ""), (GIFTS[0], "")])
    said = printed("sift", "floods", "--by", "topics", "--label", "injured_or_dead_people", "--threshold", 0.3)
    assert "3 pass on a decision and 1 on the model's score" in said
    assert set(project.items.values_list("post__text", flat=True)) == set(DEATHS)
    assert "floods has 3 posts" in printed("sift", "floods", "--on", "decisions")
    assert (project.sieve.threshold, project.sieve.codes) == (0.3, ["injured_or_dead_people"])
