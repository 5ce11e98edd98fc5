"""Categories: which of the project's labels describe a post."""

from dataclasses import replace
from functools import partial

from annotate.kinds.base import Kind, Tab
from annotate.kinds.categories.answers import OneLabel, SeveralLabels, strength, strength_of_several, tidy, validate
from annotate.kinds.categories.columns import LABEL_COLUMNS, cells, from_cell, preset_for
from annotate.kinds.categories.options import TRAINING_OPTIONS
from annotate.kinds.categories.presets import PRESETS
from annotate.kinds.choices import MERGE_RULES, team_presets
from annotate.kinds.findings import Findings
from annotate.kinds.nouns import POST
from annotate.kinds.options import Option
from annotate.wording import gettext_lazy

_ONE, _SEVERAL = OneLabel("labels"), SeveralLabels("labels")

KIND: Kind = Kind(
    title=gettext_lazy("Categories"),
    tuned_by=gettext_lazy("macro F1"),
    question="posting",
    explains=True,
    reads_captions=True,
    options={
        "multiple": Option(
            gettext_lazy("A post can have several labels"),
            False,
            gettext_lazy("Otherwise it has exactly one, and one key answers it."),
        ),
        "grid_confidence": Option(
            gettext_lazy("Least confidence for the grid"),
            0.8,
            gettext_lazy(
                "From 0 to 1. The grid shows suggestions that the model is at least this sure of, surest first."
            ),
            maximum=1,
        ),
        **TRAINING_OPTIONS,
    },
    variant=lambda settings: _MULTIPLE if settings.get("multiple") else KIND,
    tabs=[Tab("grid", gettext_lazy("Grid"), "annotator"), Tab("impact", gettext_lazy("Impact"), "reviewer")],
    presets=PRESETS,
    team_presets=team_presets(POST),
    merge_rules=MERGE_RULES,
    scoreboard=_ONE.scoreboard(POST),
    editor="kinds/categories/editor.js",
    validate=partial(validate, multiple=False),
    tidy=tidy,
    render=_ONE.render,
    units=_ONE.units,
    compare=_ONE.compare,
    merge=_ONE.merge,
    spoil=_ONE.spoil,
    label_columns=LABEL_COLUMNS,
    from_cell=partial(from_cell, multiple=False),
    cells=partial(cells, multiple=False),
    preset_for=preset_for,
    strength=strength,
    findings=lambda answer, subject: Findings(labels=answer["labels"]),
    tells="labels",
)

_MULTIPLE: Kind = replace(
    KIND,
    scoreboard=_SEVERAL.scoreboard(POST),
    validate=partial(validate, multiple=True),
    render=_SEVERAL.render,
    units=_SEVERAL.units,
    compare=_SEVERAL.compare,
    merge=_SEVERAL.merge,
    spoil=_SEVERAL.spoil,
    from_cell=partial(from_cell, multiple=True),
    cells=partial(cells, multiple=True),
    strength=strength_of_several,
)
