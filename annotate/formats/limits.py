"""How much a file may hold. Each limit is well above real use."""

from django.utils.text import format_lazy

from annotate.wording import gettext_lazy

MAX_FILE_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 20 * 1024**3  # Of a gzip file, or of a zip archive's files together.
MAX_WORKBOOK_BYTES = 1024**3  # Unpacked. A workbook's distinct strings are all held in memory.
MAX_PACKING = 250  # Unpacked bytes for each packed one. Files of tweets have about 10.
MAX_MEMBERS = 500_000
MAX_ROW = 4_000_000  # Code points in a line, or in an entry of a JSON array.
MAX_TEXT = 50_000  # Code points; a Reddit post holds 40,000.
MAX_ID = 200
MAX_MEDIA = 50  # Of one row.
MAX_DEPTH = 32
MAX_LEADING_FAULTS = 10_000  # A file that begins with this many bad rows is not a file of posts.

LONG_ROW = format_lazy(gettext_lazy("The row is longer than {most:,} characters."), most=MAX_ROW)
LONG_TEXT = format_lazy(gettext_lazy("Its text is longer than {most:,} characters."), most=MAX_TEXT)
DEEP_ROW = format_lazy(gettext_lazy("The row is nested more than {most} levels deep."), most=MAX_DEPTH)
TOO_LARGE = format_lazy(
    gettext_lazy("The file is larger than {most} GB. Split it into several."), most=MAX_FILE_BYTES // 1024**3
)
