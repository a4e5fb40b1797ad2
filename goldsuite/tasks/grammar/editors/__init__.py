"""Changing the grammar task's goldens in place."""
