"""Evacuation: whether an author left home or sheltered in it, after Stowe et al. (2018)."""

from annotate.kinds.base import Kind, Tab
from annotate.kinds.choices import MERGE_RULES, team_presets
from annotate.kinds.evacuation.answers import CHOICE, confidence_of, retell, spoil, tidy, validate
from annotate.kinds.evacuation.cells import LABEL_COLUMNS, from_cell
from annotate.kinds.evacuation.merging import merge
from annotate.kinds.evacuation.presets import OPTIONS, PRESETS
from annotate.kinds.evacuation.rendering import render
from annotate.kinds.evacuation.scoreboard import SCOREBOARD
from annotate.kinds.nouns import AUTHOR
from annotate.wording import gettext_lazy

KIND = Kind(
    title=gettext_lazy("Evacuation"),
    noun=AUTHOR.one,
    nouns=AUTHOR.many,
    by_author=True,
    reads_event=True,
    context="api-timeline",
    question="timeline",
    options=OPTIONS,
    tabs=(
        Tab("cohort", gettext_lazy("Cohort"), under="data"),
        Tab("events", gettext_lazy("Event"), under="data"),
        Tab("evacuation-rates", gettext_lazy("Rates")),
    ),
    presets=PRESETS,
    team_presets=team_presets(AUTHOR),
    merge_rules=MERGE_RULES,
    scoreboard=SCOREBOARD,
    fixed_labels=True,
    editor="kinds/evacuation/editor.js",
    validate=validate,
    tidy=tidy,
    render=render,
    retell=retell,
    units=CHOICE.units,
    compare=CHOICE.compare,
    merge=merge,
    spoil=spoil,
    confidence=confidence_of,
    label_columns=LABEL_COLUMNS,
    from_cell=from_cell,
    withhold=lambda answer: {name: answer.get(name) for name in ("label", "confidence")},
)
