"""Parsers that need no code."""
