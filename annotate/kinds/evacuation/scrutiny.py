"""A `kinds.scrutiny.Scrutiny`."""

from annotate.kinds.choice_scrutiny import choice_scrutiny
from annotate.kinds.evacuation.answers import CHOICE

SCRUTINY = choice_scrutiny(CHOICE)
