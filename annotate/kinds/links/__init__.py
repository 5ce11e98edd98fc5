"""Location links: which place on the map a mention names."""

from operator import itemgetter

from annotate.kinds.base import Kind
from annotate.kinds.links.answers import requote, tidy, validate
from annotate.kinds.links.comparison import compare, units
from annotate.kinds.links.merging import merge
from annotate.kinds.links.presets import PRESETS
from annotate.kinds.links.rendering import render
from annotate.kinds.links.sharing import SHARE_RULE
from annotate.kinds.links.spoiling import disguise, spoil

KIND = Kind(
    title="Location links",
    noun="mention",
    fed_by="mentions",
    uses_places=True,
    share_rule=SHARE_RULE,
    presets=PRESETS,
    editor="js/kinds/links/editor.js",
    validate=validate,
    requote=requote,
    tidy=tidy,
    render=render,
    units=units,
    compare=compare,
    merge=merge,
    relabel=lambda answer, name, label: answer,
    spoil=spoil,
    disguise=disguise,
    confidence=itemgetter("confidence"),
)
