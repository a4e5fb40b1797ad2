"""What to tell someone whose XML holds no sentence that could be read."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice

from goldsuite.files.source import Source
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.parse.xml_trees.dialect import EXAMPLE, setting
from goldsuite.tasks.parse.xml_trees.parsing import Element, XmlStream, local

_PIECES = 16
_SHOWN = 8
_USUAL_NAMES = {
    "id": "id ord n idx index ref num position",
    "form": "form word token orth text surface wordform string w",
    "head": "head head-id headid head_id parent governor gov dom dephead target",
    "relation": "relation deprel rel afun function func label dep link type",
    "lemma": "lemma lem base",
    "pos": "pos upos postag part-of-speech tag upostag xpos",
    "features": "feats features morph morphology msd",
}


class XmlSurvey:
    """The elements at the start of a file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        pieces = islice(XmlStream(source, "start").pieces(), _PIECES)
        self._elements = [element for piece in pieces for element in piece]
        self._counts = Counter(local(element.tag) for element in self._elements)
        self._paths: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """For each name of an element, the values that it has, by their name in lower case."""
        for element in self._elements:
            self._note(element)

    @property
    def is_empty(self) -> bool:
        """Whether it is a frame for sentences, such as ETAP's, with none in it yet."""
        is_etap = "body" in self._counts and all(not len(body) for body in self._named("body"))
        return is_etap or len(self._elements) == 1

    def error(self, cause: str) -> InputError:
        seen = some(map(self._described, dict(self._counts.most_common())), _SHOWN)
        return self._source.error(
            f"{cause}. It has the elements {seen}",
            "If these are dependency trees, say in the suite where their parts are, as XPath. "
            f"Begin from: {setting(self._guess())}",
            1,
        )

    def _note(self, element: Element) -> None:
        paths = self._paths[local(element.tag)]
        for name in element.attrib:
            prefix = "xml:" if "/XML/1998/" in str(name) else ""
            paths.setdefault(local(name).lower(), f"@{prefix}{local(name)}")
        parent = element.getparent()
        if parent is not None and not len(element) and (element.text or "").strip():
            name = local(element.tag)
            self._paths[local(parent.tag)].setdefault(name.lower(), name)

    def _described(self, tag: str) -> str:
        attributes = [path[1:] for path in self._paths[tag].values() if path.startswith("@")]
        return f"<{' '.join([tag, *attributes[:_SHOWN]])}> ({self._counts[tag]:,})"

    def _named(self, tag: str) -> Iterable[Element]:
        return (element for element in self._elements if local(element.tag) == tag)

    def _fields_of(self, tag: str) -> dict[str, str]:
        paths = self._paths[tag]
        return {
            field: path
            for field, names in _USUAL_NAMES.items()
            if (path := next((paths[name] for name in names.split() if name in paths), ""))
        }

    def _likeness_to_a_word(self, tag: str) -> tuple[bool, int, int]:
        fields = self._fields_of(tag)
        return "head" in fields or "relation" in fields, len(fields), self._counts[tag]

    def _guess(self) -> dict[str, str]:
        tag = max(self._counts, key=self._likeness_to_a_word)
        words = list(self._named(tag))
        above = [local(element.tag) for element in words[0].iterancestors()]
        guess = EXAMPLE | {"words": tag}
        if (words[0].text or "").strip():
            guess["form"] = "text()"
        if any(local(outer.tag) == tag for word in words for outer in word.iterancestors()):
            guess |= {"words": f".//{tag}", "head": ".."}
        if len(above) > 2 and above[0] in (f"{tag}s", "tokens", "words"):
            guess["words"] = f"{above.pop(0)}/{tag}"
        return guess | {"records": f"//{[*above, tag][0]}"} | self._fields_of(tag)
