"""Metamorphic relations, one plug-in each."""
