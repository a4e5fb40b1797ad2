"""The raw edits between a golden's XML and an output's, for what the scorer does not type."""

import re

from lxml import etree
from xmldiff.main import diff_trees

from goldsuite.model.errors import InputError
from goldsuite.model.scores import SuiteScore
from goldsuite.tasks.parse.formats import etap
from goldsuite.tasks.parse.task import ParseTask
from goldsuite.tasks.parse.xml_trees.dialect import XmlDialect


def xml_edits(score: SuiteScore) -> list[str]:
    """One line an edit, for the first case of a score."""
    bodies = score.evidence.bodies(score.cases[0])
    if not all(body.startswith("<") for body in bodies if body):
        raise InputError("--xml needs a golden and an output in XML", "Leave the flag out.")
    if not bodies[1]:
        return ["no output"]
    golden, output = etree.Element("body"), etree.Element("body")
    golden.extend(etap.elements(bodies[0]))
    output.extend(etap.elements(bodies[1]))
    assert isinstance(score.task, ParseTask)
    for dialect in score.task.dialects[:1]:
        for word in (*golden.iter("W"), *output.iter("W")):
            _rename(word, dialect)
    edits = diff_trees(golden, output, diff_options={"uniqueattrs": ["ID"]})
    return [" ".join([type(edit).__name__, *map(repr, edit)]) for edit in edits]


def _rename(word: etap.Element, dialect: XmlDialect) -> None:
    """Call a word's values what the golden's own file calls them."""
    paths = {"DOM": dialect.head, "LINK": dialect.relation, "LEMMA": dialect.lemma}
    if not (dialect.pos and dialect.features):
        paths["FEAT"] = dialect.pos or dialect.features
    for name, path in paths.items():
        own = re.search(r"[^\W\d][\w.-]*$", path)
        if own and name in word.attrib and own[0] not in word.attrib:
            word.set(own[0], word.attrib.pop(name, ""))
