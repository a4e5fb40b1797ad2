"""What a review shows of a changed case, and what each key does to it."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import partial

from goldsuite.cli import patches
from goldsuite.cli.review.desk import GOOD, NOTE, STRONG, Action, Desk, drawn
from goldsuite.cli.review.screen import Screen
from goldsuite.goldens.patching import Patch
from goldsuite.model.cases import Case
from goldsuite.model.diffs import Shown
from goldsuite.model.errors import InputError, counted
from goldsuite.model.text import printable
from goldsuite.reports import text
from goldsuite.reports.document.blocks import Drawings, Heading
from goldsuite.reports.document.outline import outline
from goldsuite.reports.style import Style
from goldsuite.workflows.review import SuiteReview


class SuiteDesk(Desk):
    def __init__(self, review: SuiteReview, screen: Screen) -> None:
        super().__init__(review, screen)
        self.review: SuiteReview = review
        self._patch: tuple[int, list[str]] | None = None
        self._drafts: dict[int, str] = {}

    def actions(self, place: int) -> dict[str, tuple[str, Action]]:
        actions: dict[str, tuple[str, Action]] = {
            "a": ("accept", self._accept),
            "r": ("reject", self._reject),
            "s": ("skip", self.skip),
            "w": ("waive", self._waive),
            "e": ("edit", self._edit),
            "p": ("patch", self._toggle_patch),
        }
        changed = self.review.cases[place]
        if changed.outputs.can_widen and not changed.is_new:
            actions = {"a": actions["a"], "+": ("allow too", self._allow)} | actions
        if not (grading := changed.outputs.suite.task.grading):
            return actions
        grades = grading.grades if self.review.ungraded(place) else ""
        keys = {key: ("grade", partial(self._grade, int(key))) for key in grades}
        return keys | {key: actions[key] for key in "rsw"}

    def title(self, place: int) -> str:
        changed = self.review.cases[place]
        suite = changed.outputs.suite
        return f"{suite.name} ({suite.settings.mode}): case {changed.case.id}"

    def page(self, place: int) -> list[str]:
        changed = self.review.cases[place]
        grading, items = changed.outputs.suite.task.grading, self.review.ungraded(place)
        if not (grading and items):
            return self._comparison(place)
        item = items[0]
        return [
            self.tinted(changed.case.text, STRONG),
            "",
            self.tinted(f"{item.place}, {item.id}, is unjudged ({len(items)} to go).", NOTE),
            *map(printable, item.details),
            grading.scale,
            "",
            *([] if changed.is_new else self._comparison(place)),
        ]

    def _grade(self, grade: int, places: Sequence[int]) -> str:
        item = self.review.ungraded(places[0])[0]
        self.review.grade(places[0], grade)
        return f"Gave {item.id} the grade {grade}."

    def _comparison(self, place: int) -> list[str]:
        changed = self.review.cases[place]
        if self._patch and self._patch[0] == place:
            return self._patch[1]
        if changed.is_new:
            case = changed.case
            outputs = changed.outputs
            output = outputs.answers.output(outputs.blocks[changed.index])
            tree = (
                drawn(outputs.suite.task, Case(case.id, case.text, golden=output)) if output else []
            )
            return [
                printable(case.text),
                "",
                self.tinted("New: it has no golden yet.", GOOD),
                *tree,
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

    def _allow(self, places: Sequence[int]) -> str:
        patch = self.review.accept(places, widens=True)
        return " ".join(["The golden now allows this answer too.", *_remarks(patch)])

    def _reject(self, places: Sequence[int]) -> str:
        self.review.reject(places)
        return f"Rejected {counted(len(places), 'case')}."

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
