"""The XML of the Perseus treebanks of Ancient Greek and Latin, which Arethusa also writes."""

import re

from goldsuite.tasks.parse.xml_trees.dialect import XmlDialect
from goldsuite.tasks.parse.xml_trees.format import XmlTrees


class Agdt(XmlTrees):
    name = "agdt"
    mark = re.compile(r"<word(?=[^<>]*\shead=)(?=[^<>]*\srelation=)(?=[^<>]*\spostag=)\s")
    dialect = XmlDialect(
        records="//sentence",
        words="word",
        id="@id",
        form="@form",
        head="@head",
        relation="@relation",
        lemma="@lemma",
        features="@postag",
        empty="@artificial",
        positions=("pos", "person", "number", "tense", "mood", "voice", "gender", "case", "degree"),
        several_roots=True,
    )


PLUGIN = Agdt()
