"""Graded relevance: how much use a post is to the response."""

from annotate.kinds.base import Kind, Tab
from annotate.kinds.categories.options import TRAINING_OPTIONS
from annotate.kinds.choices import MERGE_RULES, team_presets
from annotate.kinds.findings import Findings
from annotate.kinds.nouns import POST
from annotate.kinds.relevance.answers import Grade, contrast, details, disguise, strength, tidy, validate
from annotate.kinds.relevance.columns import LABEL_COLUMNS, cells, from_cell, from_column
from annotate.kinds.relevance.presets import PRESETS
from annotate.wording import gettext_lazy
from learning.relevance.grades import VALUES, score_of

_GRADE = Grade("grade", VALUES)

KIND = Kind(
    title=gettext_lazy("Graded relevance"),
    tuned_by="R²",
    reads_event=True,
    reads_links=True,
    context="api-situation",
    question="situated",
    reads_captions=True,
    explains=True,
    options={"cleaning": TRAINING_OPTIONS["cleaning"]},
    tabs=[Tab("scores", gettext_lazy("Scores"), under="model"), Tab("events", gettext_lazy("Event"), under="data")],
    presets=PRESETS,
    team_presets=team_presets(POST),
    merge_rules=MERGE_RULES,
    scoreboard=_GRADE.scoreboard(POST),
    fixed_labels=True,
    editor="kinds/relevance/editor.js",
    validate=validate,
    tidy=tidy,
    render=_GRADE.render,
    units=_GRADE.units,
    compare=_GRADE.compare,
    merge=_GRADE.merge,
    spoil=_GRADE.spoil,
    disguise=disguise,
    details=details,
    contrast=contrast,
    label_columns=LABEL_COLUMNS,
    from_cell=from_cell,
    from_column=from_column,
    cells=cells,
    strength=strength,
    findings=lambda answer, subject: Findings(score=score_of(answer)),
    tells="score",
)
