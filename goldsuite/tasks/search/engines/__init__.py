"""Presets for search services, one plug-in each, which `engine = "NAME"` picks."""
