"""Into another language and back. Slots and codes make the trip as placeholders."""

import shutil
from collections.abc import Sequence

from goldsuite.dialtest import pivots, placeholders
from goldsuite.dialtest.plan import Step
from goldsuite.dialtest.retelling import Retelling, as_sentence
from goldsuite.dialtest.rewrites import Wording
from goldsuite.model.errors import InputError


class BackTranslate(Retelling):
    def load(self) -> None:
        self._trips = [
            *map(self._trip, self.models.pivots),
            *map(pivots.by_command, self.models.pivot_commands),
        ] or self._usual_trips()
        super().load()

    def _trip(self, pivot: str) -> list[Step]:
        if self.models.chat and pivots.is_language(pivot):
            return pivots.by_chat(pivot, self.models.chat)
        return pivots.by_models(pivot)

    def _usual_trips(self) -> list[list[Step]]:
        try:
            return list(map(self._trip, pivots.PAPER))
        except InputError as error:
            if not shutil.which("apertium"):
                raise
            self.progress.note(f"Translating through Spanish with Apertium, since {error.cause}")
            return [pivots.by_command(pivots.APERTIUM)]

    def retell(self, sources: Sequence[Wording]) -> Sequence[Sequence[str]]:
        outbound = [as_sentence(placeholders.hidden(source)) for source in sources]
        results = []
        for trip in self._trips:
            texts = outbound
            for step in trip:
                texts = step(texts)
            results.append(texts)
        return list(zip(*results, strict=True))


PLUGIN = BackTranslate
