"""The XML that Stanford CoreNLP writes. Its basic dependencies are the tree."""

import re

from goldsuite.tasks.parse.xml_trees.dialect import XmlDialect
from goldsuite.tasks.parse.xml_trees.format import XmlTrees


class CoreNlp(XmlTrees):
    name = "corenlp"
    mark = re.compile(r"<tokens>\s*<token\s[^<>]*>\s*<word>")
    dialect = XmlDialect(
        records="//sentence[tokens]",  # Each mention of a coreference has a <sentence> too.
        words="tokens/token",
        id="@id",
        form="word",
        lemma="lemma",
        pos="POS",
        xpos="POS",
        links="dependencies[@type='basic-dependencies']/dep | basic-dependencies/dep",
        dependent="dependent/@idx",
        head="governor/@idx",
        relation="@type",
        several_roots=False,
    )


PLUGIN = CoreNlp()
