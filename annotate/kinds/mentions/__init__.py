"""Location mentions: which places a post names, and the type of each."""

from annotate.kinds.base import Kind
from annotate.kinds.findings import Findings, Naming
from annotate.kinds.mentions.comparison import compare, units
from annotate.kinds.mentions.merging import merge, relabel
from annotate.kinds.mentions.presets import MERGE_RULES, PRESETS, TEAM_PRESETS
from annotate.kinds.mentions.rendering import render
from annotate.kinds.mentions.scoreboard import SCOREBOARD
from annotate.kinds.mentions.spans import requote, tidy, validate
from annotate.kinds.mentions.spoiling import spoil
from annotate.wording import gettext_lazy

KIND = Kind(
    title=gettext_lazy("Location mentions"),
    tuned_by=gettext_lazy("post F1"),
    presets=PRESETS,
    team_presets=TEAM_PRESETS,
    merge_rules=MERGE_RULES,
    scoreboard=SCOREBOARD,
    named=True,
    loosely=gettext_lazy("spans, whatever their types"),
    types_spans=True,
    editor="kinds/mentions/editor.js",
    validate=validate,
    requote=requote,
    tidy=tidy,
    render=render,
    units=units,
    compare=compare,
    merge=merge,
    relabel=relabel,
    spoil=spoil,
    findings=lambda answer, subject: Findings(mentions=[Naming(span) for span in answer["spans"]]),
    tells="mentions",
)
