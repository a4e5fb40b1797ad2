"""What a review shows of a generated case, and what each key does to it."""

from collections.abc import Sequence

from goldsuite.cli.review.desk import BAD, FAINT, GOOD, NOTE, STRONG, Action, Desk, drawn
from goldsuite.cli.review.screen import Screen
from goldsuite.dialtest.pairs import WordPair
from goldsuite.dialtest.reviewed import ACCEPTED, REJECTED
from goldsuite.model.errors import InputError, counted
from goldsuite.model.text import printable
from goldsuite.workflows.review import VariantReview


class VariantDesk(Desk):
    def __init__(self, review: VariantReview, screen: Screen) -> None:
        super().__init__(review, screen)
        self.review: VariantReview = review

    def actions(self, place: int) -> dict[str, tuple[str, Action]]:
        return {
            "a": ("accept", lambda places: self._mark(places, ACCEPTED)),
            "r": ("reject", lambda places: self._mark(places, REJECTED)),
            "s": ("skip", self.skip),
            "l": ("allow pair", lambda _: self._rule(place, allowed=True)),
            "b": ("ban pair", lambda _: self._rule(place, allowed=False)),
        }

    def title(self, place: int) -> str:
        return f"variant {self.review.variants.cases.ids[self.review.indices[place]]}"

    def page(self, place: int) -> list[str]:
        variants = self.review.variants
        index = self.review.indices[place]
        origin = variants.origin(index)
        rows = [
            ("seed", printable(str(origin.get("seed_text", origin.get("seed", ""))))),
            ("variant", self.tinted(variants.cases.texts[index], STRONG)),
            ("labels", " ".join(drawn(variants.task, variants.cases[index]))),
        ]
        if "failed" in origin:
            got = ("gets it wrong", BAD) if origin["failed"] else ("gets it right", GOOD)
            rows.append(("system", self.tinted(*got)))
        for number, pair in enumerate(variants.pairs(index), 1):
            ruled = {True: "  allowed", False: "  banned", None: ""}[variants.decisions.get(pair)]
            rows.append((f"pair {number}", self.tinted(_named(pair), NOTE) + ruled))
        lines = [f"{self.tinted(name.ljust(8), FAINT)} {value}" for name, value in rows]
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


def _named(pair: WordPair) -> str:
    return " → ".join(side or "(nothing)" for side in pair)
