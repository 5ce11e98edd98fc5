"""Small timelines, written out post by post."""

from datetime import UTC, datetime

from learning.evacuation.synthetic.storm import shifted
from learning.evacuation.timeline import HOUR, Entry, Timeline

HOME = (40.58, -73.95)
ONSET = datetime(2012, 10, 29, 23, 30, tzinfo=UTC).timestamp()  # A Monday, at 19:30 in New York.
# Hours from onset, and kilometres north of home: 22:30 on five weekdays.
SETTLED = [(3 - 24 * days, 0) for days in (7, 6, 5, 11, 12)]


def timeline(*posts):
    """Each post is (hours from onset, kilometres north of home or None), and perhaps a text."""
    entries = [
        Entry(key, ONSET + hours * HOUR, *((None, None) if km is None else shifted(HOME, 0, km)), False, *text)
        for key, (hours, km, *text) in enumerate(posts)
    ]
    return Timeline(entries, ONSET, HOME)
