"""What a whole golden holds, found only when something asks."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.aliases import Aliases
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.utterance import Slot


class Survey:
    """Its labels are under today's names, and sorted."""

    def __init__(self, cases: Iterable[Case], aliases: Aliases) -> None:
        self._cases = cases
        self._aliases = aliases

    def finish(self) -> None:
        """Find it all now: threads must not go through the golden at once."""
        _ = self.has_dialogues, self.slot_roles

    @cached_property
    def has_dialogues(self) -> bool:
        """Whether some case has earlier turns."""
        return any(case.context for case in self._cases)

    @cached_property
    def _found(self) -> tuple[set[str], set[Slot], bool]:
        intents: set[str] = set()
        slots: set[Slot] = set()
        has_several = False
        for case in self._cases:
            with suppress(InputError):  # Scoring reports it with its own case.
                gold = self._aliases.applied(jsonl.utterance(case.golden))
                names = gold.intents()
                intents.update(map(self._aliases.name, names))
                has_several |= len(names) > 1
                for slot in gold.all_slots():
                    label = self._aliases.name(slot.label)
                    slots.add(Slot(label, role=slot.role or None))
        return intents, slots, has_several

    @cached_property
    def intents(self) -> list[str]:
        return sorted(self._found[0])

    @cached_property
    def slot_roles(self) -> dict[str, list[str]]:
        """Each slot label, with the roles that it takes."""
        found: dict[str, list[str]] = {}
        for slot in sorted(self._found[1], key=lambda slot: (slot.label, slot.role or "")):
            found.setdefault(slot.label, []).extend([slot.role] if slot.role else [])
        return found

    @property
    def has_several_intents(self) -> bool:
        """Whether some utterance has more than one."""
        return self._found[2]

    def has_slot_label(self, label: str) -> bool:
        """Whether some slot has this label, under any of its names."""
        return self._aliases.name(label) in self.slot_roles
