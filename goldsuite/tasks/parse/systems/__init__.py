"""Parsing libraries as systems, one plug-in each."""
