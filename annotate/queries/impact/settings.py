"""Which projects can be assessed, by whom, and with which lexicons and sentiment model."""

import json
from functools import lru_cache

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.errors import Forbidden, Refused
from annotate.models import ImpactSettings, Project
from annotate.queries.access import Actor
from annotate.queries.crisis_map.scope import mapped_projects
from learning.impact.lexicons import LEXICONS
from learning.impact.matching import Lexicon, Matcher

COUNT_JOB, SENTIMENT_JOB = "impact", "sentiment"
LANGUAGES = {"en": gettext_lazy("English"), "zh": gettext_lazy("Chinese")}
_ENGLISH_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_MULTILINGUAL_MODEL = "nlptown/bert-base-multilingual-uncased-sentiment"


def assessable(project: Project) -> bool:
    return project.kind.tells == "labels" and any(label.get("bearing") == "strong" for label in project.labels)


def require_viewer(actor: Actor, project: Project) -> None:
    if project.kind.tells != "labels":
        raise Refused(_("Only a categories project has an impact assessment."))
    if not mapped_projects(actor).filter(pk=project.pk).exists():
        raise Forbidden(_("Only a responder, reviewer or lead of this project can see its impact assessment."))


def require_assessable(actor: Actor, project: Project) -> None:
    require_viewer(actor, project)
    if not assessable(project):
        raise Refused(
            _(
                "No label of this project has a strong bearing on impact. "
                "Give that to the labels that describe losses, under Settings, or use the earthquake preset."
            )
        )


def settings_of(project: Project) -> ImpactSettings:
    return ImpactSettings.objects.filter(project=project).first() or ImpactSettings(project=project)


def lexicons_of(project: Project) -> dict[str, Lexicon]:
    return LEXICONS | settings_of(project).lexicons


def matcher_of(project: Project) -> Matcher:
    """Every lexicon is tried on every post, since an event's posts mix languages."""
    return _matcher(json.dumps(lexicons_of(project)))


@lru_cache(maxsize=8)
def _matcher(lexicons: str) -> Matcher:
    return Matcher(json.loads(lexicons).values())


def sentiment_model(project: Project) -> str:
    default = _ENGLISH_MODEL if project.language == Project.Language.ENGLISH else _MULTILINGUAL_MODEL
    return settings_of(project).sentiment_model or default
