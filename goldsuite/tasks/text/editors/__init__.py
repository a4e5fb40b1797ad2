"""Changing the text task's goldens in place."""
