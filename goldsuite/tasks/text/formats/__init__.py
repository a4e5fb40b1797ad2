"""The files that the text task reads."""
