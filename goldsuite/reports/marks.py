"""What each format of report opens with, by which a later run knows that it may replace one."""

NAME = "goldsuite"
"""JSON's `generator`, the end of the page's title, and the name of JUnit's root."""
RULE = "═"
"""Text opens with a heading, under which this is repeated."""
COMMENT = f"<!-- {NAME} -->"
"""It ends the first line of Markdown."""
COLUMNS = ("suite", "version", "id", "text", "tags", "status", "reason", "unstable", "penalty")
"""The first of CSV."""
