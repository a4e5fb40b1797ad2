"""The XML of the PROIEL family of treebanks."""

import re

from goldsuite.tasks.parse.xml_trees.dialect import XmlDialect
from goldsuite.tasks.parse.xml_trees.format import XmlTrees


class Proiel(XmlTrees):
    name = "proiel"
    mark = re.compile(r"<proiel[\s>]|<token(?=[^<>]*\shead-id=)(?=[^<>]*\spart-of-speech=)\s")
    dialect = XmlDialect(
        records="//sentence",
        words="token",
        id="@id",
        form="@form",
        head="@head-id",
        relation="@relation",
        lemma="@lemma",
        pos="@part-of-speech",
        features="@morphology",
        before="@presentation-before",
        after="@presentation-after",
        positions=(
            *("person", "number", "tense", "mood", "voice"),
            *("gender", "case", "degree", "strength", "inflection"),
        ),
        root=None,
        several_roots=True,
    )


PLUGIN = Proiel()
