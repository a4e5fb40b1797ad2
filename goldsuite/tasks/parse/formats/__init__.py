"""Treebank formats, one plug-in each."""
