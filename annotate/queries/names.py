"""How the answers in an event label each name."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from annotate.models import Contribution, Item, Project, Tally
from annotate.models.tallies import Facet, name_scope


@dataclass(frozen=True)
class Name:
    scope: str
    event_id: int
    text: str | None  # None when it stands only inside handles or numbers that the project masks.
    labels: list[tuple[str, int]]  # Label names with their answers, commonest first.
    unmarked: int  # Answers that left it out where another marked it.
    items: int


def usual_labels(project: Project, event_id: int, name: str, *, apart_from: Item | None = None) -> Mapping[str, int]:
    """How often the event's counted answers give the name each label.

    An item is tallied after it is settled. Leave it out while settling it, or a second settling could differ.
    """
    scope = name_scope(event_id, name)
    tally = Tally.objects.filter(project=project, scope=scope).first()
    own = Contribution.objects.filter(item=apart_from, scope=scope).first() if tally and apart_from else None
    return dict(Counter(tally.counts["labels"] if tally else {}) - Counter(own.counts["labels"] if own else {}))


def disputed_names(project: Project, event_id: int | None = None) -> QuerySet[Tally]:
    """Most disagreed on first. Labels that differ between items count, so this works with no overlap too."""
    tallies = Tally.objects.filter(project=project, facet=Facet.NAME, concern__gt=0).order_by("-concern", "scope")
    return tallies if event_id is None else tallies.filter(scope__startswith=Facet.NAME.scope(event_id, ""))


def settled_names(project: Project) -> dict[str, str]:
    """The label that a lead has ruled for a name, by the name's scope. A ruling leaves the answers as they were."""
    rulings = project.rulings.filter(withdrawn_at=None).values_list("event", "name", "label")
    return {name_scope(event_id, name): project.label_names.get(code, code) for event_id, name, code in rulings}


def read_name(project: Project, tally: Tally) -> Name:
    titles = project.label_names
    (text,) = tally.counts["name"]
    labels = sorted(tally.counts["labels"].items(), key=lambda label: (-label[1], label[0]))
    return Name(
        scope=tally.scope,
        event_id=int(tally.keys[0]),
        text=text if project.show_handles or "posts" in tally.counts else None,
        labels=[(titles.get(code, code), answers) for code, answers in labels],
        unmarked=tally.counts.get("answers", {}).get("unmarked", 0),
        items=tally.items,
    )
