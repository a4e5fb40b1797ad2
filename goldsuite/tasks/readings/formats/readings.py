"""Snapshots whose outputs are cohorts."""

from goldsuite.files.source import Source
from goldsuite.formats.snapshot_files import SnapshotFormat
from goldsuite.formats.snapshots import INPUT, passages
from goldsuite.model.errors import InputError
from goldsuite.tasks.readings import cohorts


class ReadingsFormat(SnapshotFormat):
    """Only a suite's task tells it from a snapshot of text."""

    name = "readings"
    task = "readings"

    def recognises(self, source: Source) -> bool:
        return False

    def is_plausible(self, source: Source) -> bool:
        return source.path.suffix.lower() in self.suffixes or source.head.startswith(f"{INPUT} ")

    def check_outputs(self, body: str) -> None:
        for passage in passages(body):
            try:
                if passage.sign != INPUT:
                    cohorts.check(passage.text, is_strict=passage.is_ideal or not passage.stage)
            except InputError as error:
                raise error.at(None, passage.line) from None


PLUGIN = ReadingsFormat()
