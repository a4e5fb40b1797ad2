"""The files that the grammar task reads."""
