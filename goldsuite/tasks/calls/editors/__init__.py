"""Changing a golden of calls in place."""
