"""The settings of a search suite."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from goldsuite.files.settings import Names, Settings, refusal
from goldsuite.model.errors import suggest

Count = Annotated[int, Field(ge=1, le=100_000)]
Share = Annotated[float, Field(ge=0, le=1)]


class SearchOptions(Settings):
    relations: Names = Field(default=["mp-title", "mp-published"])
    """With a golden, the default is none."""
    follow_up: Literal["field", "text"] = "field"
    window: Count = 10
    depth: Count = 1000
    batch: Count = 30
    min_jaccard: Share = 0.5
    max_loss: Share = 0.2
    min_overlap: Share | None = None
    keys: dict[str, Annotated[str, Field(min_length=1)]] = Field(default_factory=dict)
    """The records' own key for `title`, for `venue`, or for one relation."""
    catalogue: str | None = None
    draw: Count | None = None
    words: Annotated[int, Field(ge=1, le=10)] = 2
    seed: int = 0

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if "depth" in self.model_fields_set and self.depth <= self.window:
            raise refusal("`depth` is not beyond `window`", "Raise it.", "depth")
        for name in self.keys:
            if name not in (known := ["title", "venue", *self.relations]):
                raise refusal(f"`keys` names {name!r}", suggest(name, known), "keys")
        return self

    def key(self, role: str) -> str:
        return self.keys.get(role, role)

    @property
    def depths(self) -> list[int]:
        """How far to look for a record that missed the window. Most are found at the first step."""
        deepest = self.depth if self.depth > self.window else 10 * self.window
        return sorted({min(10 * self.window, deepest), deepest})
