import pytest

from annotate.actions.captions import configure_media
from annotate.actions.impact import set_sentiment_model
from annotate.actions.projects import configure
from annotate.actions.tuning import configure_tuning
from annotate.errors import Forbidden, Refused
from annotate.models import Role
from annotate.queries.access import OPERATOR
from annotate.queries.tuning import tuning_of
from tests.scenes import join

CHOOSERS = {
    "encoder": lambda actor, project, name: configure(actor, project, encoder=name),
    "base": lambda actor, project, name: configure_tuning(actor, project, base=name),
    "captioner": lambda actor, project, name: configure_media(actor, project, model=name),
    "sentiment": set_sentiment_model,
}


@pytest.mark.parametrize("choose", CHOOSERS.values(), ids=CHOOSERS)
def test_only_an_administrator_names_a_model_and_only_one_that_could_be_loaded(project, choose):
    for name in ("/nope", "./nope", "no/such/folder", "two words", "nul\0"):
        with pytest.raises(Refused, match="neither a folder on the server nor a hub model's name"):
            choose(OPERATOR, project, name)
    with pytest.raises(Forbidden):
        choose(join(project, "lead", Role.LEAD).user, project, "owner/model")
    choose(OPERATOR, project, "owner/model-v1.5")


def test_a_folder_is_kept_by_its_full_path_since_workers_start_elsewhere(project, tmp_path, monkeypatch):
    (tmp_path / "base").mkdir()
    monkeypatch.chdir(tmp_path)
    configure_tuning(OPERATOR, project, base="./base")
    assert tuning_of(project).base == str(tmp_path / "base")
