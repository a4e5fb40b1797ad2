"""A review: cases in a queue, and decisions that are saved as they are made and can be undone."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path

from goldsuite.formats.editing.changes import FileChange, Undo
from goldsuite.goldens.golden import commit
from goldsuite.model.errors import InputError
from goldsuite.store.versions import Store
from goldsuite.suites.config import Project

SKIPPED = "skipped"


class Review:
    """Cases are known by their place in the queue. Those with equal `likeness` are identical."""

    def __init__(self, project: Project, likeness: Sequence[Hashable]) -> None:
        self.project = project
        self.size = len(likeness)
        self.decided: dict[int, str] = {}
        self._history: list[tuple[Sequence[int], list[Undo]]] = []
        self._likeness = likeness
        self._groups: defaultdict[Hashable, list[int]] = defaultdict(list)
        for place, key in enumerate(likeness):
            self._groups[key].append(place)

    @property
    def current(self) -> int | None:
        return next((place for place in range(self.size) if place not in self.decided), None)

    def identical(self, place: int) -> list[int]:
        """The undecided cases with this one's change, itself included."""
        return [other for other in self._groups[self._likeness[place]] if other not in self.decided]

    def tally(self) -> Counter[str]:
        return Counter(self.decided.values())

    def files(self) -> list[Path]:
        """Those of the user's that the decisions have changed."""
        changed = (undo.path for _, undos in self._history for undo in undos)
        private = Store(self.project.root).private
        return [path for path in dict.fromkeys(changed) if not path.is_relative_to(private)]

    def skip(self, places: Sequence[int]) -> None:
        self._settle(dict.fromkeys(places, SKIPPED), [])

    def undo(self) -> int:
        """Take back the last decision, and give the number of cases that it was about."""
        if not self._history:
            raise InputError("there is nothing to undo")
        places, undos = self._history[-1]
        commit(self.project, [undo.change() for undo in undos])
        self._history.pop()
        for place in places:
            del self.decided[place]
        return len(places)

    def _settle(self, verdicts: Mapping[int, str], changes: Sequence[FileChange]) -> None:
        commit(self.project, changes)
        self._remember(verdicts, changes)

    def _remember(self, verdicts: Mapping[int, str], changes: Sequence[FileChange]) -> None:
        self._history.append((list(verdicts), list(map(Undo, changes))))
        self.decided.update(verdicts)
