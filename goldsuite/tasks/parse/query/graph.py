"""A golden tree as Grew sees it: nodes with named features, after an anchor that holds the root."""

from collections.abc import Sequence

from goldsuite.tasks.parse.bodies import is_xml, sentences
from goldsuite.tasks.parse.formats import conllu
from goldsuite.tasks.parse.sentence import UNSET

ANCHOR_FORM = "__0__"

Column = Sequence[str | None]
"""A value for each node, or None where the node has none."""


class Graph:
    """Node 0 is the anchor, and the words count from 1."""

    def __init__(self, golden: str) -> None:
        self._golden = golden
        self._sentence = sentence = sentences(golden)[0]
        self.nodes = range(len(sentence.forms) + 1)
        self.heads = [None, *sentence.heads]
        self.labels = [None, *sentence.relations]
        self._columns: dict[str, Column] = {"form": [ANCHOR_FORM, *sentence.forms]}

    def column(self, feature: str) -> Column:
        """Every node's value of a feature."""
        if feature not in self._columns:
            self._columns[feature] = [None, *self._of_words(feature)]
        return self._columns[feature]

    def _of_words(self, feature: str) -> Column:
        sentence = self._sentence
        fields = {"lemma": sentence.lemmas, "upos": sentence.pos, "xpos": sentence.xpos}
        if sentence.lexemes is not None:
            fields["lexeme"] = sentence.lexemes
        if feature in fields:
            return [None if value in ("", UNSET) else value for value in fields[feature]]
        # Grew writes the layered Number[psor] as Number__psor.
        base, _, layer = feature.partition("__")
        name = f"{base}[{layer}]" if layer else feature
        listed = sentence.features
        if not is_xml(self._golden) and f"{name}=" in self._golden:
            rows = (cells for _, cells in conllu.numbered_rows(self._golden))
            miscs = (cells[9] for cells in rows if cells[0].isdigit())
            listed = [f"{own}|{misc}" for own, misc in zip(listed, miscs, strict=True)]
        return [_value(name, features) for features in listed]


def _value(name: str, features: str) -> str | None:
    """A feature with no value, as all of ETAP's are, has the value Yes."""
    for feature in features.split("|"):
        key, has_value, value = feature.partition("=")
        if key == name:
            return value if has_value else "Yes"
    return None
