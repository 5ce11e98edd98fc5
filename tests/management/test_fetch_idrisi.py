import io

import pytest
from django.core.management import call_command

from annotate.errors import Refused
from annotate.formats import idrisi_download
from annotate.models import Project, Role
from annotate.queries.tuning import teachers_for
from tests.chains import idrisi_repository
from tests.scenes import join


@pytest.fixture
def repository(tmp_path, db):
    with idrisi_repository(tmp_path) as address:
        yield address


def fetch(*arguments):
    call_command("fetch_idrisi", *arguments, stdout=(said := io.StringIO()))
    return said.getvalue()


def test_each_language_becomes_a_project_that_any_lead_may_learn_from(repository, project):
    fetch("--url", repository)
    said = fetch("--url", repository)
    assert "kerala_floods_2018: 0 posts added, 4 already there" in said
    assert "greece_wildfires_2018: not on the server" in said
    assert "CC BY 4.0" in said
    fetched = teachers_for(join(project, "lead", Role.LEAD).user, project)
    found = {(one.slug, one.language, one.events.count(), one.decided_count) for one in fetched}
    assert found == {("idrisi-en", "en", 2, 8), ("idrisi-ar", "ar", 1, 4)}


def test_the_humanitarian_classes_become_a_categories_project(repository):
    fetch("--url", repository, "--kind", "categories", "--language", "en")
    answers = Project.objects.get(slug="idrisi-en-categories").items.values_list("decision__answer", flat=True)
    assert list(answers) == [{"labels": ["caution_and_advice"]}] * 8


def test_a_wrong_address_or_an_endless_file_is_refused_and_makes_nothing(repository, monkeypatch):
    with pytest.raises(Refused, match="none of IDRISI's"):
        fetch("--url", f"{repository}/elsewhere")
    with pytest.raises(Refused, match="could not be fetched"):
        fetch("--url", "no-address")
    monkeypatch.setattr(idrisi_download, "MAX_BYTES", 100)
    with pytest.raises(Refused, match="not an IDRISI file"):
        fetch("--url", repository)
    assert not Project.objects.exists()
