"""How much an event may hold of sites, and again of zones. Pages draw all of it."""

from django.utils.text import format_lazy

from annotate.wording import gettext_lazy

MAX_BYTES = 50 * 1024**2  # Of a file, and of what a zip archive unpacks to.
MAX_FEATURES = 10_000
MAX_CORNERS = 500_000  # Once outlines are simplified.

TOO_LARGE = format_lazy(
    gettext_lazy("The file holds more than {most} MB. Cut it to the event's area, or simplify it."),
    most=MAX_BYTES // 1024**2,
)
TOO_MANY = format_lazy(
    gettext_lazy("An event holds at most {most:,} sites and {most:,} zones. Merge those that adjoin."),
    most=MAX_FEATURES,
)
TOO_FINE = format_lazy(
    gettext_lazy("An event's sites, or its zones, may have {most:,} corners in all. Simplify their outlines."),
    most=MAX_CORNERS,
)
