"""What a review shows of two answers to one text, and what each key does with them."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import structs

from goldsuite.cli.review.desk import BAD, FAINT, GOOD, STRONG, Action, Desk
from goldsuite.cli.review.screen import Screen
from goldsuite.goldens.pairwise import BOTH, LEFT, RIGHT, PairReview, sides_of
from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import InputError, counted
from goldsuite.model.pairwise import Contender
from goldsuite.model.task import compared
from goldsuite.model.text import one_line, printable
from goldsuite.model.views import Annotated
from goldsuite.reports import text
from goldsuite.reports.document.blocks import Block, Drawings, Grid, Phrase
from goldsuite.reports.document.drawing import Drawn, draw
from goldsuite.reports.style import Style

_ARROWS = {"\x1b[D": "l", "\x1bOD": "l", "\x1b[C": "r", "\x1bOC": "r"}


def standing(review: PairReview) -> str:
    """The running estimate, and whether more decisions are needed."""
    said = f"Change in penalty: {review.estimate}"
    if not review.outlook:
        return said
    limit = review.suite.settings.gate.max_delta
    return f"Settled: it {review.outlook} max_delta = {limit:g}. {said}"


class PairDesk(Desk):
    """Nothing on a page may tell which version gave which answer."""

    for_all = "lrbs"

    def __init__(self, review: PairReview, screen: Screen) -> None:
        super().__init__(review, screen)
        self.review: PairReview = review
        self._drafts: dict[int, str] = {}

    def actions(self, place: int) -> dict[str, tuple[str, Action]]:
        choices = {side[0]: (side, partial(self._choose, side)) for side in (LEFT, RIGHT, BOTH)}
        return {**choices, "n": ("neither", self._edit), "s": ("skip", self.skip)}

    def press(self, key: str, place: int | None) -> None:
        super().press(_ARROWS.get(key, key), place)

    def title(self, place: int) -> str:
        return f"{self.review.suite.name} (pairwise): case {self.review.changes[place].id}"

    def progress(self) -> list[str]:
        tone = {"passes": GOOD, "fails": BAD}.get(self.review.outlook, FAINT)
        return [*super().progress(), self.tinted(standing(self.review), tone)]

    def page(self, place: int) -> list[str]:
        change, case = self.review.changes[place], self.review.case(place)
        left, right = sides_of(change)
        task = self.review.suite.task
        asked = task.judging.asked(case.golden, change.old.answer, change.new.answer)
        on_left, on_right = (
            [d for d in self._differences(case, *two) if asked is None or d.place in asked]
            for two in ((left, right), (right, left))
        )
        panels = [
            (LEFT, self._drawn(case, left, on_left)),
            (RIGHT, self._drawn(case, right, on_right)),
        ]
        blocks: list[Block] = [*self._spots(on_left, on_right), Drawings(panels)]
        style = Style(everything=True, colour=self.screen.colour, width=self.screen.size.columns)
        lines = [line for block in blocks for line in ("", *text.lines(block, style))]
        context = [self.tinted(case.context, FAINT)] if case.context else []
        return [*context, self.tinted(case.text, STRONG), *lines]

    def _differences(self, case: Case, one: Contender, other: Contender) -> list[Divergence]:
        """Where `one` differs from `other`, by its own places."""
        if not (one.answer and other.answer):
            return []
        suite, own = self.review.suite, structs.replace(case, golden=one.answer)
        try:
            found = compared(suite.task, [own], other.answer, suite.rules.ignore_features)
        except InputError:
            return []
        return found[0].divergences

    def _spots(
        self, on_left: Sequence[Divergence], on_right: Sequence[Divergence]
    ) -> Iterator[Grid]:
        describe = self.review.suite.task.wording.describe
        sides = [(d.at, *describe(d)) for d in on_left]
        sides = sides or [(d.at, *describe(d)[::-1]) for d in on_right]
        rows: list[list[Phrase]] = [
            [(at, "strong"), *((one_line(own) or "–", "") for own in both)] for at, *both in sides
        ]
        if rows:
            yield Grid(("at", LEFT, RIGHT), rows, [False] * 3)

    def _drawn(self, case: Case, side: Contender, marked: Sequence[Divergence]) -> list[Drawn]:
        if not side.answer:
            return [(f"({printable(side.obstacle)})", True)]
        own = structs.replace(case, golden=side.answer, alternatives=())
        figure, _ = self.review.suite.task.figures([own], 0, "", marked)
        if isinstance(figure, Annotated):  # Each model has its own sort of confidence.
            figure = structs.replace(figure, confidence=None)
        return draw(figure) if figure else []

    def _choose(self, verdict: str, places: Sequence[int]) -> str:
        self.review.choose(places, verdict)
        return f"Decided {counted(len(places), 'case')}: {verdict}."

    def skip(self, places: Sequence[int]) -> str:
        return f"{super().skip(places)} The estimate stops at the first case that is not decided."

    def _edit(self, places: Sequence[int]) -> str:
        (place,) = places
        draft, suffix = self.review.draft(place)
        edited = self.screen.edit(self._drafts.pop(place, draft), suffix)
        if edited is None or edited == draft:
            return "Not edited, so the case is not decided."
        try:
            self.review.edit(place, edited)
        except InputError as error:
            self._drafts[place] = edited
            cure = f"{error.cure} Press n to go on with your text."
            raise InputError(error.cause, cure) from None
        return "Saved your answer in the golden."
