"""Bounds on input, far above real use, so that a runaway file is refused before it hurts."""

MEGABYTE = 1 << 20

LINE_CHARACTERS = 8 * MEGABYTE
RECORD_CHARACTERS = 32 * MEGABYTE
SENTENCE_WORDS = 200_000
NESTING = 100
EXPRESSION_SECONDS = 2
"""Of processor time, for a user's regular expression on each megabyte of one text."""
DOCUMENT_CHARACTERS = 256 * MEGABYTE
"""For formats that are read whole: JSON, YAML, TOML."""
ARCHIVE_BYTES = 256 * MEGABYTE
"""What a spreadsheet may unpack to."""
REPLY_BYTES = 32 * MEGABYTE
"""One HTTP reply, or what a system prints for one case."""
