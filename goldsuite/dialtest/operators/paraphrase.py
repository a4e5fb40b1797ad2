"""The same request in other words, from a language model."""

from collections.abc import Sequence

from goldsuite.dialtest import replies
from goldsuite.dialtest.retelling import Retelling
from goldsuite.dialtest.rewrites import Wording
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line

_VERSIONS = 5


def _question(source: Wording) -> str:
    """Slots are shown as they are, since the words around one depend on what it is."""
    spans = [*((slot.start, slot.end) for slot in source.slots or ()), *source.literals]
    phrases = dict.fromkeys(f'"{one_line(source.text[start:end])}"' for start, end in spans)
    return (
        f"Reword this message in {_VERSIONS} ways that mean exactly the same, "
        "changing at most three words each time. Do not answer it. "
        + (f"Keep these unchanged: {', '.join(phrases)}. " if phrases else "")
        + f"Reply with one version a line, and nothing else.\n\n{one_line(source.text)}"
    )


class Paraphrase(Retelling):
    is_fluent = True

    def load(self) -> None:
        if self.models.chat is None:
            raise InputError(
                "paraphrase needs a language model",
                "Add a system with `chat` and `model` to goldsuite.toml, and name it with --chat.",
            )
        self._chat = self.models.chat
        super().load()

    def retell(self, sources: Sequence[Wording]) -> Sequence[Sequence[str]]:
        answers = self._chat(list(map(_question, sources)))
        return [list(replies.lines(answer))[:_VERSIONS] for answer in answers]


PLUGIN = Paraphrase
