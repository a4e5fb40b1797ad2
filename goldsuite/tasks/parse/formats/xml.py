"""XML in any dialect, which a suite states in `fields`."""

from collections.abc import Iterator

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Layout
from goldsuite.model.cases import Record
from goldsuite.tasks.parse.xml_trees.dialect import XmlDialect
from goldsuite.tasks.parse.xml_trees.format import StatedXml
from goldsuite.tasks.parse.xml_trees.unknown import XmlSurvey


class UnstatedXml(Format):
    name = "xml"
    task = "parse"
    suffixes = (".xml",)
    needs_layout = True

    def recognises(self, source: Source) -> bool:
        return False

    def with_layout(self, layout: Layout) -> Format | None:
        return None if layout.columns else StatedXml(XmlDialect.stated(layout.fields))

    def read(self, source: Source) -> Iterator[Record]:
        raise XmlSurvey(source).error("the format xml needs `fields`")


PLUGIN = UnstatedXml()
