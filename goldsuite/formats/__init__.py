"""File formats: what tasks' formats share, and how one is picked."""

from goldsuite.formats.format import Format

__all__ = ["Format"]
