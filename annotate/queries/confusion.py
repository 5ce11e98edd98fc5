"""Which labels people take for one another."""

import math
from dataclasses import dataclass

from django.utils.translation import gettext as _

from annotate.models import Project, Tally
from annotate.models.tallies import Facet

SHADES = 4


@dataclass(frozen=True)
class Cell:
    scope: str
    against: str  # The column's title.
    pairs: int  # Pairs of answers that gave one unit the row's and the column's label.
    agrees: bool
    shade: int  # From 0, for none, to `SHADES`.


@dataclass(frozen=True)
class Row:
    code: str  # Empty for units that one of the two did not mark.
    title: str
    cells: list[Cell]


def confusion(project: Project) -> list[Row]:
    """The lower triangle over the labels in use. Neither answer is the reference, so the matrix is symmetric."""
    tallies = Tally.objects.filter(project=project, facet=Facet.CELL)
    pairs = {tuple(tally.keys): tally.counts["cell"]["pairs"] for tally in tallies}
    used = {code for codes in pairs for code in codes}
    titles = project.label_names | {"": _("Not marked")}
    codes = [code for code in titles if code in used]
    most = max(pairs.values(), default=1)

    def cell(row: str, column: str) -> Cell:
        both = tuple(sorted((row, column)))
        count = pairs.get(both, 0)
        shade = math.ceil(SHADES * math.sqrt(count / most))
        return Cell(Facet.CELL.scope(*both), titles[column], count, row == column, shade)

    return [
        Row(row, titles[row], [cell(row, column) for column in codes[: place + 1] if column])
        for place, row in enumerate(codes)
    ]
