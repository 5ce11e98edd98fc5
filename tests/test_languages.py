"""The interface follows its reader's language. What is stored, exported or read by a program does not."""

import re
import time

import pytest
from django.conf import settings as configured
from django.template import Context, Template
from django.test import Client
from django.urls import reverse
from django.utils import translation

from annotate.actions.projects import configure
from annotate.jobs.running import run_job
from annotate.jobs.scheduling import enqueue
from annotate.kinds.base import Ballot, Opinion
from annotate.kinds.choices import Choice
from annotate.kinds.mentions.merging import merge
from annotate.models import Decision, ImportProblem, LogEntry, Queue, Role
from annotate.queries.access import OPERATOR
from annotate.retelling import retold
from learning.evacuation.movement import trace
from learning.evacuation.rule import judge
from learning.evacuation.suggestions import suggest
from learning.evacuation.timeline import Rules
from tests.pseudo import LANGUAGE, pseudo_language, widened
from tests.scenes import add_posts, client_of, join, marks
from tests.teams import answered, team
from tests.tracks import SETTLED, timeline

FOREIGN = {"Accept-Language": LANGUAGE}
TEXT = "Flood in Derna port"


@pytest.fixture(scope="module", autouse=True)
def _pseudo(tmp_path_factory):
    with pseudo_language(tmp_path_factory.mktemp("locale")):
        yield


@pytest.fixture(autouse=True)
def _english_again():
    """A request leaves its language active in the thread."""
    yield
    translation.deactivate()


def latin(text):
    return set(re.findall("[A-Za-z]+", text))


def told(text):
    with translation.override(LANGUAGE):
        return retold(text)


def test_the_choice_in_the_header_outranks_the_browsers_and_needs_no_account(db):
    client = Client()
    assert client.get(reverse("sign-in")).headers["Content-Language"] == "en"
    assert client.get(reverse("sign-in"), headers=FOREIGN).headers["Content-Language"] == LANGUAGE
    back = client.post(reverse("set-language"), {"language": "en", "next": reverse("sign-in")})
    assert client.get(back.url, headers=FOREIGN).headers["Content-Language"] == "en"


def test_scripts_get_the_catalogue_of_a_known_language_only(db):
    assert "django.gettext" in Client().get(reverse("javascript-catalog", args=["en"])).text
    assert Client().get(reverse("javascript-catalog", args=["xx"])).status_code == 404


@pytest.mark.parametrize("language", dict(configured.LANGUAGES))
def test_numbers_are_written_so_that_scripts_and_forms_can_read_them(language):
    template = Template("{% load humanize %}{{ share }} {{ share|floatformat:2 }} {{ id }} {{ id|intcomma }}")
    with translation.override(language):
        assert template.render(Context({"share": 0.5, "id": 12345})) == "0.5 0.50 12345 12,345"


def test_a_refusal_is_in_english_unless_another_language_is_asked_for(project):
    client, address = client_of(join(project, "lead", Role.LEAD)), "/api/v1/projects/absent/"
    english = client.get(address).json()["detail"]
    assert english == "There is no such project, or you are not in it."
    assert client.get(address, headers=FOREIGN).json()["detail"] == widened(english)


@pytest.mark.parametrize("format", ["idrisi-jsonl", "geojson", "label-studio", "answers"])
def test_an_export_is_the_same_in_every_language(project, format):
    lead = join(project, "lead", Role.LEAD)
    answered(project, TEXT, {lead: ["Derna"]})
    address = f"{reverse('export-download', args=[project.slug])}?format={format}"
    english, foreign = (client_of(lead).get(address, headers=asked).getvalue() for asked in ({}, FOREIGN))
    assert english
    assert foreign == english


def test_what_a_request_stores_is_english_and_is_read_in_the_readers_language(project):
    configure(OPERATOR, project, overlap=3, max_overlap=3)
    reviewer, (one, two, three) = join(project, "reviewer", Role.REVIEWER), team(project, 3)
    with translation.override(LANGUAGE):
        item = answered(project, TEXT, {one: ["Derna"], two: ["Derna"], three: []})
        join(project, "late")
    (reason,) = Decision.objects.get().reasons
    assert reason.endswith("is kept: 2 of 3 marked it.")
    assert LogEntry.objects.filter(detail="late is annotator").exists()
    page = client_of(reviewer).get(reverse("review-item", args=[project.slug, item.pk]), headers=FOREIGN).text
    assert widened("is kept: 2 of 3 marked it.") in page
    assert told("late is annotator") == "late " + widened("is annotator")


def test_an_import_through_the_api_keeps_its_report_in_english(project):
    client, posts = client_of(join(project, "lead", Role.LEAD)), [{"text": TEXT}, {"text": " "}]
    client.post(f"/api/v1/projects/{project.slug}/posts/", {"posts": posts}, format="json", headers=FOREIGN)
    assert ImportProblem.objects.get().cause == "Its text is empty."


def test_a_job_works_in_english_whoever_runs_it(project):
    add_posts(project, TEXT)
    job = enqueue(project, "reliability", Queue.HEAVY)
    with translation.override(LANGUAGE):
        run_job(job.pk)
    job.refresh_from_db()
    assert job.activity == "Estimating each person's reliability"


@pytest.mark.parametrize("rule", ["majority", "idrisi", "weighted"])
def test_every_word_of_a_merges_reasons_is_retold_but_the_quotations(rule):
    ballots = [
        [["Derna"], ["Derna"], []],
        [["Derna"], []],
        [["Derna"], ["Derna port"], ["Derna"], ["Derna port"]],
        [["Derna"], [("Derna", "PROV")]],
        [["Derna"], ["Derna"], [("Derna", "PROV")]],
    ]
    names, reasons = {"CITY": "مدينة", "PROV": "محافظة"}, []
    for ballot in ballots:
        opinions = [Opinion(marks(TEXT, *each), 0.8) for each in ballot]
        reasons += merge(Ballot(TEXT, opinions, rule, names, lambda name: {})).reasons
    votes = [Opinion({"label": code}, 0.8) for code in ("CITY", "CITY", "PROV")]
    reasons += Choice("label").merge(Ballot(TEXT, votes, rule, names, lambda name: {})).reasons
    assert len(reasons) > 4
    assert latin(" ".join(map(told, reasons))) == {"Derna", "port"}


@pytest.mark.parametrize("posts", [[(-14, 38), (60, 38), (100, 0)], [(2, 0.4)], [(-100, 400), (2, 400)], [(200, 0)]])
def test_the_evacuation_models_reasons_are_retold(posts):
    author = timeline(*SETTLED, *posts)
    verdict = judge(author, trace(author, Rules()), Rules())
    for label in ("evacuated", "sheltered"):
        assert latin(told(suggest(verdict, label, 0.7)["reason"])) <= {"km"}


@pytest.mark.parametrize(
    ("stored", "kept"),
    [
        ("It was passed over. The file is empty.", set()),
        ("The mention “Its text is empty.” was left out. Its text is empty.", {"Its", "text", "is", "empty"}),
        ("The file is empty. It has no name. Never seen before.", {"Never", "seen", "before"}),
        ("Importing Country", {"Country"}),
    ],
)
def test_sentences_inside_and_beside_each_other_are_retold_and_users_words_are_not(stored, kept):
    assert latin(told(stored)) == kept


@pytest.mark.parametrize("text", ["", "KeyError: 'x' is not here, or there", "left to right", "{count} {0} %s"])
def test_text_that_no_message_made_stays_as_it_is(text):
    assert told(text) == text


def test_retelling_is_quick_whatever_a_file_quotes():
    start = time.process_time()
    for piece in ("a. ", "a, ", "” is a, ", "It was passed over. ", "a is "):
        told(piece * (1990 // len(piece)))
    assert time.process_time() - start < 2
