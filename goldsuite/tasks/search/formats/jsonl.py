"""What a version holds for a search suite: its file of transcripts, read as answers."""

from collections.abc import Collection, Iterator
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.formats.format import Format
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.search import transcript


class Searches(Format):
    """A version's folder may stand for the file, if it has one search suite."""

    name = "jsonl"
    record_end = r"\}[ \t]*\n"
    task = "search"
    suffixes = ()

    def recognises(self, source: Source) -> bool:
        return bool(self.members(source)) or transcript.opens(source.head)

    def members(self, source: Source) -> Collection[Path]:
        if not (source.path / "manifest.json").is_file():
            return ()
        files = sorted(source.path.glob("*.jsonl"))
        return [path for path in files if transcript.opens(Source(path).head)]

    def read(self, source: Source) -> Iterator[Record]:
        if len(files := list(self.members(source))) > 1:
            names = some(path.name for path in files)
            raise source.error("the version has several search suites", f"Name one of {names}.")
        source = Source(files[0]) if files else source
        for number, line in source.lines():
            if line.strip():
                try:
                    recorded = transcript.read(line)
                except InputError as error:
                    raise error.at(source.name, number) from None
                yield Record(recorded.id, recorded.source.text, line + "\n", number)


PLUGIN = Searches()
