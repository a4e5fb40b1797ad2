"""The parse task's side of the task protocol."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import repeat
from types import MappingProxyType

from lxml import etree

from goldsuite.model.abilities import (
    Container,
    TaskChecks,
    TaskInputs,
    TaskJudging,
    TaskOutputs,
    TaskWording,
)
from goldsuite.model.batches import Batch, Comparisons
from goldsuite.model.cases import Case
from goldsuite.model.divergences import NO_OUTPUT, OTHER, Divergence, Kind
from goldsuite.model.errors import InputError, counted
from goldsuite.model.metrics import Metric
from goldsuite.model.shrinking import TaskShrinking
from goldsuite.model.task import Task
from goldsuite.model.text import one_line, squeezed
from goldsuite.model.views import DrawnWord, Figure, Token, Tree
from goldsuite.tasks.parse import counts
from goldsuite.tasks.parse.bodies import is_xml, readings, sentences, wording
from goldsuite.tasks.parse.compare import compare
from goldsuite.tasks.parse.formats import conllu, etap
from goldsuite.tasks.parse.judging import JUDGING
from goldsuite.tasks.parse.sentence import NO_HEAD, Sentence, joined
from goldsuite.tasks.parse.slices import SLICING
from goldsuite.tasks.parse.words import description, lexeme, shown
from goldsuite.tasks.parse.xml_trees.dialect import XmlDialect
from goldsuite.tasks.parse.xml_trees.format import XmlTrees

RELATION = "relation"
"""The one sort of label that a tree has."""

# A parser's numbering and banners would differ with the way that cases are batched.
_COMMENT = re.compile(r"\n#(?![ \t]*text[ \t]*=).*(?=\n)")
_SYSTEM = """\
command = ["python", "parse.py"]  # reads a sentence a line, prints trees
output = "FORMAT"
# input = "conllu"                # to be given the golden's own tokens"""


@dataclass(frozen=True, eq=False)
class ParseTask(Task):
    name = "parse"
    kinds = MappingProxyType(
        {
            "unknown-word": Kind("lexical"),
            "lexeme": Kind("lexical"),
            "features": Kind("lexical"),
            "root-lost": Kind("syntactic", misses=RELATION),
            "root-gained": Kind("syntactic", misses=RELATION),
            "fictitious-link": Kind("syntactic", misses=RELATION),
            "head": Kind("syntactic", misses=RELATION),
            "relation": Kind("syntactic", misses=RELATION),
            "missing-word": Kind("alignment", 2, misses=RELATION),
            "extra-word": Kind("alignment"),
            "not-a-tree": Kind("sentence"),
            NO_OUTPUT: Kind("sentence"),
            OTHER: Kind("other"),
        }
    )
    counts = counts.TreeCounts._fields
    traits = ("form", "lexeme", "pos", "features", "relation", "head_pos", "head_lexeme", "column")
    slicing = SLICING

    @cached_property
    def inputs(self) -> TaskInputs:
        tokens = partial(_bare, self.binding.kept_columns)
        return TaskInputs(characters=_characters, tokens=tokens, query=_query)

    @cached_property
    def outputs(self) -> TaskOutputs:
        return TaskOutputs(_keep, format="conllu", container=_container, stand_in=_stand_in)

    @cached_property
    def wording(self) -> TaskWording:
        return TaskWording(RELATION, ("syntactic",), self._describe, system=_SYSTEM)

    @cached_property
    def checks(self) -> TaskChecks:
        return TaskChecks(lint=_lint)

    @cached_property
    def shrinking(self) -> TaskShrinking:
        from goldsuite.tasks.parse.pruning.cutter import TreeCutter

        return TaskShrinking(TreeCutter)

    @cached_property
    def judging(self) -> TaskJudging:
        return JUDGING

    def compare_batch(self, batch: Batch, ignore_features: frozenset[str]) -> Comparisons:
        return compare(
            batch, ignore_features, snapshot=self.snapshot, several_roots=self._has_several_roots
        )

    @cached_property
    def dialects(self) -> list[XmlDialect]:
        """Those of XML, ETAP's aside, that the golden has a file in."""
        return [own.dialect for own in self.binding.formats if isinstance(own, XmlTrees)]

    @cached_property
    def _has_several_roots(self) -> bool:
        """Whether the golden's scheme allows them. One that a suite states shows it by use."""
        allowed = {dialect.several_roots for dialect in self.dialects}
        if None in allowed:
            root = f'DOM="{etap.LABELLED_ROOT}"'
            return any(case.golden.count(root) > 1 for case in self.binding.cases)
        return True in allowed

    def labels(self, case: Case) -> Iterable[tuple[str, str]]:
        """The relation of each golden word."""
        return zip(repeat(RELATION), sentences(case.golden)[0].relations)

    def illustrated(self, case: Case) -> Iterable[str]:
        """Its relations, and each `HYPOT`, in which ETAP names the syntagm that built a link."""
        yield from super().illustrated(case)
        for element in etap.elements(case.golden) if is_xml(case.golden) else ():
            yield from filter(None, (word.get("HYPOT") for word in element.iter(etree.Element)))

    def metrics(self, summed: Mapping[str, float], /) -> dict[str, Metric]:
        return counts.TreeMetrics(summed, self.binding.limited)

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        gold = _tree(sentences(cases[index].golden)[:1], ((d.place, d) for d in divergences))
        if not output:
            return gold, None
        if len(tests := sentences(output)) > 1:
            tests = sentences(readings(output, wording(cases))[0])
        note = _resegmented(len(cases), len(tests))
        return gold, _tree(tests, ((d.test_place, d) for d in divergences), note)

    def _describe(self, divergence: Divergence) -> tuple[str, str]:
        d = divergence
        if d.kind == "not-a-tree":
            return "a tree", "not a tree"
        if d.kind == "features":
            return _distinctive(d.gold or "", d.test or "")
        if d.kind == "relation" or self.kinds[d.kind].group != "syntactic":
            return d.gold or "(none)", d.test or "(none)"
        return _link(d.gold_label, d.gold), _link(d.test_label, d.test)


def _link(relation: str, head: str | None) -> str:
    if head is None:
        return "root"
    return f"{relation} of {head}" if head else "no head"


@lru_cache(maxsize=1 << 12)
def _distinctive(gold: str, test: str) -> tuple[str, str]:
    """Each side's part of speech, and only the features that the other side lacks."""
    ours, theirs = (re.split(r"[ |]", side) for side in (gold, test))
    return (
        " ".join([ours[0], *(feature for feature in ours[1:] if feature not in theirs)]),
        " ".join([theirs[0], *(feature for feature in theirs[1:] if feature not in ours)]),
    )


def _xml_rows(body: str) -> str:
    """The words of an `<S>`, and the punctuation between them, as tokens."""
    sentence = sentences(body)[0]
    columns = sentence.forms, sentence.lemmas, sentence.pos, sentence.xpos, sentence.features
    words = [[one_line(cell) for cell in cells] for cells in zip(*columns, strict=True)]
    rows: list[list[str]] = []
    for gap, word in zip(sentence.gaps or (), [*words, [""]], strict=True):
        rows += ([mark, *"____"] for mark in gap.split())
        rows += [word] if word[0] else []
    return "".join("\t".join([str(n), *row, *"____"]) + "\n" for n, row in enumerate(rows, 1))


def _resegmented(golden: int, given: int) -> str:
    """What the system did to the bounds of sentences, from how many there are on each side."""
    if golden == 1:
        return f"The system split this sentence into {given}." if given > 1 else ""
    others = counted(golden - 1, "neighbouring sentence")
    cut = f" and cut the whole into {given}" if given > 1 else ""
    return f"The system merged this sentence with {others}{cut}. Only its own words are marked."


def _tokens(parts: Sequence[Sentence]) -> Iterator[Token]:
    before = 0
    for part in parts:
        yield from (Token(m.form, before + m.first, before + m.stop) for m in part.multiwords)
        before += len(part.forms)


def _tree(
    parts: Sequence[Sentence], placed: Iterable[tuple[int, Divergence]], note: str = ""
) -> Tree:
    sentence = joined(parts)
    marks: defaultdict[int, list[str]] = defaultdict(list)
    for place, divergence in placed:
        if not divergence.ignored:
            marks[place].append(divergence.kind)
    return Tree(
        [
            DrawnWord(
                shown(sentence, i),
                lexeme(sentence, i),
                description(sentence, i),
                None if sentence.heads[i] == NO_HEAD else sentence.heads[i],
                sentence.relations[i],
                tuple(marks.get(i, ())),
            )
            for i in range(len(sentence.forms))
        ],
        tuple(_tokens(parts)),
        note,
    )


def _keep(case: Case, output: str) -> str:
    sentences(output)
    name = one_line(case.id)
    if is_xml(output):
        elements = etap.elements(output)
        for number, element in enumerate(elements, 1):
            element.set("ID", name if number == 1 else f"{name}/{number}")
        return "".join(
            etree.tostring(element, encoding="unicode", with_tail=False) + "\n"
            for element in elements
        )
    blocks = filter(None, _COMMENT.sub("", "\n" + output)[1:].split("\n\n"))
    return "".join(
        f"# sent_id = {name if number == 1 else f'{name}/{number}'}\n{block}\n\n"
        for number, block in enumerate(blocks, 1)
    )


def _container(output: str) -> Container:
    return Container(".tgt", etap.HEAD, etap.TAIL) if is_xml(output) else Container(".conllu")


def _characters(text: str, body: str) -> str:
    return squeezed(text if is_xml(body) else conllu.letters(body) or text)


def _stand_in(text: str) -> Case:
    rows = (
        f"{number}\t{form}\t_\t_\t_\t_\t{number - 1}\tdep\t_\t_\n"
        for number, form in enumerate(text.split() or ["_"], 1)
    )
    return Case("", text, golden="".join(rows) + "\n")


def _bare(kept: Sequence[str], case: Case) -> str:
    if not case.golden:
        raise InputError(
            f'case {case.id} has no golden to take tokens from, as input = "conllu" asks',
            'Add it to the golden, or use input = "text".',
        )
    rows = conllu.bare(_xml_rows(case.golden) if is_xml(case.golden) else case.golden, kept)
    return f"# sent_id = {one_line(case.id)}\n# text = {one_line(case.text)}\n{rows}\n"


def _query(request: str) -> Callable[[Case], bool]:
    from goldsuite.tasks.parse.query.compiling import compiled  # It brings lark.

    return compiled(request)


def _lint(cases: Iterable[Case]) -> Iterator[tuple[str, str]]:
    for case in cases:
        if _characters(case.text, case.golden) != squeezed(case.text):
            spelled = conllu.surface(case.golden)
            yield case.id, f"`# text` disagrees with the words, which spell {spelled!r}"


PLUGIN = ParseTask
