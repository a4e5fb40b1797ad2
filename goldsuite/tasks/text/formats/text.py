"""Snapshots of any text."""

import re

from goldsuite.files.source import Source
from goldsuite.formats.snapshot_files import SnapshotFormat
from goldsuite.formats.snapshots import INPUT

# A case that has no output yet may come first.
_OPENING = re.compile(r"(?:(?:[#>].*|[ \t]*)\n)*>.*\n(?:@.*\n)?\|")


class TextFormat(SnapshotFormat):
    name = "text"
    task = "text"

    def recognises(self, source: Source) -> bool:
        if source.path.suffix.lower() in self.suffixes and source.head.lstrip()[:1] == INPUT:
            return True
        return bool(_OPENING.match(source.head))


PLUGIN = TextFormat()
