"""Fills a project with made-up posts and the answers of simulated annotators, tallied by the product's own code."""

import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from random import Random

from django.utils import timezone

from annotate.actions.accounts import ensure_user
from annotate.actions.answers import count_answers
from annotate.actions.decisions import annotations_of
from annotate.actions.locking import writing
from annotate.actions.people import set_role
from annotate.actions.projects import event_for_import
from annotate.actions.tallies import retally, retally_many
from annotate.folding import fold
from annotate.kinds.base import Answer
from annotate.models import Annotation, Event, Item, Member, Post, Project, Reason, Role
from annotate.queries.access import OPERATOR

OVERLAP = 3
EVENTS = 3
DAYS = 14
_BATCH = 500
_PLACES = 20_000

Mention = tuple[int, int, str]  # Start, end and type.


def fill(project: Project, answers: int, people: int, random: Random) -> None:
    """Exactly `answers` answers, three to a post, spread over the last two weeks. No decisions are made."""
    events = [event_for_import(OPERATOR, project, f"Simulated event {number + 1}") for number in range(EVENTS)]
    team = [set_role(OPERATOR, project, ensure_user(f"simulated-{n + 1}"), Role.ANNOTATOR) for n in range(people)]
    care = {member: random.uniform(0.8, 0.99) for member in team}
    sizes = [min(OVERLAP, answers - given) for given in range(0, answers, OVERLAP)]
    for first in range(0, len(sizes), _BATCH):
        batch = sizes[first : first + _BATCH]
        with writing(project) as locked:
            annotations = {
                item: list(_answers(locked, item, truth, random.sample(team, size), care, random))
                for size, (item, truth) in zip(batch, _items(locked, events, len(batch), random), strict=True)
            }
            Annotation.objects.bulk_create(each for given in annotations.values() for each in given)
            for member in team:
                count_answers(locked, member, sum(e.member == member for given in annotations.values() for e in given))
            retally_many(locked, annotations)


def time_edits(project: Project, count: int) -> Iterator[float]:
    """Changes one answer on each of some items, and yields the CPU seconds that `retally` took."""
    for item in list(project.items.select_related("post")[:count]):
        with writing(project):
            annotations = annotations_of(item)
            annotations[0].answer = {"spans": [{"start": 0, "end": 5, "text": "Water", "type": project.codes[0]}]}
            annotations[0].save(update_fields=["answer"])
            started = time.process_time()
            retally(project, item, annotations)
            yield time.process_time() - started


def _items(project: Project, events: Sequence[Event], count: int, random: Random) -> list[tuple[Item, list[Mention]]]:
    posts, truths = [], []
    for number in range(project.item_count, project.item_count + count):
        text, truth = "Water is rising", []
        for _ in range(random.choice([0, 1, 1, 1, 2, 3])):
            # A few places are named all the time and most are rare, as in real posts.
            place = int(_PLACES ** random.random())
            text += f" near Upper Place{place}"
            truth.append((text.rindex("Upper"), len(text), project.codes[place % len(project.codes)]))
        posts.append(Post(event=random.choice(events), external_id=str(number), text=text, folded=fold(text)))
        truths.append(truth)
    items = Item.objects.bulk_create(
        Item(project=project, post=post, state=Item.State.DISPUTED, draw=random.random(), fingerprint=post.pk)
        for post in Post.objects.bulk_create(posts)
    )
    project.item_count += count
    project.disputed_count += count
    return list(zip(items, truths, strict=True))


def _answers(
    project: Project,
    item: Item,
    truth: list[Mention],
    members: list[Member],
    care: dict[Member, float],
    random: Random,
) -> Iterator[Annotation]:
    suggestion = _attempt(project, item, truth, 0.9, random) if random.random() < 0.8 else None
    when = timezone.now() - timedelta(days=DAYS * random.random())
    for member in members:
        accepts = suggestion and random.random() < 0.5
        answer = suggestion if accepts else _attempt(project, item, truth, care[member], random)
        yield Annotation(
            item=item, member=member, answer=answer, suggestion=suggestion, reason=Reason.OVERLAP, created_at=when
        )


def _attempt(project: Project, item: Item, truth: list[Mention], care: float, random: Random) -> Answer:
    """Each mention may be missed, cut short or given the wrong type."""
    spans = []
    for start, end, code in truth:
        if random.random() < care:
            start += 0 if random.random() < care else len("Upper ")
            code = code if random.random() < care else random.choice(project.codes)
            spans.append({"start": start, "end": end, "text": item.post.text[start:end], "type": code})
    return {"spans": spans}
