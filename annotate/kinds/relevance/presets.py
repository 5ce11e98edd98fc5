"""The three grades, and how to tell them apart."""

from annotate.kinds.base import Label, Preset
from learning.relevance.grades import NOT_RELATED, RELATED, RELEVANT

GRADES = [
    Label(
        code=NOT_RELATED,
        name="Not related",
        key="1",
        description="Everyday chat, sport, music, food, jokes, advertising or other news. Nothing about the disaster.",
    ),
    Label(
        code=RELATED,
        name="Related but not relevant",
        key="2",
        description="Thoughts, prayers, sympathy, thanks or opinion about the disaster. Nothing to act on.",
    ),
    Label(
        code=RELEVANT,
        name="Related and relevant",
        key="3",
        description="Reports damage, flooding, injured or trapped people, warnings, closures, shelters or help needed.",
    ),
]

_GUIDELINE = """\
Read the post as someone directing the response would, and ask two questions.

**Is it about this disaster?** If not, it is **Not related**. So is a post that only borrows the event's hashtag, one \
that uses its words as a figure of speech, and one about another disaster.

**Could a responder use it?** If so, it is **Related and relevant**:

- damage, casualties, or people who are missing or trapped;
- what someone sees on the spot, such as the height of the water;
- warnings, orders to leave, closed roads, and cuts to power or water;
- help that is needed or on offer, where it says what or where.

Otherwise it is **Related but not relevant**: sympathy, prayers, blame, jokes about the event, and looking back on it.

### Distance and time

Beside the post is how far from the impact it was sent, and how long before or after. Use that when the words leave \
you in doubt. “It's coming in under the door” matters from the flooded town on the day, and not from abroad a month \
later. A clear report is relevant wherever it was sent from.

A *linked place* is one that the post names, which need not be where its author was.
"""

PRESETS = {"three-grades": Preset(GRADES, _GUIDELINE)}
