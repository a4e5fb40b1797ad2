"""An nltk grammar file as a system, `nltk = "grammar.fcfg"`: what the tasks that offer it share."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.util import find_spec
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from goldsuite.files.source import Source
from goldsuite.model.errors import InputError, NoVerdictError, missing_extra
from goldsuite.model.text import composed
from goldsuite.systems.process.function import FunctionSettings, FunctionSystem
from goldsuite.systems.process.isolation import check_paths

_BAD_LINE = re.compile(r"Unable to parse line (\d+): .*\n")
_PENN = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


class NltkSettings(FunctionSettings):
    nltk: str


class NltkSystem(FunctionSystem):
    """A subclass says what a sentence's `Parses` answer."""

    Settings = NltkSettings
    settings: NltkSettings

    @classmethod
    def inputs(cls, settings: NltkSettings) -> Sequence[str]:
        return [settings.nltk]

    def _target(self) -> tuple[str, Mapping[str, Any]]:
        if not find_spec("nltk"):
            raise missing_extra("an nltk grammar", "nltk")
        return f"{__name__}:pipeline", {"path": self.settings.nltk}

    def _unloadable(self, error: str) -> NoVerdictError:
        return NoVerdictError(
            f"nltk cannot load the grammar: {error.removeprefix('ValueError: ')}",
            "Write a rule as `NP -> Det N | 'Kim'`. Features need the suffix .fcfg, "
            "and probabilities .pcfg.",
        )

    def check_isolated(self, today: Path) -> None:
        check_paths([self.settings.nltk], today)
        super().check_isolated(today)


class Parses(NamedTuple):
    """What a grammar makes of a sentence, or of a part of one."""

    readings: int = 0
    tree: str = ""
    """The first one, in brackets, with no features and no empty nodes."""
    unknown: Sequence[str] = ()
    """The words that no rule has."""


class Grammar:
    """A context-free grammar: with features if its suffix is .fcfg, probabilistic if .pcfg."""

    def __init__(self, path: str) -> None:
        from nltk.grammar import CFG, PCFG, FeatureGrammar
        from nltk.parse import ChartParser, FeatureChartParser

        kind = {".fcfg": FeatureGrammar, ".pcfg": PCFG}.get(Path(path).suffix.lower(), CFG)
        try:
            text = "\n".join(line for _, line in Source(Path(path)).lines())
            self._rules = kind.fromstring(composed(text))
        except InputError as error:
            raise ValueError(f"{path}: {error.cause}") from None
        except ValueError as error:
            if line := _BAD_LINE.match(str(error)):
                raise ValueError(f"{path}:{line[1]}: {str(error)[line.end() :]}") from None
            raise ValueError(f"{path}: {error}") from None
        self._has_features = kind is FeatureGrammar
        self._has_probabilities = kind is PCFG
        self._parser = (FeatureChartParser if self._has_features else ChartParser)(self._rules)
        symbols = (symbol for rule in self._rules.productions() for symbol in rule.rhs())
        self._words = {symbol for symbol in symbols if isinstance(symbol, str)}

    def parse(self, text: str) -> Parses:
        """White space divides the words. The first tree of a .pcfg is its most probable one."""
        words = composed(text).split()
        if unknown := [word for word in dict.fromkeys(words) if word not in self._words]:
            return Parses(unknown=unknown)
        chart = self._parser.chart_parse(words)
        whole = chart.select(start=0, end=len(words), is_complete=True)
        found = _either(self._read(chart, edge, {}) for edge in whole if self._starts(edge.lhs()))
        if found.readings > 1 and self._has_probabilities:
            from nltk.parse import ViterbiParser

            best = next(ViterbiParser(self._rules).parse(words), None)
            return found._replace(tree=_bracketed(best)) if best else found
        return found

    def _starts(self, category: Any) -> bool:
        from nltk.featstruct import unify

        start = self._rules.start()
        if isinstance(category, str) or not self._has_features:
            return bool(category == start)
        return unify(category, start, rename_vars=True) is not None

    def _label(self, category: Any) -> str:
        from nltk.featstruct import TYPE

        return str(category.get(TYPE, "X") if self._has_features else category)

    def _read(self, chart: Any, edge: Any, known: dict[Any, Parses]) -> Parses:
        """Counts in the chart, since listing the trees takes exponential time."""
        if isinstance(edge.lhs(), str):
            return Parses(1, edge.lhs().translate(_PENN))
        if edge not in known:
            known[edge] = Parses()  # As in nltk, a reading does not go round a cycle of rules.
            ways = []
            for children in chart.child_pointer_lists(edge):
                parts = [self._read(chart, child, known) for child in children]
                tree = _node(self._label(edge.lhs()), [part.tree for part in parts])
                ways.append(Parses(prod(part.readings for part in parts), tree))
            known[edge] = _either(ways)
        return known[edge]


def pipeline(path: str) -> Callable[[list[str]], list[Parses]]:
    """The function that the worker calls. Each run makes it, and so reads the grammar afresh."""
    grammar = Grammar(path)
    return lambda texts: [grammar.parse(text) for text in texts]


def _either(ways: Iterable[Parses]) -> Parses:
    found = [way for way in ways if way.readings]
    return Parses(sum(way.readings for way in found), found[0].tree) if found else Parses()


def _node(label: str, children: Sequence[str]) -> str:
    inside = " ".join(filter(None, children))
    return f"({label} {inside})" if inside else ""


def _bracketed(tree: Any) -> str:
    if isinstance(tree, str):
        return tree.translate(_PENN)
    return _node(tree.label(), [_bracketed(child) for child in tree])
