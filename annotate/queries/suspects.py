"""The decisions that may be wrong, and why."""

from django.db.models import F, Q, QuerySet

from annotate.models import Decision, Item, Job, Project, Suspect
from annotate.retelling import retold

JOB = "scrutinise"
# A reviewer's word stands until they withdraw it.
CLEARED = Q(suspect__reviewed=True, decision__method=Decision.Method.ADJUDICATED)
# The ids have SQLite start from the few suspects, and not from all of the project's items.
DOUBTED = Q(pk__in=Suspect.objects.values("item"), suspect__answer=F("decision__answer"), withdrawn=False) & ~CLEARED
STRONGEST_FIRST = ("-suspect__strength", "pk")


def checkable(project: Project) -> QuerySet[Item]:
    """Not the audit: correcting it only where a model disagrees would flatter that model."""
    decided = project.items.filter(state=Item.State.DECIDED, audit=False, withdrawn=False)
    return decided.exclude(decision__method=Decision.Method.PROPAGATED)


def doubted(project: Project) -> QuerySet[Item]:
    return project.items.filter(DOUBTED).select_related("post", "suspect").order_by(*STRONGEST_FIRST)


def search_of(project: Project) -> Job | None:
    return project.jobs.filter(name=JOB).first()


def reasons_of(project: Project, item: Item) -> list[str]:
    """Sentences, which quote the post as the project shows it."""
    text = project.shown(item.post.text)
    return [
        retold("".join(piece if isinstance(piece, str) else text[slice(*piece)] for piece in wording))
        for wording in item.suspect.reasons
    ]
