"""Walking through a review: the layout, the keys that all reviews have, and prompts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import groupby

from goldsuite.cli.review.screen import ENTER, ESCAPE, Screen
from goldsuite.goldens.queue import Review
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError, counted
from goldsuite.model.task import Task
from goldsuite.model.text import printable
from goldsuite.reports.document.drawing import draw

Action = Callable[[Sequence[int]], str]
"""Decides on some cases, and says what it did."""

GOOD = "32"
BAD = "31"
NOTE = "33"
STRONG = "1"
FAINT = "2"
_QUIT = ("q", "\x04")


def summary(review: Review) -> str:
    parts = [f"{number:,} {verdict}" for verdict, number in sorted(review.tally().items())]
    left = review.size - len(review.decided)
    return ", ".join([*parts, *[f"{left:,} left"] * bool(left)])


class Desk(ABC):
    """Walks through a review. A subclass draws its cases and brings its keys."""

    for_all = "arsw"
    """The keys whose capitals settle all identical cases."""

    def __init__(self, review: Review, screen: Screen) -> None:
        self.review = review
        self.screen = screen
        self._status = ""

    @abstractmethod
    def title(self, place: int) -> str: ...

    @abstractmethod
    def page(self, place: int) -> list[str]: ...

    @abstractmethod
    def actions(self, place: int) -> dict[str, tuple[str, Action]]:
        """Each key's name and action."""

    def run(self) -> None:
        while True:
            place = self.review.current
            self.paint(place, self._keys(place))
            key = self.screen.key()
            if key in _QUIT or (place is None and key == ENTER):
                return
            if key and not self.screen.scrolls(key):
                self.press(key, place)

    def press(self, key: str, place: int | None) -> None:
        try:
            if key == "u":
                said = f"Undid the decision on {counted(self.review.undo(), 'case')}."
            elif place is not None and key in self.actions(place):
                said = self.actions(place)[key][1]([place])
            elif place is not None and key in self._capitals(place):
                said = self.actions(place)[key.lower()][1](self.review.identical(place))
            else:
                return
            self._status = self.tinted(said, NOTE)
            self.screen.top = 0
        except InputError as error:
            self.complain(error)

    def _capitals(self, place: int) -> list[str]:
        """The keys that settle all identical cases."""
        return [key.upper() for key in self.for_all if key in self.actions(place)]

    def complain(self, error: InputError) -> None:
        self._status = self.tinted(f"Not done: {error.cause}. {error.cure}".strip(), BAD)

    def tinted(self, words: str, code: str) -> str:
        return self.screen.painted(printable(words), code)

    def paint(self, place: int | None, footer: Sequence[str]) -> None:
        review = self.review
        if place is None:
            header = self.tinted("Nothing is left to review", STRONG)
            page = ["Every decision is saved."]
        else:
            position = f"[{len(review.decided) + 1:,}/{review.size:,}]"
            header = self.tinted(f"{position} {self.title(place)}", STRONG)
            page = self.page(place)
        below = [*filter(None, [self._status]), *footer]
        self.screen.paint([header, *self.progress(), ""], page, below)

    def progress(self) -> list[str]:
        """The lines under the title."""
        return [self.tinted(summary(self.review), FAINT)]

    def _keys(self, place: int | None) -> list[str]:
        names = {"u": "undo", "q": "quit"}
        lines = []
        if place is not None:
            names = {key: name for key, (name, _) in self.actions(place).items()} | names
            if (identical := len(self.review.identical(place))) > 1:
                capitals = self.tinted(" ".join(self._capitals(place)), "1;36")
                lines.append(f"{capitals} do the same for all {identical:,} cases with this change")
        by_name = groupby(names, names.__getitem__)
        keys = (f"{self.tinted(' '.join(same), '1;36')} {name}" for name, same in by_name)
        return ["  ".join(keys), *lines]

    def ask(self, place: int, question: str) -> str | None:
        """A line of text; None if Escape is pressed."""
        answer = ""
        while True:
            prompt = f"{self.tinted(question, STRONG)} {answer}█"
            self.paint(place, [prompt, self.tinted("Enter confirms, Esc cancels", FAINT)])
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


def drawn(task: Task, case: Case) -> list[str]:
    figure = task.figures([case], 0, "", ())[0]
    return [line for line, _ in draw(figure)] if figure else []
