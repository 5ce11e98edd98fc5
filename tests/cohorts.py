"""A project whose authors' zones and labels are known, for the rates page."""

from datetime import timedelta

from annotate.actions.events import add_shape
from annotate.models import Decision, Item
from annotate.queries.access import OPERATOR
from tests.timelines import INLAND, ONSET, SHORE, UPTOWN, bring, evacuation_project, resident, square, verdict

MARKUP = "<img src=x id=injected>"
ISLET = (40.65, -74.05)
# By home: how many evacuated, sheltered and are unclear.
DECIDED = {SHORE: (15, 5, 2), UPTOWN: (5, 6, 0), ISLET: (1, 2, 0)}
SUGGESTED = {SHORE: (6, 9, 5), INLAND: (0, 7, 0)}


def labelled_cohort(folder, **settings):
    """Of the 21 evacuees that people decided on, seven left in each of three steps of time."""
    project = evacuation_project(**settings)
    for point, name in ((UPTOWN, MARKUP), (ISLET, "Islet")):
        add_shape(OPERATOR, project.events.get(), "zones", square(point), {"name": name})
    plan = [
        (source is DECIDED, home, label)
        for source in (DECIDED, SUGGESTED)
        for home, counts in source.items()
        for label, count in zip(("evacuated", "sheltered", "unclear"), counts, strict=True)
        for _ in range(count)
    ]
    # A little off the zones' middles, so that a home is no corner or centre of one.
    homes = [(lat + 0.00123, lon + 0.00123) for _, (lat, lon), _ in plan]
    bring(project, folder, [row for number, home in enumerate(homes) for row in resident(f"user{number}", home)])
    items, gone = dict(project.authors.values_list("handle", "item")), 0
    for number, (decided, _, label) in enumerate(plan):
        answer = verdict(label)
        if label == "evacuated":
            answer["left"] = (ONSET + timedelta(hours=(-25, -13, 5)[gone % 3])).isoformat()
            gone += 1
        # A decided author's suggestion stays behind, and must not be counted.
        Item.objects.filter(pk=items[f"user{number}"]).update(suggestion=verdict("evacuated") if decided else answer)
        if decided:
            Decision.objects.create(item_id=items[f"user{number}"], answer=answer, method="single")
    return project
