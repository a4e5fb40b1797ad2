"""Editing an NLU golden in place: one plug-in a format."""
