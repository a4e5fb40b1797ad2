"""Intents and slot labels that were renamed, so that the old name and the new compare equal."""

from collections.abc import Mapping

from msgspec.structs import replace

from goldsuite.model.text import composed
from goldsuite.tasks.nlu.utterance import Utterance


class Aliases:
    """For each old name, the one to use."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = {composed(old): composed(new) for old, new in names.items()}

    def __bool__(self) -> bool:
        return bool(self._names)

    def name(self, label: str) -> str:
        """What a label is called now."""
        return self._names.get(composed(label), composed(label))

    def applied(self, given: Utterance) -> Utterance:
        """The utterance with today's names."""
        if not self._names:
            return given
        found = replace(given)
        if given.intent_list is not None:
            found.set_intents(map(self.name, given.intent_list))
        elif given.intent:
            found.intent = self._intent(given)
        if given.intent_probs:
            found.intent_probs = {}
            for label, share in given.intent_probs.items():
                name = self.name(label)
                found.intent_probs[name] = found.intent_probs.get(name, 0) + share
        if given.slots:
            found.slots = [replace(slot, label=self.name(slot.label)) for slot in given.slots]
        if given.tags:
            found.tags = [tag[:2] + self.name(tag[2:]) if tag != "O" else tag for tag in given.tags]
        return found

    def _intent(self, given: Utterance) -> str:
        whole = composed(given.intent or "")
        return self._names.get(whole) or "#".join(dict.fromkeys(map(self.name, given.intents())))

    def spelled_as_in(self, gold: Utterance) -> "Aliases":
        """Aliases that lead to the names that this record uses, so that an edit renames nothing."""
        labels = [*gold.intents(), *(slot.label for slot in gold.all_slots())]
        own = {self.name(label): label for label in labels}
        return Aliases({old: own.get(new, new) for old, new in self._names.items()} | own)
