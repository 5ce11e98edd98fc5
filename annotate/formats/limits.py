"""How much a file may hold. Each limit is well above real use."""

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

LONG_ROW = f"The row is longer than {MAX_ROW:,} characters."
LONG_TEXT = f"Its text is longer than {MAX_TEXT:,} characters."
DEEP_ROW = f"The row is nested more than {MAX_DEPTH} levels deep."
TOO_LARGE = f"The file is larger than {MAX_FILE_BYTES // 1024**3} GB. Split it into several."
