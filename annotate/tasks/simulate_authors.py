"""A simulation has no event, so its file must say when the onset was, or show it."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from statistics import median

from annotate.errors import Refused
from learning.evacuation.keywords import is_relevant
from learning.evacuation.timeline import Rules, Timeline
from learning.simulation import Example


def with_onset(examples: Sequence[Example], name: str, say: Callable[[str], object] | None) -> list[Example]:
    """Failing a column, the median time of the posts about the event stands in."""
    timelines = [question for question, _ in examples if isinstance(question, Timeline)]
    if timelines[0].onset is not None:
        return list(examples)
    rules = Rules()
    times = [entry.time for one in timelines for entry in one.entries if entry.time and is_relevant(entry, rules)]
    if not times:
        raise Refused(f"{name}: It gives no onset. Add a column “onset”, with a time such as 2012-10-29T23:30Z.")
    onset = median(times)
    if say:
        when = f"{datetime.fromtimestamp(onset, UTC):%Y-%m-%d %H:%M} UTC"
        say(f"{name}: It has no column “onset”, so the median time of its posts about the event stands in: {when}.")
    return [Example(one._replace(onset=onset), answer) for one, (_, answer) in zip(timelines, examples, strict=True)]
