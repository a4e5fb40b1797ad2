"""What the editors of treebanks share: which words survive, and what each takes from the output."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from goldsuite.formats.editing.editor import BY_HAND, Editor, EditRules, RevisedRecord
from goldsuite.formats.editing.splices import Splice, spliced
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.parse.align import Characters, linked_words
from goldsuite.tasks.parse.bodies import sentences
from goldsuite.tasks.parse.counts import feature_set
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET, Sentence
from goldsuite.tasks.parse.words import is_unknown, root_relations_differ, shown

_COLUMNS = {"lemmas": "lexeme", "pos": "features", "features": "features", "relations": "relation"}


class TreeEditor(Editor):
    suffix: ClassVar[str]

    @abstractmethod
    def span(self, index: int) -> tuple[int, int]:
        """Where a record starts and stops in the text."""

    @classmethod
    def unfilled(cls, outputs: Iterable[str]) -> dict[str, str]:
        blank = dict(_COLUMNS)
        for output in outputs:
            for sentence in sentences(output):
                for column in list(blank):
                    if set(getattr(sentence, column)) - {UNSET, "root"}:
                        del blank[column]
                if any(sentence.lexemes or ()):
                    blank.pop("lemmas", None)
            if not blank:
                break
        return blank

    def draft(self, index: int, output: str, edit_rules: EditRules) -> tuple[str, str]:
        start, stop = self.span(index)
        splices = self.revise(index, output, edit_rules).splices if output else ()
        return spliced(self.text[start:stop], splices, start).rstrip("\n") + "\n", self.suffix

    def rewrite(self, index: int, draft: str) -> RevisedRecord:
        start, stop = self.span(index)
        end = "\n" * self.text.endswith("\n", start, stop)
        return RevisedRecord([Splice(start, stop, draft.strip("\n") + end)])


def check_whole(output: str, edit_rules: EditRules) -> None:
    if not edit_rules.snapshot and (count := len(sentences(output))) > 1:
        raise InputError(f"the system split it into {count} sentences", BY_HAND)


@dataclass(frozen=True)
class Match:
    """A golden sentence and an output, word against word. Places count from 0."""

    gold: Sentence
    test: Sentence
    edit_rules: EditRules

    @cached_property
    def moved(self) -> dict[int, int]:
        """The place in the output of each golden word that survives."""
        return dict(linked_words(self.gold, self.test))

    @cached_property
    def origins(self) -> dict[int, int]:
        return {new: old for old, new in self.moved.items()}

    @property
    def same_words(self) -> bool:
        return len(self.moved) == len(self.gold.forms) == len(self.test.forms)

    @cached_property
    def same_text(self) -> bool:
        return Characters([self.gold]).characters == Characters([self.test]).characters

    def head(self, new: int) -> int:
        """The head to write for a word of the output. One that the golden leaves open stays so."""
        head = self.test.heads[new]
        if self.edit_rules.snapshot:
            return head
        ours = [self.gold.heads[self.origins[new]]] if new in self.origins else self.gold.heads
        if all(own == NO_HEAD for own in ours):
            return NO_HEAD
        if head == NO_HEAD:
            cause = f"the output gives {shown(self.test, new)!r} no head, so the tree would be lost"
            raise InputError(cause, BY_HAND)
        return head

    def taken(self, old: int) -> dict[str, str]:
        """The columns in which a surviving word changes, heads aside, with their new values."""
        gold, test, new = self.gold, self.test, self.moved[old]
        unknown = is_unknown(test, new) != is_unknown(gold, old)
        taken = {
            column: getattr(test, column)[new]
            for column in self._scored(old, unknown)
            if getattr(test, column)[new] != getattr(gold, column)[old]
        }
        if "features" in taken:
            taken["features"] = self._features(old)
        if not (gold.heads[old] or test.heads[new]) and root_relations_differ(
            gold.stated_relation(old), test.stated_relation(new)
        ):
            taken["relations"] = test.stated_relation(new)
        ours = gold.lexemes[old] if gold.lexemes else ""
        theirs = test.lexemes[new] if test.lexemes else ""
        if theirs and theirs != ours and (ours or unknown):
            taken["lexemes"] = theirs
        if ours and theirs and test.lemmas[new] == UNSET:
            taken.pop("lemmas", None)
        return taken

    def _features(self, old: int) -> str:
        """The output's features, and those of the golden's that are never compared."""
        ours, theirs = self.gold.features[old], self.test.features[self.moved[old]]
        compared = feature_set(theirs, self.edit_rules.ignore_features)
        ignored = feature_set(ours) - feature_set(ours, self.edit_rules.ignore_features)
        features = [feature for feature in theirs.split("|") if feature in compared]
        features += [feature for feature in ours.split("|") if feature in ignored]
        if ignored and self.gold.lexemes is None:
            features.sort(key=str.lower)
        return "|".join(features) or UNSET

    def _scored(self, old: int, unknown: bool) -> Iterator[str]:
        """A value that the golden leaves open stays open."""
        gold, test, new = self.gold, self.test, self.moved[old]
        tagged, ignored = gold.pos[old] != UNSET, self.edit_rules.ignore_features
        features = (
            feature_set(gold.features[old], ignored),
            feature_set(test.features[new], ignored),
        )
        wanted = {
            "lemmas": gold.lemmas[old] != UNSET,
            "pos": tagged or unknown,
            "xpos": UNSET not in (gold.xpos[old], test.xpos[new]),
            "features": tagged and features[0] != features[1],
            "relations": bool(gold.heads[old] or test.heads[new])
            and (gold.relations[old] != UNSET or self.edit_rules.snapshot),
        }
        spared = set(self.edit_rules.spared)
        if not (gold.heads[old] and test.heads[new]):  # A root's relation goes with its being one.
            spared.discard("relations")
        return (name for name, scored in wanted.items() if scored and name not in spared)

    def notes(self) -> list[str]:
        gone = [shown(self.gold, i) for i in range(len(self.gold.forms)) if i not in self.moved]
        return [f"words leave the golden with their analyses: {some(gone)}"] if gone else []

    def loss(self, old: int, what: str) -> InputError:
        word = shown(self.gold, old)
        return InputError(f"the output lacks the word {word!r}, so {what} would be lost", BY_HAND)


def changed_text() -> InputError:
    return InputError("the system changed the characters of the text", BY_HAND)
