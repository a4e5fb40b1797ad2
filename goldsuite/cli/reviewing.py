"""The review screen: what it shows of a case, and what each key does."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta

from goldsuite.cli import patches
from goldsuite.cli.screen import ENTER, ESCAPE, Screen
from goldsuite.generate.pairs import Pair
from goldsuite.model.cases import Case
from goldsuite.model.diffs import Shown
from goldsuite.model.errors import InputError, counted
from goldsuite.model.task import Task
from goldsuite.model.text import printable
from goldsuite.reports import Style, text
from goldsuite.reports._document import Drawings, Heading
from goldsuite.reports._drawing import draw
from goldsuite.reports._outline import outline
from goldsuite.workflows.patching import Patch
from goldsuite.workflows.review import Review, SuiteReview, VariantReview
from goldsuite.workflows.variants import ACCEPTED, REJECTED

Action = Callable[[Sequence[int]], str]
"""Decides on some cases, and says what it did."""

_GOOD, _BAD, _NOTE, _STRONG, _FAINT = "32", "31", "33", "1", "2"
_QUIT = ("q", "\x04")


def summary(review: Review) -> str:
    parts = [f"{number:,} {verdict}" for verdict, number in sorted(review.tally().items())]
    left = review.size - len(review.decided)
    return ", ".join([*parts, *[f"{left:,} left"] * bool(left)])


class Desk(ABC):
    """Walks through a review. A subclass draws its cases and brings its keys."""

    together = "ars"
    """The keys whose capitals settle all identical cases."""

    def __init__(self, review: Review, screen: Screen) -> None:
        self.review, self.screen = review, screen
        self._status = ""

    @abstractmethod
    def title(self, place: int) -> str: ...

    @abstractmethod
    def page(self, place: int) -> list[str]: ...

    @abstractmethod
    def actions(self) -> dict[str, tuple[str, Action]]:
        """Each key's name and action."""

    def run(self) -> None:
        while True:
            place = self.review.current
            self.paint(place, self._keys(place))
            key = self.screen.key()
            if key in _QUIT or (place is None and key == ENTER):
                return
            if key and not self.screen.scrolls(key):
                self._press(key, place)

    def _press(self, key: str, place: int | None) -> None:
        try:
            if key == "u":
                said = f"Undid the decision on {counted(self.review.undo(), 'case')}."
            elif place is not None and key in self.actions():
                said = self.actions()[key][1]([place])
            elif place is not None and key in [*self.together.upper()]:
                said = self.actions()[key.lower()][1](self.review.identical(place))
            else:
                return
            self._status, self.screen.top = self.tinted(said, _NOTE), 0
        except InputError as error:
            self.complain(error)

    def complain(self, error: InputError) -> None:
        self._status = self.tinted(f"Not done: {error.cause}. {error.cure}".strip(), _BAD)

    def tinted(self, words: str, code: str) -> str:
        return self.screen.painted(printable(words), code)

    def paint(self, place: int | None, footer: Sequence[str]) -> None:
        review = self.review
        if place is None:
            header, page = (
                self.tinted("Nothing is left to review", _STRONG),
                ["Every decision is saved."],
            )
        else:
            position = f"[{len(review.decided) + 1:,}/{review.size:,}]"
            header, page = self.tinted(f"{position} {self.title(place)}", _STRONG), self.page(place)
        so_far = self.tinted(summary(review), _FAINT)
        self.screen.paint([header, so_far, ""], page, [*filter(None, [self._status]), *footer])

    def _keys(self, place: int | None) -> list[str]:
        names = {"u": "undo", "q": "quit"}
        lines = []
        if place is not None:
            names = {key: name for key, (name, _) in self.actions().items()} | names
            if (identical := len(self.review.identical(place))) > 1:
                capitals = self.tinted(" ".join(self.together.upper()), "1;36")
                lines.append(f"{capitals} do the same for all {identical:,} cases with this change")
        keys = (f"{self.tinted(key, '1;36')} {name}" for key, name in names.items())
        return ["  ".join(keys), *lines]

    def ask(self, place: int, question: str) -> str | None:
        """A line of text; None if Escape is pressed."""
        answer = ""
        while True:
            prompt = f"{self.tinted(question, _STRONG)} {answer}█"
            self.paint(place, [prompt, self.tinted("Enter confirms, Esc cancels", _FAINT)])
            key = self.screen.key()
            if key == ENTER:
                return answer.strip()
            if key.startswith(ESCAPE) and key[1:2] not in ("[", "O"):
                return None
            if key in ("\x7f", "\b", "\x15"):
                answer = "" if key == "\x15" else answer[:-1]
            elif key.isprintable():
                answer += key

    def skip(self, places: Sequence[int]) -> str:
        self.review.skip(places)
        return f"Skipped {counted(len(places), 'case')}."


def _drawn(task: Task, case: Case) -> list[str]:
    figure = task.figures([case], 0, "", ())[0]
    return [line for line, _ in draw(figure)] if figure else []


class SuiteDesk(Desk):
    together = "arsw"

    def __init__(self, review: SuiteReview, screen: Screen) -> None:
        super().__init__(review, screen)
        self.review: SuiteReview = review
        self._patch: tuple[int, list[str]] | None = None
        self._drafts: dict[int, str] = {}

    def actions(self) -> dict[str, tuple[str, Action]]:
        return {
            "a": ("accept", self._accept),
            "r": ("reject", self._reject),
            "s": ("skip", self.skip),
            "w": ("waive", self._waive),
            "e": ("edit", self._edit),
            "p": ("patch", self._toggle_patch),
        }

    def title(self, place: int) -> str:
        changed = self.review.cases[place]
        suite = changed.outputs.suite
        return f"{suite.name} ({suite.suite.settings.mode}): case {changed.case.id}"

    def page(self, place: int) -> list[str]:
        changed = self.review.cases[place]
        if self._patch and self._patch[0] == place:
            return self._patch[1]
        if changed.is_new:
            case, outputs = changed.case, changed.outputs
            output = outputs.answers.output(outputs.blocks[changed.index])
            drawn = (
                _drawn(outputs.suite.suite.task, Case(case.id, case.text, golden=output))
                if output
                else []
            )
            return [
                printable(case.text),
                "",
                self.tinted("New: it has no golden yet.", _GOOD),
                *drawn,
            ]
        style = Style(everything=True, colour=self.screen.colour, width=self.screen.size.columns)
        blocks = [b for b in outline(Shown(changed.scores()), style) if not isinstance(b, Heading)]
        # What differs must be in view, however tall the trees are.
        blocks.sort(key=lambda block: isinstance(block, Drawings))
        return [line for block in blocks for line in (*text.lines(block, style), "")][:-1]

    def _toggle_patch(self, places: Sequence[int]) -> str:
        if self._patch and self._patch[0] == places[0]:
            self._patch = None
            return ""
        patch = self.review.patch(places)
        self._patch = places[0], list(patches.diff_lines(patch.files, self.screen.colour))
        return " ".join(["This is what accept would write; p goes back.", *_remarks(patch)])

    def _accept(self, places: Sequence[int]) -> str:
        patch = self.review.accept(places)
        return " ".join(
            [f"Accepted {counted(len(places) - len(patch.refused), 'case')}.", *_remarks(patch)]
        )

    def _reject(self, places: Sequence[int]) -> str:
        self.review.reject(places)
        return f"Rejected {counted(len(places), 'case')}: the golden stays as it is."

    def _waive(self, places: Sequence[int]) -> str:
        self.review.check_scored(places[0])
        if not (reason := self.ask(places[0], "Reason:")):
            return "Not waived: a waiver needs a reason."
        while (answer := self.ask(places[0], "Until (a date, days, or nothing):")) is not None:
            try:
                until = _day(answer)
            except InputError as error:
                self.complain(error)
                continue
            self.review.waive(places, reason, until)
            return f"Waived {counted(len(places), 'case')}" + (f" until {until}." if until else ".")
        return "Not waived."

    def _edit(self, places: Sequence[int]) -> str:
        (place,) = places
        draft, suffix = self.review.draft(place)
        shown = self._drafts.pop(place, draft)
        edited = self.screen.edit(shown, suffix)
        if edited is None or edited == draft:
            return "Not edited, so the golden stays as it is."
        try:
            patch = self.review.edit(place, edited)
        except InputError as error:
            self._drafts[place] = edited
            raise InputError(
                error.cause, f"{error.cure} Press e to go on with your text."
            ) from None
        return " ".join(["Saved your edit in the golden.", *_remarks(patch)])


def _remarks(patch: Patch) -> Iterator[str]:
    refused = [(id, f"not accepted: {error.cause}") for id, error in patch.refused.items()]
    remarks = list(patches.grouped([*patch.notes, *refused], 3))
    yield from (f"{remark[0].upper()}{remark[1:]}." for remark in remarks[:3])
    yield from [f"And {counted(len(remarks) - 3, 'more remark')}."] * (len(remarks) > 3)


def _day(answer: str) -> date | None:
    today = date.today()
    try:
        if answer.isdecimal() and len(answer) < 6:
            return today + timedelta(int(answer))
        if not answer or date.fromisoformat(answer) >= today:
            return date.fromisoformat(answer) if answer else None
    except ValueError:
        pass
    example = today + timedelta(30)
    raise InputError(f"{answer!r} is not a day to come", f"Give one such as {example}, or 30.")


class VariantDesk(Desk):
    def __init__(self, review: VariantReview, screen: Screen) -> None:
        super().__init__(review, screen)
        self.review: VariantReview = review

    def actions(self) -> dict[str, tuple[str, Action]]:
        return {
            "a": ("accept", lambda places: self._mark(places, ACCEPTED)),
            "r": ("reject", lambda places: self._mark(places, REJECTED)),
            "s": ("skip", self.skip),
            "l": ("allow pair", lambda places: self._rule(places[0], allowed=True)),
            "b": ("ban pair", lambda places: self._rule(places[0], allowed=False)),
        }

    def title(self, place: int) -> str:
        return f"variant {self.review.variants.cases.ids[self.review.indices[place]]}"

    def page(self, place: int) -> list[str]:
        variants, index = self.review.variants, self.review.indices[place]
        origin = variants.origin(index)
        rows = [
            ("seed", printable(str(origin.get("seed_text", origin.get("seed", ""))))),
            ("variant", self.tinted(variants.cases.texts[index], _STRONG)),
            ("labels", " ".join(_drawn(variants.task, variants.cases[index]))),
        ]
        if "failed" in origin:
            got = ("gets it wrong", _BAD) if origin["failed"] else ("gets it right", _GOOD)
            rows.append(("system", self.tinted(*got)))
        for number, pair in enumerate(variants.pairs(index), 1):
            ruled = {True: "  allowed", False: "  banned", None: ""}[variants.decisions.get(pair)]
            rows.append((f"pair {number}", self.tinted(_named(pair), _NOTE) + ruled))
        lines = [f"{self.tinted(name.ljust(8), _FAINT)} {value}" for name, value in rows]
        return [*lines, "", "Does the variant still mean what its labels say?"]

    def _mark(self, places: Sequence[int], verdict: str) -> str:
        self.review.mark(places, verdict)
        return f"{verdict.capitalize()} {counted(len(places), 'variant')}."

    def _rule(self, place: int, allowed: bool) -> str:
        variants = self.review.variants
        listed = enumerate(variants.pairs(self.review.indices[place]), 1)
        choices = {str(n): pair for n, pair in listed if variants.decisions.get(pair) != allowed}
        if not choices:
            raise InputError("the variant has no word pair left to decide on", "Press a or r.")
        number = (
            self.ask(place, f"Which pair ({', '.join(choices)})?")
            if len(choices) > 1
            else min(choices)
        )
        if number not in choices:
            return "No pair was chosen."
        settled = counted(self.review.rule(choices[number], allowed), "variant")
        verb = "Allowed" if allowed else "Banned"
        return f"{verb} {_named(choices[number])}, which settles {settled}."


def _named(pair: Pair) -> str:
    return " → ".join(side or "(nothing)" for side in pair)


def desk(review: SuiteReview | VariantReview, screen: Screen) -> Desk:
    return (
        SuiteDesk(review, screen)
        if isinstance(review, SuiteReview)
        else VariantDesk(review, screen)
    )
