"""How much an event may hold of sites, and again of zones. Pages draw all of it."""

MAX_BYTES = 50 * 1024**2  # Of a file, and of what a zip archive unpacks to.
MAX_FEATURES = 10_000
MAX_CORNERS = 500_000  # Once outlines are simplified.

TOO_LARGE = f"The file holds more than {MAX_BYTES // 1024**2} MB. Cut it to the event's area, or simplify it."
TOO_MANY = f"An event holds at most {MAX_FEATURES:,} sites and {MAX_FEATURES:,} zones. Merge those that adjoin."
TOO_FINE = f"An event's sites, or its zones, may have {MAX_CORNERS:,} corners in all. Simplify their outlines."
