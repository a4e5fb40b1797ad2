"""Smaller trees that are still well-formed, for `shrink`."""
