"""Editing a treebank in place: one plug-in a format."""
