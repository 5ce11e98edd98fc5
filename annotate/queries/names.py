"""How the answers in an event label each name."""

from collections import Counter
from collections.abc import Mapping

from annotate.models import Contribution, Item, Project, Tally
from annotate.models.tallies import name_scope


def usual_labels(project: Project, event_id: int, name: str, *, apart_from: Item | None = None) -> Mapping[str, int]:
    """How often the event's counted answers give the name each label.

    An item is tallied after it is settled. Leave it out while settling it, or a second settling could differ.
    """
    scope = name_scope(event_id, name)
    tally = Tally.objects.filter(project=project, scope=scope).first()
    own = Contribution.objects.filter(item=apart_from, scope=scope).first() if tally and apart_from else None
    return dict(Counter(tally.counts["labels"] if tally else {}) - Counter(own.counts["labels"] if own else {}))
