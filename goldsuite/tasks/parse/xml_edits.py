"""The raw edits between a golden's XML and an output's, for what the scorer does not type."""

from lxml import etree
from xmldiff.main import diff_trees

from goldsuite.model.errors import InputError
from goldsuite.model.scores import SuiteScore
from goldsuite.tasks.parse.formats import etap


def xml_edits(score: SuiteScore) -> list[str]:
    """One line an edit, for the first case of a score."""
    bodies = score.evidence.bodies(score.cases[0])
    if not all(body.startswith("<") for body in bodies if body):
        raise InputError("--xml needs a golden and an output in ETAP XML", "Leave the flag out.")
    if not bodies[1]:
        return ["no output"]
    golden, output = etree.Element("body"), etree.Element("body")
    golden.extend(etap.elements(bodies[0]))
    output.extend(etap.elements(bodies[1]))
    edits = diff_trees(golden, output, diff_options={"uniqueattrs": ["ID"]})
    return [" ".join([type(edit).__name__, *map(repr, edit)]) for edit in edits]
