"""Location links: which place on the map a mention names."""

from operator import itemgetter

from annotate.kinds.base import Kind, Tab
from annotate.kinds.links.answers import for_file, make_answer, requote, tidy, validate
from annotate.kinds.links.comparison import compare, contrast, units
from annotate.kinds.links.feeding import FEED_RULE
from annotate.kinds.links.findings import findings
from annotate.kinds.links.merging import merge
from annotate.kinds.links.presets import MERGE_RULES, PRESETS, TEAM_PRESETS
from annotate.kinds.links.rendering import details, render
from annotate.kinds.links.scoreboard import SCOREBOARD
from annotate.kinds.links.sharing import SHARE_RULE
from annotate.kinds.links.spoiling import disguise, spoil
from annotate.kinds.nouns import MENTION
from annotate.wording import gettext_lazy

KIND = Kind(
    title=gettext_lazy("Location links"),
    noun=MENTION.one,
    nouns=MENTION.many,
    fed_by="mentions",
    feed_rule=FEED_RULE,
    uses_places=True,
    context="api-context",
    question="excerpt",
    tabs=[Tab("places", gettext_lazy("Places"), under="data")],
    share_rule=SHARE_RULE,
    presets=PRESETS,
    team_presets=TEAM_PRESETS,
    merge_rules=MERGE_RULES,
    scoreboard=SCOREBOARD,
    closed_labels=False,
    types_spans=True,
    editor="kinds/links/editor.js",
    validate=validate,
    requote=requote,
    tidy=tidy,
    render=render,
    units=units,
    compare=compare,
    merge=merge,
    spoil=spoil,
    disguise=disguise,
    confidence=itemgetter("confidence"),
    unanswered=make_answer,
    details=details,
    contrast=contrast,
    for_file=for_file,
    findings=findings,
    tells="links",
)
